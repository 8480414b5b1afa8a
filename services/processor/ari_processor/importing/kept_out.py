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
        if id in self._erased.ids:
            self.ids.add(id)
        elif self._erased.erasures and id not in self._erased.cleared:
            names, states = (filter(None, [office.get(name)]) for name in ("name", "state"))
            at = whereabouts([agency], names, suburbs, map(str.lower, states))
            if found := [e for one in profiles if (e := self._erased.erasures.surely(one, at))]:
                # A contact shows where they now work, and later sales will give only the name.
                is_telling = max(found).strength == Strength.STRONG
                prints = sorted(fingerprints_of(profiles, [at])) if is_telling else []
                self.tombstones.append(
                    AgentErased(
                        at=self._now,
                        agent=id,
                        fingerprints=prints,
                        agency=agency,
                        reason=ERASED_BEFORE,
                    )
                )
                self.ids.add(id)
        return id in self.ids

    def place(self, fields: Json) -> bool:
        """A map may list a person as an agency, under their name and with their own contacts."""
        names = pairwise(fields.get("name", "").split() if self._erased.erasures else ())
        people = (fields | {"first_name": first, "last_name": last} for first, last in names)
        is_out = any(self._erased.erasures.surely(one, whereabouts([], [], [])) for one in people)
        self.places += is_out
        return is_out
