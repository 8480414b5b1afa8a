"""Stand-ins for county permit portals, over an invented county.

    county = County(parcels=500, permits=2_000)     # the truth, which a test may read and change
    portal = AccelaPortal(county=county)            # or Click2Gov, MaintStar or Browser
    async with portal.serving():
        portal.catalog_entry                        # vendor, base_url and options

`Portal` has the switches and the measurements. For a county with several portals, give each a
`County` of its own, with another `code` and `city`.
"""

from ari_sandbox.portals.accela import AccelaPortal
from ari_sandbox.portals.arcgis import ArcGISPortal
from ari_sandbox.portals.browser import BrowserPortal
from ari_sandbox.portals.click2gov import Click2GovPortal
from ari_sandbox.portals.county import County, Parcel, Permit
from ari_sandbox.portals.energov import EnerGovPortal
from ari_sandbox.portals.maintstar import MaintStarPortal
from ari_sandbox.portals.portal import Portal
from ari_sandbox.portals.socrata import SocrataPortal

__all__ = [
    "AccelaPortal",
    "ArcGISPortal",
    "BrowserPortal",
    "Click2GovPortal",
    "County",
    "EnerGovPortal",
    "MaintStarPortal",
    "Parcel",
    "Permit",
    "Portal",
    "SocrataPortal",
]
