"""Fills the templates. Everything is escaped."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ari_common.pages.review import pieces
from ari_common.text import counted, percent_done
from ari_monitor import charts
from ari_monitor.suburbs import progress_of
from ari_monitor.totals import dollars


def duration(span: timedelta) -> str:
    minutes = max(int(span.total_seconds()) // 60, 0)
    if minutes < 60:
        return f"{minutes} min" if minutes else "a moment"
    hours = minutes // 60
    return f"{hours} h {minutes % 60} min" if hours < 24 else counted(hours // 24, "day")


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _day(when: date) -> str:
    return f"{when.day} {when:%b}"


def _moment(when: datetime) -> str:
    return f"{_day(when)} {when:%H:%M}"


_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"charts": charts, "counted": counted, "pieces": pieces}
_TEMPLATES.globals |= {"progress_of": progress_of, "percent_done": percent_done}
_TEMPLATES.filters |= {
    "n": "{:,}".format,
    "money": lambda millionths: f"${dollars(millionths):,.2f}",
    "code": _with_code,
    "day": _day,
    "moment": _moment,
    "duration": duration,
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
