"""Finds the place of permits that give an address and no parcel, where only one place fits."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ari_exporter.permits.places import Place, address_key, with_less
from ari_exporter.permits.public import Site


class Sighting(NamedTuple):
    """An address as a portal gave it, with the key of its parcel or with none."""

    site: Site
    portal: str
    parcel: str = ""

    def place(self, county: str) -> Place:
        if self.parcel:
            return Place("parcels", county, self.parcel)
        return Place("addresses", county, self.address)

    @property
    def address(self) -> str:
        return address_key(self.site, self.portal)


def moves(sightings: Collection[Sighting]) -> Iterator[tuple[Sighting, Sighting]]:
    """Each address whose permits belong on another's page, with that other.

    `sightings` are all of a county's that have one street address and unit.
    """
    full = _in_full(sightings)
    for address, seen in {s.address: s for s in sightings if not s.parcel}.items():
        parcels = [s for s in sightings if s.parcel and _may_be_one(s.site, seen.site)]
        if not (home := full[address]) or len({s.parcel for s in parcels}) > 1:
            continue
        if any(full[s.address] == home for s in parcels):
            yield seen, parcels[0]
        elif home.address != address and _has_page(home, sightings):
            yield seen, home


def _in_full(sightings: Collection[Sighting]) -> dict[str, Sighting | None]:
    """For each address, the only fuller one that fits, or else itself. None if several fit."""
    full: dict[str, Sighting | None] = {}
    distinct = {Sighting(s.site, s.portal) for s in sightings}
    for seen in sorted(distinct, key=lambda s: (-len(with_less(s.site)), s)):
        fuller = [other for other in distinct if seen.site in with_less(other.site)]
        fitting = {full[other.address] for other in fuller}
        # With no town at all, only the portal says that they are near each other.
        is_near = seen.site.city or seen.site.zip or any(o.portal == seen.portal for o in fuller)
        if len(fitting) > 1:
            full[seen.address] = None
        else:
            full.setdefault(seen.address, fitting.pop() if fitting and is_near else seen)
    return full


def _may_be_one(one: Site, other: Site) -> bool:
    return all(a == b or not (a and b) for a, b in zip(one, other, strict=True))


def _has_page(home: Sighting, sightings: Collection[Sighting]) -> bool:
    return any(not s.parcel and s.address == home.address for s in sightings)
