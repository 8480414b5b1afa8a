"""What a harvest by address says of the rows that it leaves out."""

from datetime import date

from ari_common.model.events.permits import SearchFinished
from ari_sandbox.portals import Click2GovPortal


async def test_only_a_permit_shown_elsewhere_leaves_its_parcel_and_a_doubt_is_reported(heron):
    portal = await heron.open(Click2GovPortal, parcels=2, permits=0)
    heron.write_catalog(search_by="address")
    county, home, other = portal.county, *portal.county.all_parcels()
    stays, wrong, omitted, doubtful, corner = (
        county.add(parcel.id, date(2024, 1, 1), address=home.address, status="Closed").number
        for parcel in (home, other, other, other, home)
    )
    listed = list(range(5))
    county.serials_at = lambda house, street: listed if street == "HERON" else []
    await heron.harvest()
    county.change(wrong, address="100 HERON CT")
    county.change(corner, address="100 HERON CT")
    listed.remove(county.by_number(omitted).serial)
    county.change(doubtful, address="100 N HERON ST")

    job = await heron.harvest(refresh_days=0)

    assert await heron.links() == [(home.id, n) for n in (stays, omitted, doubtful, corner)]
    assert [e.unlinked for e in await heron.rig.events(SearchFinished) if e.unlinked] == [[wrong]]
    assert wrong in await heron.statuses()
    assert (job.doubtful, job.doubtful_rows[0]["numbers"]) == (1, [doubtful])
    assert f"{home.id}: {doubtful}" in (await heron.rig.cli("permits", "status")).out
