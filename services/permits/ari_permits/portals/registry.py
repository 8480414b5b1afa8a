"""The vendors that a catalog may name."""

from pkgutil import resolve_name

from ari_common.errors import AriError
from ari_permits.portals.adapter import Adapter
from ari_permits.portals.config import Portal

# Named, not imported: every `ari` command loads this module, and few of them visit a portal.
VENDORS = {
    "accela": "ari_permits.vendors.accela.adapter:Accela",
    "arcgis": "ari_permits.vendors.arcgis.adapter:ArcGIS",
    "browser": "ari_permits.vendors.browser.adapter:BrowserPortal",
    "click2gov": "ari_permits.vendors.click2gov:Click2Gov",
    "energov": "ari_permits.vendors.energov.adapter:EnerGov",
    "maintstar": "ari_permits.vendors.maintstar:MaintStar",
    "socrata": "ari_permits.vendors.socrata:Socrata",
}


def adapter_for(portal: Portal) -> Adapter:
    """Cheap, and requests nothing. An `AriError` says what is wrong with the catalog's entry."""
    if portal.vendor not in VENDORS:
        raise AriError(f"No adapter for vendor {portal.vendor!r}. Use {', '.join(VENDORS)}.")
    adapter: Adapter = resolve_name(VENDORS[portal.vendor])(portal)
    return adapter
