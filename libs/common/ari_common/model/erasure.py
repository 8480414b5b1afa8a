"""How an erased person is known again, without keeping anything that names them."""

from collections.abc import Container, Iterable, Sequence

from ari_common.model.contacts import phone_key
from ari_common.model.entities import name_in
from ari_common.model.events.work import Json
from ari_common.model.ids import digest_of
from ari_common.model.names import agency_key, other_forms, person_name
from ari_common.model.places import name_key


def fingerprints_of(profiles: Sequence[Json], agency_names: Iterable[str | None]) -> set[str]:
    """Hashes of each of a person's names, paired with each phone, email and agency.

    A name alone is never one, so a namesake elsewhere is not taken for them.
    """
    details: set[str | None] = {agency_key(name) for name in agency_names if name}
    for profile in profiles:
        details |= {phone_key(profile.get("phone") or ""), *_own_contacts(profile)}
    return _paired(map(_name, profiles), details)


def is_erased(profile: Json, agency_name: str | None, fingerprints: Container[str]) -> bool:
    """Also under a nickname, if the mobile or the email is theirs."""
    prints = fingerprints_of([profile], [agency_name])
    if name := person_name(profile):
        names = (f"{given} {name.family[-1]}" for given in other_forms(name.given[0]))
        prints |= _paired(names, _own_contacts(profile))
    return any(print in fingerprints for print in prints)


def _name(profile: Json) -> str:
    name = person_name(profile)
    return f"{name.given[0]} {name.family[-1]}" if name else name_key(name_in(profile) or "")


def _own_contacts(profile: Json) -> set[str | None]:
    return {phone_key(profile.get("mobile") or ""), (profile.get("email") or "").lower()}


def _paired(names: Iterable[str], details: set[str | None]) -> set[str]:
    return {digest_of(name, detail) for name in names for detail in details if name and detail}
