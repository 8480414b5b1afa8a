"""Writes each week's files. The truth about a sale is whatever they have told so far."""

import csv
import io
from datetime import timedelta
from xml.sax.saxutils import escape

from tests.worlds.first.market import FIRST_DAY, Report
from tests.worlds.first.spelling import Typist, street_of
from tests.worlds.first.trade import Trade
from tests.worlds.story import File, Sale

_OWN = ["Address", "Suburb", "State", "Postcode", "Sold date", "Sold price", "Type", "Beds"]
_OWN += ["Agency", "Agent", "Agent phone", "Second agent"]
_GAZETTE = ["Address", "Suburb", "Date", "Price", "Result", "Type", "Firm", "Agent", "Second agent"]
_GAZETTE_FLAGS = ("--source", "gazette", "--state", "NSW", "--column", "agency=Firm")


class Post:
    def __init__(self, trade: Trade, typist: Typist):
        self.trade, self.typist = trade, typist
        self._told: dict[int, Sale] = {}
        self._codes: dict[str, str] = {}

    def files(self, week: int, reports: list[Report]) -> list[File]:
        """The list comes first, and then the others in any order. An empty file is not sent."""
        writers = [("own", self._own), ("gazette", self._gazette), ("feed", self._feed)]
        self.typist.random.shuffle(writers)
        files = [self._agents(week)]
        for source, write in writers:
            if its := [report for report in reports if report.source == source]:
                files.append(write(week, its))
        return files

    def sales(self) -> list[Sale]:
        return [
            Sale(s.suburb, {*s.addresses}, {*s.dates}, {*s.sellers}, s.hides_price, s.hides_address)
            for s in self._told.values()
        ]

    def _tell(self, report, address, sellers, hides_price):
        deal = report.deal
        sale = self._told.setdefault(deal.id, Sale(deal.home.suburb.name, set(), set(), set()))
        sale.addresses.add(address)
        sale.dates.add(report.day)
        sale.sellers |= {agent.id for agent in sellers}
        sale.hides_price |= hides_price
        sale.hides_address |= report.hides_address

    # Spreadsheets

    def _agents(self, week):
        rows = [_agent_row(agent) for agent in self.trade.listed()]
        flags = () if week % 8 == 4 else ("--replace",)
        return File("agents", f"agents-{week + 1:02}.csv", _csv([*rows[0]], rows), flags)

    def _own(self, week, reports):
        """Every fourth file lacks the column that hides prices."""
        can_hide = week % 4 != 3
        rows = [self._own_row(report, can_hide) for report in reports]
        headings = _OWN + ["Price withheld"] * can_hide
        return File("sales", f"sales-{week + 1:02}.csv", _csv(headings, rows))

    def _own_row(self, report, can_hide):
        deal, hides = report.deal, report.hides_price and can_hide
        return self._row(report, deal.sellers, hides) | {
            "State": "NSW",
            "Postcode": deal.home.suburb.postcode,
            "Sold date": f"{report.day:%d/%m/%Y}",
            "Sold price": f"${report.price:,}",
            "Price withheld": "yes" if hides else "",
            "Beds": deal.bedrooms,
            "Agency": self.typist.office(deal.office),
            "Agent phone": self._phone(deal),
        }

    def _phone(self, deal):
        lead = deal.sellers[0]
        if self.typist.chance(0.5 if lead.withheld else 0.1):
            return self.typist.phone(lead.mobile)
        return deal.office.phone if self.typist.chance(0.03) else ""

    def _gazette(self, week, reports):
        text = _csv(_GAZETTE, [self._gazette_row(report) for report in reports])
        return File("sales", f"gazette-{week + 1:02}.csv", text, _GAZETTE_FLAGS)

    def _gazette_row(self, report):
        """It often names only the first agent, and now and then nobody."""
        typist, hides = self.typist, report.hides_price
        sellers = report.deal.sellers[: typist.random.choices([0, 1, 2], [3, 47, 50])[0]]
        return self._row(report, sellers, hides) | {
            "Date": f"{report.day.day} {report.day:%b %y}",
            "Price": "undisclosed" if typist.chance(0.5 if hides else 0.03) else report.price,
            "Result": "SN" if hides else typist.random.choice(["S", "S", "SP", "SA"]),
            "Firm": typist.office(report.deal.office),
        }

    def _row(self, report, sellers, hides_price):
        deal = report.deal
        names = [self.typist.name(a, initials=self._initial_will_do(a, deal)) for a in sellers]
        address = self.typist.address(deal.home)
        self._tell(report, address, sellers, hides_price)
        row = {"Address": address, "Suburb": deal.home.suburb.name, "Type": _type(deal.home)}
        return row | dict(zip(["Agent", "Second agent"], names, strict=False))

    def _initial_will_do(self, agent, deal):
        """An initial that fits two colleagues is used only once the sale's agent is on record."""
        sale = self._told.get(deal.id)
        return (sale is not None and agent.id in sale.sellers) or not any(
            (other.given[0], other.surname) == (agent.given[0], agent.surname)
            for office in self.trade.offices
            if office.phone == deal.office.phone or office.brand == (deal.office.brand or "-")
            for other in office.ever
            if other.id != agent.id
        )

    # The feed

    def _feed(self, week, reports):
        """A code is named with the office's first message, and its first after a rebrand."""
        sending = {report.deal.office.code for report in reports}
        codes = {o.code: o.name for o in self.trade.offices if o.code in sending}
        flags = ["--source", "feed"]
        for code, name in codes.items():
            flags += ["--agency", f"{code}={name}"] * (self._codes.get(code) != name)
        self._codes |= codes
        messages = "\n".join(self._message(week, report) for report in reports)
        text = f"<propertyList>\n{messages}\n</propertyList>\n"
        return File("listings", f"feed-{week + 1:02}.xml", text, tuple(flags))

    def _message(self, week, report):
        deal, home = report.deal, report.deal.home
        street = self.typist.street(home) if self.typist.slips(0.3) else street_of(home)
        parts = [_tag("agentID", deal.office.code), _tag("uniqueID", f"L{deal.id}")]
        parts += [self._listing_agent(n, agent) for n, agent in enumerate(deal.sellers, 1)]
        parts += [_address(report, street), f'<category name="{_type(home)}"/>']
        parts += [f"<features>{_tag('bedrooms', deal.bedrooms)}</features>"]
        if report.is_sold:
            parts.append(_sold_details(report))
            self._tell(report, f"{_feed_door(home)} {street}", deal.sellers, report.hides_price)
        day = FIRST_DAY + timedelta(7 * week + 6 * report.is_sold)
        status = "sold" if report.is_sold else "current"
        opening = f'<residential modTime="{day}-18:00:00" status="{status}">'
        return f"{opening}{''.join(parts)}</residential>"

    def _listing_agent(self, position, agent):
        parts = [_tag("name", self.typist.name(agent, initials=False, reverses=False))]
        if self.typist.chance(0.85):
            parts.append(_tag("telephone", self.typist.phone(agent.mobile), ' type="mobile"'))
        if self.typist.chance(0.7):
            parts.append(_tag("email", agent.email))
        return f'<listingAgent id="{position}">{"".join(parts)}</listingAgent>'


def _agent_row(agent):
    office = agent.office
    return {
        "Name": agent.name,
        "Position": "Sales Agent" if agent.appetite else "Property Manager",
        "Mobile": agent.mobile,
        "Email": agent.email,
        "Agency": office.name,
        "Office phone": office.phone,
        "Office address": office.address,
        "Suburb": office.patch[0].name,
        "State": "NSW",
        "Postcode": office.patch[0].postcode,
    }


def _csv(headings, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, headings, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _type(home):
    return "Unit" if home.unit else "House"


def _tag(name, value, attributes=""):
    return f"<{name}{attributes}>{escape(str(value))}</{name}>"


def _display(is_hidden):
    return f' display="{"no" if is_hidden else "yes"}"'


def _feed_number(home):
    return f"Lot {home.number}" if home.is_lot else f"{home.number}{home.letter}"


def _feed_door(home):
    return f"{home.unit}/{home.number}" if home.unit else _feed_number(home)


def _address(report, street):
    home = report.deal.home
    fields = {"subNumber": home.unit, "streetNumber": _feed_number(home), "street": street}
    fields |= {"suburb": home.suburb.name, "state": "NSW", "postcode": home.suburb.postcode}
    parts = "".join(_tag(name, value) for name, value in fields.items() if value)
    return f"<address{_display(report.hides_address)}>{parts}</address>"


def _sold_details(report):
    price = _tag("soldPrice", report.price, _display(report.hides_price))
    return f"<soldDetails>{price}{_tag('soldDate', report.day)}</soldDetails>"
