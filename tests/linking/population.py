"""Invents offices and people, and three sources that each know some of them in their own way.

Every record has the `truth`: the office or person that it is really about.
"""

import random
from itertools import combinations, count

from ari_common.model.clusters import Clusters
from tests.linking.records import Said

SOURCES = ("domain", "own", "map")
BRANDS = ("Ray White", "LJ Hooker", "Raine & Horne", "McGrath", "Laing+Simmons", "Kestrel")
TRADES = ("Real Estate", "Realty", "Property", "Estate Agents")
NICKNAMES = {
    "Robert": "Rob Bob", "William": "Will Bill", "Michael": "Mike Mick", "Anthony": "Tony",
    "Christopher": "Chris", "Christine": "Chris", "Elizabeth": "Liz Beth", "Katherine": "Kate",
    "Samuel": "Sam", "Samantha": "Sam", "Daniel": "Dan", "Danielle": "Dani", "Matthew": "Matt",
    "James": "Jim", "John": "Jack", "Nicholas": "Nick", "Rebecca": "Bec", "Jennifer": "Jen Jenny",
    **dict.fromkeys(("Mei", "Wei", "Priya", "Omar", "Ines", "Emma", "Paul", "Paula", "Luca"), ""),
}  # fmt: skip
COMMON_SURNAMES = ("Smith", "Nguyen", "Chen", "Jones", "O'Brien", "Singh", "Lee", "McDonald")


class Population:
    def __init__(self, suburbs, seed):
        self._chance, self._numbers = random.Random(seed), count(1)
        self.agencies, self.agents = [], []
        self._switchboards = {brand: self._landline() for brand in BRANDS}
        for number in range(suburbs):
            self._add_suburb(f"{self._word()}{number}", number)

    def _add_suburb(self, suburb, number):
        """Its offices stand side by side in one street. Some brands have two there."""
        brands = self._chance.sample(BRANDS, 2)
        names = [(brand, suburb) for brand in brands]
        names += [(brands[0], f"{suburb} East")] * self._sometimes(0.3)
        names += [(self._founders(), self._chance.choice(TRADES)) for _ in range(2)]
        for door, (first, second) in enumerate(names):
            is_franchise = first in BRANDS
            shares_phone = is_franchise and self._sometimes(0.3)
            true = {
                "phone": self._switchboards[first] if shares_phone else self._landline(),
                "street_address": f"{10 + 2 * door} High Street",
                "website": f"https://{first[:3].lower()}.example.com",
                "suburb": suburb,
                "state": "NSW",
                "latitude": -30 - number / 50 + door / 10_000,
                "longitude": 150.0,
            }
            self._add_office(first, second, true, self._team(self._word().lower()))

    def _add_office(self, first, second, true, team):
        truth = next(self._numbers)
        for source in (source for source in SOURCES if self._sometimes(0.8)):
            profile = {"name": self._agency_name(first, second)} | self._office_as(source, true)
            served = [f"{true['suburb'].lower()}-nsw"]
            self.agencies.append(agency := Said(self._id(), source, truth, profile, served))
            for number, member in (entry for entry in team if self._sometimes(0.8)):
                profile = self._person_as(source, member) | {"phone": self._spelt(true["phone"])}
                self.agents.append(Said(self._id(), source, number, profile, agency=agency.id))

    def _team(self, host):
        team = []
        for _ in range(self._chance.randint(2, 8)):
            given = self._chance.choice([*NICKNAMES])
            team.append((given, self._surname(), ""))
        if self._sometimes(0.15):
            given, surname, _ = team[0]
            child = self._chance.choice([(given, " Jr"), (given, ""), ("Luca", "")])
            team.append((child[0], surname, child[1]))
        return [
            (
                number := next(self._numbers),
                (*name, f"04{number:08}", f"{name[0]}{number}@{host}.example"),
            )
            for name in team
        ]

    def _person_as(self, source, member):
        given, surname, suffix, mobile, email = member
        if NICKNAMES[given] and source != "domain" and self._sometimes(0.25):
            given = self._chance.choice(NICKNAMES[given].split())
        surname = self._chance.choice([surname, surname, surname.upper(), surname.replace("'", "")])
        has_contacts = self._sometimes({"domain": 0.95, "own": 0.85, "map": 0.6}[source])
        return {
            "first_name": given,
            "last_name": surname + suffix * self._sometimes(0.7),
            "mobile": self._spelt(mobile) if has_contacts and self._sometimes(0.9) else None,
            "email": email if has_contacts and self._sometimes(0.6) else None,
        }

    def _office_as(self, source, true):
        street = true["street_address"]
        said = true | {
            "phone": self._spelt(true["phone"]),
            "street_address": self._chance.choice(
                [street, street.replace("Street", "St"), f"Shop 1, {street}", f"1/{street}"]
            ),
            "latitude": true["latitude"] + self._chance.uniform(-1, 1) / 10_000,
        }
        lacks = ["latitude"] if source == "own" else []
        lacks += [name for name in ("phone", "street_address") if self._sometimes(0.2)]
        return {name: value for name, value in said.items() if name not in lacks}

    def _agency_name(self, first, second):
        name = f"{first} {second}"
        if first in BRANDS:
            name = self._chance.choice(
                [name, name, f"{second} {first}", f"{first} - {second}", first]
            )
        name = self._chance.choice([name, name.replace("&", "and"), name.replace("LJ", "L.J.")])
        return name + " Pty Ltd" * self._sometimes(0.2)

    def _founders(self):
        return " & ".join(self._surname() for _ in range(self._chance.randint(1, 2)))

    def _surname(self):
        return self._chance.choice(COMMON_SURNAMES) if self._sometimes(0.25) else self._word()

    def _landline(self):
        return f"029{next(self._numbers):07}"

    def _spelt(self, phone):
        spaced = f"{phone[:4]} {phone[4:7]} {phone[7:]}"
        return self._chance.choice([phone, spaced, f"+61{phone[1:]}", f"({phone[:2]}) {phone[2:]}"])

    def _word(self):
        pairs = zip(
            *(self._chance.choices(s, k=3) for s in ("bdfghklmnprstvw", "aeiou")), strict=True
        )
        return "".join(map("".join, pairs)).title()

    def _id(self):
        return f"{self._chance.getrandbits(56):014x}"

    def _sometimes(self, share):
        return self._chance.random() < share


def pairs_in(clusters):
    return {pair for cluster in clusters for pair in combinations(cluster, 2)}


def true_pairs(records):
    first = {}
    return pairs_in(Clusters((first.setdefault(r.truth, r.id), r.id) for r in records))
