"""Structured logs, and the W3C trace context that travels in message headers."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import structlog
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from structlog.typing import EventDict

from ari_common.secrets import redact

TRACE_HEADER = "traceparent"

_propagator = TraceContextTextMapPropagator()
_tracer = TracerProvider().get_tracer("ari")


@contextmanager
def span(name: str, parent: str | None = None, **attributes: str | int) -> Iterator[None]:
    """A span under `parent`, a `traceparent` value. Exception text is left out: it may be data."""
    context = _propagator.extract({TRACE_HEADER: parent}) if parent else None
    with _tracer.start_as_current_span(
        name, context, attributes=attributes, record_exception=False, set_status_on_exception=False
    ):
        yield


def trace_headers() -> dict[str, str]:
    headers: dict[str, str] = {}
    _propagator.inject(headers)
    return headers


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
    context = trace.get_current_span().get_span_context()
    if context.is_valid:
        line["trace_id"] = trace.format_trace_id(context.trace_id)
    return line


def _redact_values(_logger: Any, _method: str, line: EventDict) -> EventDict:
    return {
        name: value if isinstance(value, int | float | None) else redact(str(value))
        for name, value in line.items()
    }
