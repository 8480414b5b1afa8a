import pytest

from ari_common.model.contacts import email_address, phone_key, phone_number
from ari_common.model.postcodes import state_of


@pytest.mark.parametrize(
    ("shown", "key", "spellings"),
    [
        (
            "0491 570 156",
            "+61491570156",
            [
                *("0491570156", "491570156", "491570156.0", "61491570156", "'0491-570-156"),
                *("+61 (0)491 570 156", "M: 0491\xa0570\xa0156", "0491.570.156", "491,570,156"),
            ],
        ),
        ("(02) 5550 1100", "+61255501100", ["255501100", "(+61) 2 5550 1100", "tel:0255501100"]),
        ("(02) 5550 1100 ext. 4", "+61255501100", ["02 5550 1100 x4"]),
        ("1300 975 707", "+611300975707", ["1300975707", "1300975707.0"]),
        ("+44 20 7946 0123", "+442079460123", ["+442079460123", "0011 44 20 7946 0123"]),
    ],
)
def test_every_spelling_of_a_number_gives_one_form_and_one_key(shown, key, spellings):
    assert {(phone_number(text), phone_key(text)) for text in [shown, *spellings]} == {(shown, key)}


@pytest.mark.parametrize(
    "text", ["", "ask", "5550 1100", "4.9157E+08", "0491 570 15", "0491570156 / 0491570157"]
)
def test_never_guesses_a_number(text):
    assert (phone_number(text), phone_key(text)) == (None, None)


@pytest.mark.parametrize(
    "text", ["Pat@Example.com ", "mailto:pat@example.com", "Pat Lee <pat@example.com>"]
)
def test_reads_an_email_address(text):
    assert email_address(text) == "pat@example.com"


@pytest.mark.parametrize("text", ["pat", "pat@example", "a@example.com; b@example.com"])
def test_refuses_what_is_not_one_email_address(text):
    assert email_address(text) is None


def test_a_postcode_settles_its_state_unless_it_crosses_a_border():
    states = {"0800": "NT", "2600": "ACT", "2619": "NSW", "2913": "ACT", "2620": None, "0872": None}
    assert {postcode: state_of(postcode) for postcode in states} == states
