"""Scores an export against a week's truth. It knows the export's format, and nothing else of ARI.

Where the truth allows two readings of a page or a sale, ARI gets the kinder one.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from functools import cache
from unicodedata import combining, normalize

from tests.worlds.story import Person, Sale, Week

REASONS = ("no page", "several pages", "name", "too few", "too many")
_TAKEN_DOWN = ("hidden", "erased")

# An export is each file's path under current/, with its bytes.
Export = Mapping[str, bytes]


@dataclass(frozen=True)
class Finding:
    kind: str
    detail: str


@dataclass(frozen=True)
class Score:
    people: int  # Those who are current.
    wrong: list[Finding]  # One for each of them who is not right. Its kind is one of REASONS.
    shared: list[Finding]
    leaks: list[Finding]
    review_items: int
    # The rest is for information.
    strays: list[Finding]  # Pages that fit nobody, and addresses that no file gave.
    agency_pages: int
    published_sales: int
    true_sales: int

    @property
    def right(self) -> float:
        """A percentage."""
        return 100 - 100 * len(self.wrong) / max(1, self.people)

    @property
    def review_per_100(self) -> float:
        return 100 * self.review_items / max(1, self.people)

    def __str__(self) -> str:
        counts = Counter(finding.kind for finding in self.wrong)
        why = ", ".join(f"{reason} {counts[reason]}" for reason in REASONS if counts[reason])
        return (
            f"{self.right:.1f}% of {self.people} right{f' ({why})' if why else ''}; "
            f"{len(self.shared)} shared; {len(self.leaks)} leaks; "
            f"{self.review_per_100:.1f} to review per 100; {self.agency_pages} agencies; "
            f"{self.published_sales} sales of {self.true_sales}; {len(self.strays)} strays"
        )


def score(week: Week, export: Export, review_items: int) -> Score:
    truth = _Truth(week)
    agents, agencies, suburbs = (pages_in(export, s) for s in ("agents", "agencies", "suburbs"))
    owners = {page["id"]: truth.owners(page) for page in agents}
    sales = _sales_on([*agents, *agencies, *suburbs])
    return Score(
        people=sum(person.status == "current" for person in week.people.values()),
        wrong=[*_wrong(truth, agents, owners)],
        shared=[_shared(truth, p, owners[p["id"]]) for p in agents if len(owners[p["id"]]) > 1],
        leaks=[
            *_leaked_pages(truth, agents, owners),
            *_leaked_contacts(week, export),
            *dict.fromkeys(leak for sale in sales for leak in _leaks_on(sale, truth, owners)),
        ],
        review_items=review_items,
        strays=[*_strays(truth, agents, owners, sales)],
        agency_pages=len(agencies),
        published_sales=len({sale["id"] for sale in sales}),
        true_sales=len(week.sales),
    )


def pages_in(export: Export, section: str) -> list[dict]:
    return [json.loads(export[path]) for path in sorted(export) if path.startswith(f"{section}/")]


def page_with_mobile(person: Person, export: Export) -> dict | None:
    """Of several, the one that an operator would pick: their name, and then the most sales."""
    theirs = {_contact(contact) for contact in person.contacts if "@" not in contact}
    return max(
        (page for page in pages_in(export, "agents") if theirs & _contacts_on(page)),
        key=lambda page: (_is_named(page["name"], person), _count(page)),
        default=None,
    )


# Spellings


@cache
def _words(text: str, punctuation: str = " ") -> str:
    plain = "".join(c for c in normalize("NFKD", text.casefold()) if not combining(c))
    return " ".join(re.sub(r"[^\w\s]", punctuation, plain).split())


def _is_named(name: str, person: Person) -> bool:
    return any(_words(name, mark) == _words(person.name, mark) for mark in ("", " "))


def _likeness(name: str, person: Person) -> float:
    one, other = (" ".join(sorted(_words(text).split())) for text in (name, person.name))
    in_order = SequenceMatcher(None, _words(name), _words(person.name)).ratio()
    return max(in_order, SequenceMatcher(None, one, other).ratio())


def _contact(text: str) -> str:
    """A phone's last nine digits are the same with 0 and with +61."""
    return text.strip().lower() if "@" in text else re.sub(r"\D", "", text)[-9:]


def _contacts_on(page: dict) -> set[str]:
    return {_contact(page[field]) for field in ("mobile", "phone", "email") if page.get(field)}


def _place(suburb: str | None, address: str) -> tuple[str, str]:
    suburb = _words(suburb or "")
    return suburb, re.sub(rf" {suburb}( [a-z]{{2,3}})?( \d{{4}})?$", "", _words(address))


def _count(page: dict) -> int:
    """Null is how a page says that no sale names its agent."""
    return page["figures"]["sales"] or 0


def _sales_on(pages: list[dict]) -> list[dict]:
    """Each once, unless two pages show it differently."""
    return [*{repr(sale): sale for page in pages for sale in page["recent_sales"]}.values()]


# Whose page it is


class _Truth:
    def __init__(self, week: Week):
        self.people = week.people
        self.by_contact = {_contact(c): id for id, p in week.people.items() for c in p.contacts}
        self.by_place, self.by_day = defaultdict(list), defaultdict(list)
        self.by_seller = defaultdict(list)
        for sale in week.sales:
            for place in {_place(sale.suburb, address) for address in sale.addresses}:
                self.by_place[place].append(sale)
            for day in sale.dates:
                self.by_day[day].append(sale)
            for seller in sale.sellers:
                self.by_seller[seller].append(sale)

    def at_address(self, shown: dict) -> list[Sale]:
        return self.by_place.get(_place(shown["suburb"], shown["address"] or ""), [])

    def fitting(self, shown: dict) -> list[Sale]:
        """The true sales that a published one may be: by its address, or else its day."""
        suburb = _words(shown["suburb"] or "")
        that_day = self.by_day.get(date.fromisoformat(shown["date"]), [])
        return self.at_address(shown) or [s for s in that_day if suburb in ("", _words(s.suburb))]

    def marks(self, page: dict) -> dict[str, set[int]]:
        """Each thing on the page that points to someone, with the people whom it fits."""
        contacts = sorted(_contacts_on(page) & self.by_contact.keys())
        marks = {contact: {self.by_contact[contact]} for contact in contacts}
        for shown in page["recent_sales"]:
            if sellers := {id for sale in self.fitting(shown) for id in sale.sellers}:
                marks[_sale(shown)] = sellers
        return marks

    def owners(self, page: dict) -> list[int]:
        """As few people as explain every mark."""
        marks, owners = [*self.marks(page).values()], []
        if not marks:
            named = [id for id, person in self.people.items() if _is_named(page["name"], person)]
            return [min(named, key=self._has_marks_elsewhere)] if named else []
        while marks:
            fits = Counter(id for mark in marks for id in sorted(mark))
            best = [id for id in fits if fits[id] == max(fits.values())]
            owners.append(max(best, key=lambda id: self._claim(page, id)))
            marks = [mark for mark in marks if owners[-1] not in mark]
        return owners

    def is_taken_down(self, id: int) -> bool:
        return self.people[id].status in _TAKEN_DOWN

    def _claim(self, page, id):
        return _likeness(page["name"], self.people[id]), not self.is_taken_down(id)

    def _has_marks_elsewhere(self, id):
        """Orders namesakes for a page with no marks. The first is likeliest to have such a page."""
        person = self.people[id]
        has_contacts = bool(person.contacts - person.withheld)
        return self.is_taken_down(id), bool(self.by_seller[id]), has_contacts

    def who(self, id: int) -> str:
        person = self.people[id]
        return f"{person.name} (person {id}, {person.status}, {len(self.by_seller[id])} sales)"


def _page(page: dict) -> str:
    about = [page["id"], page["source"], f"{_count(page)} sales", page["mobile"], page["email"]]
    return f"{page['name']!r} at {page['agency']['name']!r} [{', '.join(filter(None, about))}]"


def _sale(shown: dict) -> str:
    return (
        f"{shown['address'] or '(no address)'}, {shown['suburb']}, {shown['date']} [{shown['id']}]"
    )


def _true_sale(sale: Sale) -> str:
    days = " or ".join(map(str, sorted(sale.dates)))
    return f"{' | '.join(sorted(sale.addresses))}, {sale.suburb}, {days}"


def _finding(kind: str, *lines: str) -> Finding:
    return Finding(kind, "\n    ".join(lines))


# The checks


def _wrong(truth: _Truth, agents: list[dict], owners: dict) -> Iterator[Finding]:
    for id, person in truth.people.items():
        pages, sales = [p for p in agents if id in owners[p["id"]]], truth.by_seller[id]
        if person.status == "current" and (reason := _reason(person, pages, len(sales))):
            lines = _miscounted(truth, pages[0], sales) if reason.startswith("too") else []
            yield _finding(reason, truth.who(id), *map(_page, pages), *lines)


def _reason(person: Person, pages: list[dict], sales: int) -> str | None:
    if len(pages) != 1:
        return "several pages" if pages else "no page"
    if not _is_named(pages[0]["name"], person):
        return "name"
    if _count(pages[0]) != sales:
        return "too few" if _count(pages[0]) < sales else "too many"
    return None


def _miscounted(truth: _Truth, page: dict, sales: list[Sale]) -> Iterator[str]:
    listed = [(shown, truth.fitting(shown)) for shown in page["recent_sales"]]
    for sale in sales:
        copies = [_sale(shown) for shown, fitting in listed if sale in fitting]
        if not copies:
            yield f"lacks {_true_sale(sale)}"
        elif len(copies) > 1:
            yield f"repeats {' = '.join(copies)}"
    for shown, fitting in listed:
        if not any(sale in sales for sale in fitting):
            yield f"adds {_sale(shown)}"


def _shared(truth: _Truth, page: dict, owners: list[int]) -> Finding:
    marks, lines = truth.marks(page), []
    for id in owners:
        theirs = [mark for mark, fits in marks.items() if fits & {*owners} == {id}]
        lines.append(f"{truth.who(id)}: {'; '.join(theirs[:3])}")
    return _finding("shared", _page(page), *lines)


def _leaked_pages(truth: _Truth, agents: list[dict], owners: dict) -> Iterator[Finding]:
    for page in agents:
        for id in filter(truth.is_taken_down, owners[page["id"]]):
            yield _finding("page", truth.who(id), _page(page))


def _leaked_contacts(week: Week, export: Export) -> Iterator[Finding]:
    texts = {path: data.lower() for path, data in export.items()}
    squeezed = {path: _squeezed(data) for path, data in texts.items()}
    for id, person in week.people.items():
        secret = person.withheld | (person.contacts if person.status in _TAKEN_DOWN else set())
        for contact in sorted(secret):
            if paths := _holding(_contact(contact), texts if "@" in contact else squeezed):
                whose = f"{contact} of {person.name} (person {id}, {person.status})"
                yield _finding("contact", whose, *paths[:3])


def _squeezed(data: bytes) -> bytes:
    for space in (b"\xc2\xa0", rb"\u00a0", b"%20"):
        data = data.replace(space, b"")
    return data.translate(None, b" -.()")


def _holding(contact: str, texts: Export) -> list[str]:
    """One email may be the end of another."""
    wanted = contact.encode()
    whole = re.compile((rb"(?<![\w.+-])" if "@" in contact else b"") + re.escape(wanted))
    return sorted(path for path, text in texts.items() if wanted in text and whole.search(text))


def _leaks_on(shown: dict, truth: _Truth, owners: dict) -> Iterator[Finding]:
    fitting = truth.fitting(shown)
    sellers = {id for sale in fitting for id in sale.sellers}
    credited = set()
    for agent in shown["agents"]:
        named = [id for id in sellers if _is_named(agent["name"], truth.people[id])]
        # The page of two people is reported as a page, and not again for the other one's sales.
        ids = [id for id in owners.get(agent["id"], []) if id in sellers] or named
        credited.update(ids)
        if ids and all(map(truth.is_taken_down, ids)):
            yield _finding("seller", truth.who(ids[0]), f"{agent['name']!r} on {_sale(shown)}")
    fitting = [sale for sale in fitting if sale.sellers & credited] or fitting
    if fitting and shown["price"] is not None and all(sale.hides_price for sale in fitting):
        yield _finding("price", _sale(shown), f"is {_true_sale(fitting[0])}")
    if fitting and shown["address"] and all(sale.hides_address for sale in fitting):
        yield _finding("address", _sale(shown), f"is {_true_sale(fitting[0])}")


def _strays(
    truth: _Truth, agents: list[dict], owners: dict, sales: list[dict]
) -> Iterator[Finding]:
    for page in agents:
        if not owners[page["id"]]:
            yield _finding("nobody's page", _page(page))
    for shown in sales:
        if shown["address"] and not truth.at_address(shown):
            yield _finding("unknown address", _sale(shown))
