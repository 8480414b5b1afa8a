"""Replies against Domain's OpenAPI document, and against what has been seen of the real API."""

import json

import pytest
from jsonschema import Draft202012Validator

LEVELS = ["basic", "detailed", "full"]


@pytest.fixture
def spec(outside_file):
    return json.loads(outside_file("domain/openapi-trimmed.json").read_text(encoding="utf-8"))


def as_json_schema(node, level):
    """OpenAPI's dialect as JSON Schema, cut down to the fields that an access level may see."""
    if isinstance(node, list):
        return [as_json_schema(item, level) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: as_json_schema(value, level) for key, value in node.items()}
    if "properties" in schema:
        schema["properties"] = visible(schema, level)
        schema["required"] = [
            key for key in node.get("required", []) if key in schema["properties"]
        ]
        schema["additionalProperties"] = False
    return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") else schema


def visible(schema, level):
    names = schema.get("x-data-access-level-info", {}).get(level.title(), ["*"])
    allowed = {name.lower() for name in names}
    return {
        key: value for key, value in schema["properties"].items() if allowed & {"*", key.lower()}
    }


def violations(spec, level, path, reply):
    responses = spec["paths"][path][reply.request.method.lower()]["responses"]
    schema = responses["200"]["content"]["application/json"]["schema"]
    components = {"schemas": as_json_schema(spec["components"]["schemas"], level)}
    validator = Draft202012Validator(schema | {"components": components})
    assert reply.status_code == 200
    assert reply.json()
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(reply.json())]


@pytest.mark.parametrize("level", LEVELS)
async def test_get_replies_follow_the_spec_at_each_access_level(api, sandbox, spec, agency, level):
    sandbox.access_level = level
    listings = f"/v1/agencies/{agency.id}/listings?listingStatusFilter=liveAndArchived&pageSize=30"
    for path, url in {
        "/v1/me": "/v1/me",
        "/v1/agencies": f"/v1/agencies?q=suburbId:{agency.place.id}",
        "/v1/agencies/{id}": f"/v1/agencies/{agency.id}",
        "/v1/agencies/{id}/listings": listings,
        "/v1/agents/{id}": f"/v1/agents/{agency.agents[0].id}",
    }.items():
        assert violations(spec, level, path, await api.get(url)) == [], path


@pytest.mark.parametrize("listing_type", ["Sale", "Sold", "Rent"])
async def test_search_results_follow_the_spec(search, spec, agency, listing_type):
    agency.listings[1].project = "Sample Residences"
    reply = await search(listing_type)
    assert violations(spec, "detailed", "/v1/listings/residential/_search", reply) == []


async def test_the_locator_has_the_documented_shape(api, outside_file):
    [example] = json.loads(outside_file("domain/docs_address_locators.json").read_bytes())
    url = "/v1/addressLocators?searchLevel=Suburb&suburb=Pyrmont&state=NSW&postcode=2009"
    [location] = (await api.get(url)).json()
    assert location.keys() == example.keys()
    assert location["addressComponents"] == example["addressComponents"][-3:]
    assert [one["level"] for one in location["ids"]] == [
        one["level"] for one in example["ids"][-2:]
    ]


async def test_the_refusal_without_a_package_is_the_recorded_one(api, sandbox, outside_file):
    recorded = json.loads(outside_file("domain/error_403_no_package_2026.json").read_bytes())
    sandbox.packages.clear()
    assert (await api.get("/v1/agencies")).json() == recorded


async def test_the_check_notices_a_field_from_a_higher_level(api, spec, agency):
    reply = await api.get(f"/v1/agents/{agency.agents[0].id}")
    [violation] = violations(spec, "basic", "/v1/agents/{id}", reply)
    assert "'email'" in violation
