"""Which of an agency's listings to ask for. Its whole history would cost a call for each 200.

A whole pass asks for what was updated in 15 months, and then for all that is live. Between whole
passes, one call asks for what has changed.
"""

from datetime import UTC, date, datetime, time, timedelta

from msgspec import Struct, structs

from ari_sources.domain.paging import Ending, Page

# Figures cover 12 months. The rest is a margin, as Domain filters by update and not by sale.
HISTORY = timedelta(days=457)
# Domain may read the time that we send as Sydney's, so passes overlap by a day.
OVERLAP = timedelta(days=1)
# A listing that Domain has deleted is no change, and shows only by its absence.
WHOLE_PASS_EVERY = timedelta(days=90)


def history_needed_from(now: datetime, sales_until: date | None) -> datetime:
    last_day = max(min(now.date(), sales_until or date.max), date.min + HISTORY)
    return datetime.combine(last_day - HISTORY, time(), UTC)


class ListingsPass(Struct, frozen=True, omit_defaults=True):
    """Asks for what was updated `since` then, or for what is `live`.

    The last whole pass began at `whole_at`, and reached back to `history_from`.
    """

    since: datetime | None = None
    whole_at: datetime | None = None
    started_at: datetime | None = None
    first_token: int = 0
    page: Page = Page()
    history_from: datetime | None = None
    live: bool = False
    is_bare: bool = False

    def begun(self, token: int, now: datetime, needed_from: datetime) -> "ListingsPass":
        if self.first_token:
            return self
        is_recent = self.whole_at is not None and now - self.whole_at < WHOLE_PASS_EVERY
        if is_recent and (self.history_from or needed_from) <= needed_from:
            return structs.replace(self, started_at=now, first_token=token)
        return ListingsPass(needed_from, now, now, token, history_from=needed_from)

    def after(self, page: Page | Ending) -> "ListingsPass | Ending":
        if isinstance(page, Page):
            return structs.replace(self, page=page)
        # Bare listings give no figures, so more of them are not worth a call.
        needs_live = self.started_at == self.whole_at and not (self.live or self.is_bare)
        if page == "finished" and needs_live:
            return structs.replace(self, since=None, live=True, page=Page())
        return page

    def next_pass(self) -> "ListingsPass":
        """Bare listings are fetched whole again, in case the key has been given more access."""
        if self.started_at is None or self.is_bare:
            return ListingsPass()
        since = self.started_at - OVERLAP
        return ListingsPass(since, self.whole_at, history_from=self.history_from)
