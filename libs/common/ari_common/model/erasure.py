"""How an erased person is known again, without keeping anything that names them."""

from collections.abc import Sequence

from ari_common.model.contacts import phone_key
from ari_common.model.entities import name_in
from ari_common.model.events.work import Json
from ari_common.model.ids import digest_of
from ari_common.model.places import name_key


def fingerprints_of(profiles: Sequence[Json], agency_name: str | None) -> set[str]:
    """Hashes of each of a person's names, paired with each phone, email and agency.

    A name alone is never one, so a namesake elsewhere is not taken for them.
    """
    names = {name_key(name) for name in map(name_in, profiles) if name}
    details = {name_key(agency_name or "")}
    for profile in profiles:
        details |= {phone_key(profile.get(field) or "") or "" for field in ("phone", "mobile")}
        details.add((profile.get("email") or "").lower())
    return {digest_of(name, detail) for name in names for detail in details if name and detail}
