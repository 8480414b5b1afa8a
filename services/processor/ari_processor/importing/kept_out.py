"""Keeps out of the log those who are surely erased people. The linker finds the rest."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from ari_common.model.events.directory import AgentErased
from ari_common.model.events.work import Json
from ari_processor.erasure.tombstones import ERASED_BEFORE
from ari_processor.linking.erased import Erased
from ari_processor.linking.evidence import Strength
from ari_processor.linking.fingerprints import fingerprints_of, whereabouts


class KeptOut:
    """Each new id gets one of `tombstones`. `places` counts the people who came as agencies."""

    def __init__(self, erased: Erased, now: datetime) -> None:
        self._erased, self._now = erased, now
        self.ids: set[str] = set()
        self.places = 0
        self.tombstones: list[AgentErased] = []

    def agent(
        self, id: str, profiles: Sequence[Json], agency: str, office: Json, suburbs: Sequence[str]
    ) -> bool:
        erased = self._erased
        if id in erased.tombstones:
            self.ids.add(id)
        elif erased.erasures:
            names, states = (filter(None, [office.get(name)]) for name in ("name", "state"))
            at = whereabouts([agency], names, suburbs, map(str.lower, states))
            found = (each for profile in profiles for each in erased.erasures.surely(profile, at))
            if fits := [(e, of) for e, of in found if not erased.clears(erased.tombstones[of], id)]:
                evidence, of = max(fits)
                # A contact shows where they now work, and later sales will give only the name.
                is_telling = evidence.strength == Strength.STRONG
                self._erase(
                    id, agency, of, fingerprints_of(profiles, [at]) if is_telling else set()
                )
        return id in self.ids

    def _erase(self, id: str, agency: str, tombstone: str, fingerprints: set[str]) -> None:
        self.ids.add(id)
        self.tombstones.append(
            AgentErased(
                at=self._now,
                agent=id,
                fingerprints=sorted(fingerprints),
                agency=agency,
                reason=ERASED_BEFORE,
                follows=self._erased.tombstones[tombstone].person,
            )
        )

    def place(self, fields: Json) -> bool:
        """A map may list a person as an agency, under their name and with their own contacts."""
        names = pairwise(fields.get("name", "").split() if self._erased.erasures else ())
        people = (fields | {"first_name": first, "last_name": last} for first, last in names)
        is_out = any(self._erased.erasures.surely(one, whereabouts([], [], [])) for one in people)
        self.places += is_out
        return is_out
