"""An agency's row."""

from datetime import datetime

from ari_common.model.contacts import personal_contacts
from ari_common.model.entities import Agency, name_in
from ari_common.model.keys import keys_of_agency, place_in
from ari_common.model.places import suburb_id
from ari_loader.projections.changes import digest_of
from ari_loader.projections.rows import Row, first_true, shared_columns
from ari_loader.table import Table


class AgencyRow(Row, kw_only=True):
    office_suburb_id: str | None
    place: str | None
    contacts: list[str]
    keys: list[int]
    roster_size: int
    account_type: str | None
    figures_at: datetime | None
    has_unnamed_sales: bool
    has_feed: bool
    is_withheld: bool
    entity: Agency

    def digests(self) -> tuple[int, int]:
        card = (self.status, self.name, self.figures_at is None, "hides_prices" in self.profile)
        return digest_of(card, self.profile, sorted(self.entity.roster)), digest_of(card)


AGENCIES = Table("agencies", AgencyRow, "id")


def agency_row(entity: Agency) -> AgencyRow:
    profile, fetched = entity.merged(), entity.statements.get("agency")
    imported = None if fetched else entity.imported
    suburb, state = profile.get("suburb"), profile.get("state")
    office = suburb and state and suburb_id(suburb, state, profile.get("postcode"))
    conditions = {
        "closed": entity.closed or bool(imported and imported.is_retired),
        "hidden": entity.hidden,
        "found": not (fetched or imported) or not name_in(profile),
        "opted_out": "hides_from_directory" in profile,
    }
    fetched_at = fetched.at if fetched else None
    shared = shared_columns(entity, profile, fetched_at, imported, has_gone=conditions["closed"])
    return AgencyRow(
        **shared,
        status=first_true(conditions, "open"),
        office_suburb_id=(imported and imported.office) or office,
        place=place_in(profile),
        contacts=[*personal_contacts(profile)],
        keys=keys_of_agency(profile, shared["source"]),
        roster_size=len(entity.roster),
        account_type=entity.account_type,
        figures_at=None if entity.listings_are_bare else entity.listings_at,
        has_unnamed_sales=entity.has_unnamed_sales,
        has_feed=entity.has_feed,
        is_withheld=conditions["hidden"] or conditions["opted_out"],
        entity=entity,
    )
