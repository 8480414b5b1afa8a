"""A round's page text: a model whose daily cap is reached most days, and the verdicts on it."""

from collections import Counter, defaultdict
from datetime import timedelta

from ari_common.model.events.content import TextWritten
from ari_common.model.events.work import LeaseExpired, TokenIssued, WorkSettled
from ari_common.runtime.ledger.work import OPEN
from ari_enricher.money import BUDGET, MILLION
from ari_enricher.report import report
from ari_sandbox.model import ModelSandbox
from tests.chaos.verdicts import days_over_the_limit, is_lost

# A day of Domain's calls makes 30 pages, so there is always text to write.
TEXTS_A_DAY = 25
TOKENS_A_TEXT = 1000
PROVIDER = "openai"


class LongWindedModel(ModelSandbox):
    """Bills every token that it is allowed. With input free, the cap is a number of calls."""

    def _reply(self, provider, asked):
        reply = super()._reply(provider, asked)
        reply["usage"]["completion_tokens"] = asked["max_tokens"]
        return reply


class Text:
    def __init__(self, round):
        self.model = LongWindedModel(clock=round.rig.sandbox.clock, latency=0.05)
        self.stand_ins = {BUDGET: self.model}
        self._round = round
        self._issued_on, self._late_days = {}, set()

    async def open(self):
        rig = self._round.rig
        await rig.enter(self.model.serving())
        rig.set(
            model_provider=PROVIDER,
            model_url=self.model.base_url(PROVIDER),
            model_api_key=self.model.api_key,
            model_name="stand-in",
            model_max_tokens=TOKENS_A_TEXT,
            model_input_price=0,
            model_output_price=1,
            model_daily_dollars=TEXTS_A_DAY * TOKENS_A_TEXT / MILLION,
        )

    async def give_work(self):
        """Domain's harvest does."""

    def apply(self, event):
        """Notes each day that ended with a call in flight: enricher may begin one at any time."""
        if isinstance(event, TokenIssued | LeaseExpired | WorkSettled) and event.budget == BUDGET:
            day = (event.at - self._round.rig.day_offset).date()
            if isinstance(event, TokenIssued):
                self._issued_on[event.key] = day
            elif self._issued_on[event.key] < day:
                self._late_days.add(self._issued_on[event.key])

    def is_day_over(self):
        ledger, now = self._round.ledger, self._round.rig.clock()
        if (budget := ledger.budgets.get(BUDGET)) is None or budget.leases:
            return False
        if budget.as_of(now).money >= budget.limits.money:
            return True
        left = (w for w in ledger.work.values() if w.budget == BUDGET and w.state in OPEN)
        return all(work.retry_at and work.retry_at > now + timedelta(minutes=1) for work in left)

    async def is_done(self):
        """ARI's own report only says when to stop. The export is what is judged."""
        context = self._round.context
        await context.database.wait_for(context.log.id, await context.log.last_seq())
        async with context.database.snapshot() as connection:
            pages = (await report(connection, context.settings, context.clock())).upgrades
        return not (pages["queued"] or pages["awaiting_facts"])

    def is_published(self):
        return not self._round.reader.without_text

    async def breaches(self):
        round, reader = self._round, self._round.reader
        late_days = self._late_days | round.days_with_a_freeze["enricher"]
        lost = Counter(
            reader.names.get(envelope.event.key.removeprefix("text:"))
            for envelope in round.seen
            if is_lost(envelope.event, BUDGET)
        )
        written = (each.event for each in round.seen if isinstance(each.event, TextWritten))
        lost += lookalikes(written, reader.names)
        return [
            *overspending(self.model.requests, TEXTS_A_DAY, late_days),
            *repeats(self.model.asked_about, lost, set(reader.names.values())),
            *(f"G4: {kind} {id} has no text of its own" for kind, id in reader.without_text),
        ]

    def summary(self):
        days = Counter(call.at.date() for call in billed(self.model.requests))
        at_the_cap = sum(calls >= TEXTS_A_DAY for calls in days.values())
        return f"model: {len(self.model.requests)} calls, at its cap on {at_the_cap} days"


def billed(calls):
    """An error is free. A reply that was lost or spoilt on its way is not."""
    return [call for call in calls if (call.status or 200) < 400]


def overspending(calls, most, late_days):
    for day, count in days_over_the_limit(billed(calls), most, late_days):
        yield f"G1: the model billed {count} calls on {day}"


def lookalikes(written, names):
    """Two pages may have the very same facts, and the model cannot tell which one is asking."""
    pages = defaultdict(set)
    for event in written:
        pages[event.writing.facts_fingerprint].add(event.page)
    return Counter(names.get(page) for alike in pages.values() for page in sorted(alike)[1:])


def repeats(asked_about, lost, published):
    """The model may be given a page's facts twice running only if a call for that name was `lost`.

    Pages that came and went between two exports are counted together, under None.
    """
    last, again = {}, Counter()
    for facts in asked_about:
        page = (facts["name"], facts.get("agency"))
        again[facts["name"] if facts["name"] in published else None] += last.get(page) == facts
        last[page] = facts
    for name, times in again.items():
        if times > lost[name]:
            yield f"G2: the text of {name} was asked for again {times} times, and lost {lost[name]}"
