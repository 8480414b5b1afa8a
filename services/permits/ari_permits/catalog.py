"""A county's catalog: its portals, and which parcels go to which."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from ari_common import text
from ari_common.errors import AriError
from ari_common.model.events.permits import PortalLimits
from ari_common.model.permits.names import fingerprint, portal_name
from ari_permits.portals import VENDORS, Portal, adapter_for

LARGEST_CATALOG = 1_000_000

Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f]*\w[^\x00-\x1f]*\Z", max_length=80)]
_PORTAL_KEY = re.compile(r"(?=.{,40}\Z)[a-z0-9]+(-[a-z0-9]+)*")
# Catalogs named these, with any keys or none, before they had adapters. Such a catalog still loads.
_ONCE_UNSUPPORTED = ("energov", "arcgis", "socrata")
_SOURCES_FORMAT = (
    "this is a county's list of sources (<county>-sources.yaml), not a catalog. Write `county` as "
    "a name, each portal under `portals` with its vendor and base_url, and each jurisdiction "
    "under `jurisdictions` with its portal and its codes or cities"
)


def match_key(name: str) -> str:
    """Names and codes match whatever their case, punctuation or leading zeros."""
    key = re.sub(r"[\W_]", "", name.casefold())
    return key.lstrip("0") or key[:1]


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    """With no usage types, every parcel is eligible."""

    usage_types: list[Name] = []

    @property
    def admitted(self) -> frozenset[str]:
        return frozenset(map(match_key, self.usage_types))

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.admitted)


class Jurisdiction(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    portal: str | None = None
    codes: list[Name] = []
    cities: list[Name] = []


class Entry(Struct, frozen=True):
    """A portal that some adapter can work with."""

    name: str
    portal: Portal
    limits: PortalLimits


class Catalog(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`code_digits`: the municipality code is this many first characters of a parcel's id."""

    county: Name
    portals: dict[str, Any]
    jurisdictions: Annotated[list[Jurisdiction], Meta(min_length=1)]
    fallback: Name | None = None
    code_digits: Annotated[int, Meta(ge=0, le=20)] = 0
    eligibility: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        for key, fields in self.portals.items():
            if not _PORTAL_KEY.fullmatch(key):
                raise ValueError(f"the key {key!r} must be up to 40 of a-z, 0-9 and single hyphens")
            if not (isinstance(fields, dict) and isinstance(fields.get("vendor"), str)):
                raise ValueError(f"portal {key} needs a vendor")
        names = [jurisdiction.name for jurisdiction in self.jurisdictions]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two jurisdictions are called {twice[0]}")
        if self.fallback not in (None, *names):
            raise ValueError(f"fallback must be one of the jurisdictions: {', '.join(names)}")
        for jurisdiction in self.jurisdictions:
            if jurisdiction.portal not in (None, *self.portals):
                raise ValueError(f"{jurisdiction.portal} is not listed under portals")

    def entries(self) -> dict[str, Entry]:
        """By jurisdiction, leaving out those with no portal or no adapter."""
        usable, _ = self._read_portals()
        return {j.name: usable[j.portal] for j in self.jurisdictions if j.portal in usable}

    def why_unsupported(self) -> dict[str, str]:
        """For each jurisdiction that `entries` leaves out."""
        usable, reasons = self._read_portals()
        return {
            j.name: text.reason(reasons[j.portal]) if j.portal else "the catalog names no portal"
            for j in self.jurisdictions
            if j.portal not in usable
        }

    def _read_portals(self) -> tuple[dict[str, Entry], dict[str, str]]:
        """By key, the portals that can be used, and why the rest cannot."""
        usable: dict[str, Entry] = {}
        reasons = {}
        for key, fields in self.portals.items():
            vendor = fields["vendor"].casefold()
            if vendor not in VENDORS:
                reasons[key] = f"there is no adapter for {fields['vendor']}"
                continue
            try:
                usable[key] = self._entry(key, fields | {"vendor": vendor}, usable.values())
            except (msgspec.ValidationError, AriError) as error:
                reasons[key] = f"portal {key} is not usable: {str(error).rstrip('.')}"
                if vendor not in _ONCE_UNSUPPORTED:
                    raise AriError(reasons[key]) from None
        return usable, reasons

    def _entry(self, key: str, fields: dict[str, Any], earlier: Iterable[Entry]) -> Entry:
        if not fields.get("base_url"):
            raise AriError("it has no base_url")
        limits = msgspec.convert(fields.pop("limits", {}), PortalLimits, strict=False)
        portal = msgspec.convert(fields, Portal, strict=False)
        adapter_for(portal)
        url = portal.url("").casefold()
        if any(url == entry.portal.url("").casefold() for entry in earlier):
            raise AriError(f"{url} is listed twice, which would double its cap. List it once.")
        return Entry(portal_name(self.county, key), portal, limits)


def read_catalog(path: Path) -> Catalog:
    try:
        written = _read_yaml(path)
        if _is_list_of_sources(written):
            raise AriError(_SOURCES_FORMAT)
        catalog = msgspec.convert(written, Catalog, strict=False)
        catalog.entries()
    except (msgspec.ValidationError, AriError) as error:
        problem = str(error).rstrip(".")
        raise AriError(f"{path}: {problem}. See docs/reference/permits.md.") from None
    return catalog


def _is_list_of_sources(written: object) -> bool:
    """Its vendors are free text and its addresses landing pages, so it cannot be converted."""
    keys = written.keys() if isinstance(written, dict) else set()
    return "portals" not in keys and ("permits" in keys or "sources" in keys)


def _read_yaml(path: Path) -> object:
    import yaml

    class Loader(yaml.SafeLoader):
        """Leaves numbers as written, since YAML would read the code 010 as eight."""

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
            keys = [key.value for key, _ in node.value]
            if twice := [key for key in keys if keys.count(key) > 1]:
                raise yaml.YAMLError(f"{twice[0]} is given twice{node.start_mark}")
            return super().construct_mapping(node, deep)

    def as_written(_: Loader, node: yaml.ScalarNode) -> str:
        return re.sub(r"^\.(?=\d)", "0.", node.value)

    for kind in ("int", "float", "timestamp"):
        Loader.add_constructor(f"tag:yaml.org,2002:{kind}", as_written)
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_CATALOG + 1)
        if len(data) > LARGEST_CATALOG:
            raise AriError(f"it is larger than {LARGEST_CATALOG:,} bytes")
        return yaml.load(data, Loader)
    except (OSError, yaml.YAMLError, RecursionError, LookupError, ValueError, TypeError) as error:
        raise AriError(f"it cannot be read as YAML: {text.reason(str(error))}") from None
