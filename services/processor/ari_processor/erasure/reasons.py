"""What may be kept of the reason for an erasure.

A tombstone stays for ever, and the operator's words may name the person in ways that ARI does not
know. So nothing is kept but words known to be harmless, dates, and short reference numbers.
"""

import re
from collections.abc import Iterable

from ari_common.model.events.work import Json
from ari_common.text import reason, slugify

GAP = "\N{HORIZONTAL ELLIPSIS}"

_HARMLESS = """
    a about after an and another any are as at be been before by did does for from had has have
    in is it its longer no not now of on or our over own per please since so that the their them
    they this to under us via was we were who with
    account act address advice again agency agent app application article ask asked asking asks
    behalf breach call called cancelled case closed commissioner complained complaint compliance
    concern concerns confirmed consent contact contacted correction court customer data dated
    deceased delete deleted deletion demand demanded details died directory dispute duplicate email
    emailed employer enquiry entry erase erased erasure error estate existed fake false family
    forget forgotten form former fraud gdpr id identity import imported incorrect industry
    information invalid issue law lawyer lawyers leave leaving left legal letter licence listed
    listing mail manager message mistake mistaken name never notice number oaic objected objection
    office ombudsman operator opt opted order ordered out owner page permission person personal
    phone phoned policy principal privacy profile publish published rang real reason reasons
    received record ref reference regulator removal remove removed request requested requests
    requesting retired retirement right rights safety sent site solicitor spam staff subject support
    take takedown taken down test ticket today unlawful verified wanted wants web website wishes
    withdrawn withdrew work working works writing written wrong wrote yesterday
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
"""
_WORDS = frozenset(_HARMLESS.split())
_DATE = r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d\d(?:\d\d)?"
# An address or a phone number is one piece, however it is spaced.
_PIECE = re.compile(
    rf"\S*(?:@|://|\w\.[^\W\d])\S*|(?:{_DATE})(?!\d)|\+?\d(?:[ ().-]*\d)*|[^\W\d_]+|\S"
)
_KEPT_AS_IT_IS = re.compile(rf"{_DATE}|[-#,.;:()/]")
_REFERENCE = re.compile(r"[0-9]{1,6}")


def keepable(words: str, profiles: Iterable[Json]) -> str:
    """With a gap for whatever goes. A harmless word goes too if it is in their name, as May is."""
    names: set[str] = set()
    numbers = ""
    for profile in profiles:
        names.update(slugify(f"{profile.get('first_name')} {profile.get('last_name')}").split("-"))
        numbers += re.sub(r"[^\d,]", "", f"{profile.get('phone')},{profile.get('mobile')},")

    def kept(found: re.Match[str]) -> str:
        piece = found[0]
        if _REFERENCE.fullmatch(piece):
            return GAP if len(piece) > 3 and piece in numbers else piece
        is_harmless = piece.lower() in _WORDS and piece.lower() not in names
        return piece if is_harmless or _KEPT_AS_IT_IS.fullmatch(piece) else GAP

    return re.sub(f"{GAP}( ?{GAP})+", GAP, _PIECE.sub(kept, reason(words)))
