"""The other ways in which a name, an office, an address or a phone gets typed."""

import re
from random import Random
from unicodedata import normalize

from tests.worlds.first import words
from tests.worlds.first.market import Home
from tests.worlds.first.trade import Agent, Office

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


class Typist:
    def __init__(self, random: Random, noise: float):
        self.random, self.noise = random, noise

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def slips(self, share: float) -> bool:
        return self.chance(share * self.noise)

    def name(self, agent: Agent, *, initials: bool = True, reverses: bool = True) -> str:
        """One in five is typed another way."""
        if not self.slips(0.2):
            return agent.name
        given, surname = agent.given, agent.surname
        nickname = self.random.choice(words.NICKNAMES[given] or [given])
        forms = [
            (f"{nickname} {surname}", 35),
            (f"{given[0]}{self.random.choice(['.', ''])} {surname}", 18 * initials),
            (f"{given} {self._typo(surname)}", 14),
            (f"{self._typo(given)} {surname}", 6),
            (f"{nickname} {self._typo(surname)}", 2),
            (f"{given} {_respaced(surname)}", 60),
            (f"{surname.upper()}, {given}", 12 * reverses),
            (agent.name.upper(), 5),
            (normalize("NFKD", agent.name).encode("ascii", "ignore").decode(), 60),
        ]
        return self._pick(forms, but=agent.name)

    def _pick(self, forms, but):
        texts, weights = zip(*(form for form in forms if form[0] != but), strict=True)
        return self.random.choices(texts, weights)[0]

    def _typo(self, word):
        """One slip, after the first letter, in a word long enough to survive it."""
        if len(word) < 5:
            return word
        at = self.random.choice([n for n in range(1, len(word) - 1) if word[n].isalpha()])
        before, letter, after = word[:at], word[at], word[at + 1 :]
        row = next((row for row in _KEYBOARD if letter in row), letter)
        beside = row[abs(row.index(letter) - 1) % len(row)]
        slips = [after, letter * 2 + after, after[0] + letter + after[1:], beside + after]
        return before + self.random.choice(slips)

    def office(self, office: Office) -> str:
        name, suburb = office.name, office.patch[0].name
        if not self.slips(0.2):
            return name
        forms = [(f"{name} Pty Ltd", 25), (name.upper(), 8), (name.replace("&", "and"), 25)]
        forms.append((_swapped(name), 30))
        if office.brand:
            forms += [(office.brand, 35), (f"{office.brand} - {suburb}", 15)]
        else:
            forms += [(f"{name} {suburb}", 20), (f"{name} ({suburb})", 5)]
        return self._pick(forms, but=name)

    def address(self, home: Home) -> str:
        if not self.slips(0.3):
            return f"{_door(home)} {street_of(home)}"
        door = self.random.choice(_other_doors(home)) if self.chance(0.7) else _door(home)
        address = f"{door} {self.street(home)}"
        return address.upper() if self.chance(0.1) else address

    def street(self, home: Home) -> str:
        """Mostly abbreviated."""
        name, type, side = home.street, home.type, home.side
        if self.chance(0.8):
            name = name.replace("Mount ", "Mt ").replace("Saint ", "St ").replace("'", "")
        if self.chance(0.8):
            type = self.random.choice(words.STREET_TYPES[type])
        if side and self.chance(0.5):
            side = self.random.choice([side[0], f"{side[0]}th"])
        return f"{name} {type} {side}".strip()

    def phone(self, number: str) -> str:
        if not self.slips(0.3):
            return number
        bare = number.replace(" ", "")
        return self.random.choice([bare, f"+61 {number[1:]}", number.replace(" ", "-")])


def street_of(home: Home) -> str:
    return f"{home.street} {home.type} {home.side}".strip()


def _door(home):
    if home.is_lot:
        return f"Lot {home.number}"
    return f"{home.unit}/{home.number}" if home.unit else f"{home.number}{home.letter}"


def _other_doors(home):
    unit, number = home.unit, home.number
    if home.is_lot:
        return [f"LOT {number}", f"Lot {number},"]
    if home.letter:
        return [f"{number} {home.letter}", f"{number}{home.letter.lower()}"]
    if not unit:
        return [str(number)]
    doors = [f"U{unit}/{number}", f"Unit {unit}, {number}", f"Unit {unit}/{number}"]
    doors += [f"{unit} / {number}", f"Apt {unit}, {number}"]
    if unit.startswith("G"):
        return [*doors[1:], f"G{unit[2]}/{number}", f"{unit.lower()}/{number}"]
    return doors + [f"Level {unit[0]}, {unit}/{number}"] * 3 * (len(unit) == 3)


def _respaced(surname):
    if surname.startswith("De "):
        return surname.replace(" ", "")
    return re.sub("^Mc", "Mc ", re.sub("['-]", " ", surname))


def _swapped(name):
    if "Realty" in name:
        return name.replace("Realty", "Real Estate")
    return name.replace("Real Estate", "Realty")
