"""`[[imports]]`: files to import whenever they are new or have changed."""

from typing import Annotated

from msgspec import Meta, Struct

Text = Annotated[str, Meta(min_length=1)]


class Watch(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """`path` is a file, a folder or a glob. The rest are as the flags of its command."""

    kind: Text
    path: Text
    source: Text | None = None
    columns: dict[str, str] = {}
    state: Text | None = None
    encoding: Text | None = None
    replace: bool = False
    agencies: dict[Text, Text] = {}
    county: Text | None = None
    portal: Text | None = None
    credit: Text | None = None
    credit_url: Text | None = None
    licence: Text | None = None
    min_confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
