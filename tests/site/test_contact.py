"""What a visitor dials, and how figures are written."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from ari_common.model.format import SourceCredit
from ari_exporter.site.phones import phones_in
from ari_exporter.site.rendering import Site
from ari_exporter.site.templating import money
from tests.site import exports

OFFICE, MOBILE = "tel:+61255501234", "tel:+61491570156"
SPELLINGS = {
    OFFICE: [
        *("02 5550 1234", "(02) 5550-1234", "02.5550.1234", "+61 (0)2 5550 1234"),
        *("+61 02 5550 1234", "(+61) 2 5550 1234", "61255501234", "Ph: 02\u00a05550\u20111234"),
    ],
    MOBILE: ["0491 570 156", "+61491570156", "491570156", "M 0491 570 156 (after hours)"],
    f"{OFFICE};ext=12": [
        *("02 5550 1234 ext 12", "(02) 5550 1234 ext. 12", "0255501234x12"),
        *("02 5550 1234, Extension 12", "+61 (0)2 5550 1234 (ext: 12)", "02 5550 1234 #12"),
    ],
    "tel:1300975707": ["1300 975 707", "+61 1300 975 707"],
    "tel:131234": ["13 12 34"],
    "tel:+6495550123": ["+64 9 555 0123"],
}
NOT_TO_DIAL = [
    *(
        "5550 1234",
        "02 5550 12345",
        "0491 570 156 7",
        "0491 570",
        "1300 HERON",
        "n/a",
        "4.9157E+08",
    ),
    *("Fax: 02 5550 1234", "02 5550 1234 (fax)", "1 " * 5000),
]


def dialled(*fields):
    return [phone.uri for phone in phones_in(*fields)]


def test_every_spelling_dials_its_number_alone_and_beside_another():
    written = [(text, uri) for uri, texts in SPELLINGS.items() for text in texts]
    for text, uri in written:
        assert dialled(text) == dialled(text, None, text) == [uri], text
        for between in (" / ", "/", ", ", "; ", " or ", " | ", " - ", " ", "\n"):
            other, its_uri = "0491 570 157", "tel:+61491570157"
            assert dialled(text + between + other) == [uri, its_uri], text + between
            assert dialled(other + between + text) == [its_uri, uri], between + text


def test_what_is_not_a_whole_number_is_never_dialled():
    assert dialled(*NOT_TO_DIAL) == []
    assert dialled("02 5550 1234/5") == dialled("P 02 5550 1234 F 02 5550 9999") == [OFFICE]


@pytest.mark.parametrize(
    ("own", "agencys", "buttons"),
    [
        ("0491570156", "0255501234", {MOBILE: "Call 0491 570 156"}),
        (None, "0255501234", {OFFICE: "Call the agency on (02) 5550 1234"}),
        ("<b>ask", "0255501234", {OFFICE: "Call the agency on (02) 5550 1234"}),
        (None, "none", {}),
        (None, None, {}),
    ],
)
def test_an_agent_with_no_number_is_called_at_the_agency(tmp_path, own, agencys, buttons):
    credit = SourceCredit("places", "Open places", None, None)
    agency = exports.agency(phone=agencys, attributions=[credit])
    site = Site(exports.write(tmp_path, [agency, exports.agent("Jo", agency, mobile=own)]), "A")

    html = LexborHTMLParser(site.file("agents/jo/index.html"))

    assert {a.attributes["href"]: a.text() for a in html.css("[href^=tel]")} == buttons
    assert (credit.text in html.css_first("footer").text()) == (OFFICE in buttons)
    assert ("<b>ask" in html.css_first("aside").text()) == (own == "<b>ask")


def test_prices_are_short():
    prices = [950_000, 1_000_000, 1_250_000, 20_000_000, 1_500_000_000]

    assert list(map(money, prices)) == ["$950,000", "$1m", "$1.25m", "$20m", "$1.5b"]
