"""Post-office boxes and mail centres, which addresses give as if they were suburbs."""

import re

from ari_common.model.places import name_key
from ari_common.model.postcodes import is_mail_only

_MAIL_TYPE = re.compile(r"(post office|po) box(es)?|lvr|mail centre", re.IGNORECASE)
# The end of a name such as "Belconnen DC". Box Hill and Noarlunga Centre are suburbs.
_MAIL_NAME = re.compile(
    r".+-(bc|dc|df|mc|mdc|msc|[gl]?po|(business|delivery|mail)-centre"
    r"|post-office|(po|post-office|private)-box(es)?)"
)


def sign_of_mail(name: str, postcode: str | None, kind: str = "") -> str | None:
    if _MAIL_TYPE.fullmatch(kind):
        return f"its type, {kind}"
    if postcode and is_mail_only(postcode):
        return f"its postcode, {postcode}"
    return "its name" if _MAIL_NAME.fullmatch(name_key(name.replace(".", ""))) else None
