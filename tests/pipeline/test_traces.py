import pytest
from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@pytest.fixture
async def received(rig):
    """The bodies that an OTLP receiver is sent."""
    bodies = []

    async def receive(request):
        bodies.append(await request.read())
        return web.Response()

    app = web.Application()
    app.router.add_post("/v1/traces", receive)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    rig.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{runner.addresses[0][1]}"
    yield bodies
    await runner.cleanup()


async def test_one_trace_follows_work_through_three_services(rig, received):
    sandbox = await rig.start_sandbox(agencies=1)
    await rig.publish("ari.commands.override", '{"suburb": "Bondi"}')

    finished = await rig.cli("run", log_level="info")

    spans = {
        span.span_id: (service.value.string_value, span)
        for body in received
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans
        for service in resource.resource.attributes
        if service.key == "service.name"
        for scope in resource.scope_spans
        for span in scope.spans
    }
    [root] = (span for _, span in spans.values() if span.name == "request agency")
    parents = {
        (service, span.name): spans[span.parent_span_id][1].name
        for service, span in spans.values()
        if span.trace_id == root.trace_id and span is not root
    }
    assert parents == {
        ("ari-quota", "TokenIssued"): "request agency",
        ("ari-processor", "work agency"): "TokenIssued",
        ("ari-processor", "GET /v1/agencies/{id}"): "work agency",
        ("ari-loader", "project"): "work agency",
    }
    assert [spans[link.span_id][1].name for link in root.links] == [
        "work search",
        "discovery commands",
    ]
    assert root.trace_id.hex() in finished.err
    private = [sandbox.api_key, rig.agencies()[0].name, *(a.name for a in rig.agencies()[0].agents)]
    assert not any(text.encode() in body for text in private for body in received)
