"""Spans, and the W3C trace context that travels in message headers.

Spans hold kinds, ids and statuses. They never hold a name, a URL or an error's text.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import SERVICE_NAME, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

TRACE_HEADER = "traceparent"

# One process may run several services, and each reports under its own name.
current_service: ContextVar[str] = ContextVar("current_service", default="cli")

_propagator = TraceContextTextMapPropagator()


@contextmanager
def span(
    name: str,
    parent: str | None = None,
    *,
    links: Iterable[str | None] = (),
    **attributes: str | int,
) -> Iterator[trace.Span]:
    """`parent` and `links` are `traceparent` values. Without a parent, it nests."""
    linked = [trace.get_current_span(_context(link)).get_span_context() for link in links if link]
    with _tracer(current_service.get()).start_as_current_span(
        name,
        _context(parent) if parent else None,
        attributes=attributes,
        links=[trace.Link(context) for context in linked],
        record_exception=False,
        set_status_on_exception=False,
    ) as started:
        yield started


def trace_headers() -> dict[str, str]:
    headers: dict[str, str] = {}
    _propagator.inject(headers)
    return headers


def trace_id() -> str | None:
    context = trace.get_current_span().get_span_context()
    return trace.format_trace_id(context.trace_id) if context.is_valid else None


def is_exporting() -> bool:
    endpoints = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    return any(map(os.environ.get, endpoints)) and os.environ.get("OTEL_TRACES_EXPORTER") != "none"


def _context(traceparent: str) -> Context:
    return _propagator.extract({TRACE_HEADER: traceparent})


@cache
def _tracer(service: str) -> trace.Tracer:
    name = os.environ.get("OTEL_SERVICE_NAME") or f"ari-{service}"
    provider = TracerProvider(resource=Resource.create({SERVICE_NAME: name}))
    if is_exporting():
        # Only now, since it is slow to import.
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider.get_tracer("ari")
