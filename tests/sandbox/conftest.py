from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

import httpx2
import pytest

from ari_sandbox.domain import DomainSandbox, World

OUTSIDE_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"


@dataclass
class Clock:
    now: datetime = datetime(2026, 3, 2, 10, 30, 15, tzinfo=UTC)

    def __call__(self):
        return self.now


@pytest.fixture
def outside_file():
    def find(name):
        if not (OUTSIDE_DATA / name).exists():
            pytest.skip(f"{name} is not distributed with the project")
        return OUTSIDE_DATA / name

    return find


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def world():
    return World(shared_agencies=2, today=date(2026, 3, 2))


@pytest.fixture
def bondi(world):
    return world.suburb("Bondi", "NSW", "2026")


@pytest.fixture
def agency(bondi):
    return bondi.agencies[0]


@pytest.fixture
async def sandbox(world, clock):
    sandbox = DomainSandbox(world, clock=clock)
    async with sandbox.serving():
        yield sandbox


@pytest.fixture
async def stranger(sandbox):
    """A client with no credentials."""
    async with httpx2.AsyncClient(base_url=sandbox.url, trust_env=False) as client:
        yield client


@pytest.fixture
def api(sandbox, stranger):
    stranger.headers["x-api-key"] = sandbox.api_key
    return stranger


@pytest.fixture
def search(api):
    def post(listing_type, suburb="Bondi", **criteria):
        location = {"state": "NSW", "suburb": suburb, "postCode": "2026"}
        body = {"listingType": listing_type, "locations": [location], "pageSize": 200}
        return api.post("/v1/listings/residential/_search", json=body | criteria)

    return post
