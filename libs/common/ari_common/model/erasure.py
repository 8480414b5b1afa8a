"""How an erased person is known again, without keeping anything that names them.

A fingerprint is a hash of a name paired with a detail, so a namesake elsewhere never matches one.
"""

from collections.abc import Iterable, Sequence

from ari_common.model.contacts import personal_contacts
from ari_common.model.entities import name_in
from ari_common.model.events.work import Json
from ari_common.model.ids import digest_of
from ari_common.model.names import agency_key, other_forms, person_name
from ari_common.model.places import name_key


def fingerprints_of(
    profiles: Sequence[Json], agency_ids: Iterable[str], agency_names: Iterable[str | None]
) -> set[str]:
    """For a tombstone."""
    agencies = {*agency_ids, *(agency_key(name) for name in agency_names if name)}
    contacts = {contact for profile in profiles for contact in personal_contacts(profile)}
    initialled = {name for profile in profiles for name in _with_initials(profile)}
    return _paired(map(_full_name, profiles), agencies | contacts) | _paired(initialled, contacts)


def fingerprints_to_check(
    profile: Json,
    agency_ids: Iterable[str],
    agency_name: str | None = None,
    *,
    by_initial: bool = True,
) -> set[str]:
    """A newcomer who has any of these is an erased person.

    Many offices share a name, so it counts only for someone whom nothing else could tell apart.
    `by_initial` also takes a relative who shares their initial and their phone.
    """
    contacts, agencies = set(personal_contacts(profile)), set(agency_ids)
    if agency_name and not contacts:
        agencies.add(agency_key(agency_name))
    close, loose = {_full_name(profile)}, _with_initials(profile) if by_initial else set()
    if name := person_name(profile):
        given, family = name.given[0], name.family[-1]
        forms = {given, *other_forms(given)}
        close |= {f"{form} {family}" for form in forms if form[:2] == given[:2]}
        loose |= {f"{form} {family}" for form in forms}
    return _paired(close, agencies) | _paired(close | loose, contacts)


def _full_name(profile: Json) -> str:
    if name := person_name(profile):
        return " ".join((name.given[0], *name.middle, name.family[-1]))
    return name_key(name_in(profile) or "")


def _with_initials(profile: Json) -> set[str]:
    name = person_name(profile)
    return {f"{name.given[0][0]} {surname}" for surname in name.family} if name else set()


def _paired(names: Iterable[str], details: set[str]) -> set[str]:
    return {digest_of(name, detail) for name in names for detail in details if name}
