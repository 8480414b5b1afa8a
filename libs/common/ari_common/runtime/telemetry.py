"""Structured logs."""

import sys
from typing import Any

import structlog
from structlog.typing import EventDict

from ari_common.runtime.tracing import trace_id
from ari_common.secrets import redact


def configure_logging(level: str) -> None:
    """Lines for people on a terminal and JSON elsewhere, both on standard error."""
    renderer = (
        structlog.dev.ConsoleRenderer()
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            _add_trace_id,
            _redact_values,
            renderer,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        # Looked up for each line, since a progress display replaces sys.stderr while it runs.
        logger_factory=lambda *_: structlog.WriteLogger(sys.stderr),
    )


def _add_trace_id(_logger: Any, _method: str, line: EventDict) -> EventDict:
    return {**line, "trace_id": id} if (id := trace_id()) else line


def _redact_values(_logger: Any, _method: str, line: EventDict) -> EventDict:
    return {
        name: value if isinstance(value, int | float | None) else redact(str(value))
        for name, value in line.items()
    }
