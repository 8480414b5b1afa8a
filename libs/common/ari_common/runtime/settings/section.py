"""A group of settings: `[model] api_key` in ari.toml is `ARI_MODEL_API_KEY`."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, le=10**9)]
Positive = Annotated[int, Meta(gt=0, le=10**9)]
Days = Annotated[int, Meta(ge=0, le=10_000)]
StateCode = Annotated[str, Meta(pattern=r"(?i)^(AU-)?(ACT|NSW|NT|QLD|SA|TAS|VIC|WA)$")]
HttpUrl = Annotated[str, Meta(pattern=r"^https?://[^\s/]+\S*$")]


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every field needs a default. As a variable, a list is split at commas and a table is JSON."""
