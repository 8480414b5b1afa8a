from datetime import timedelta

import pytest

LOCATE = "/v1/addressLocators?searchLevel=Suburb&suburb=Bondi&state=NSW"
REASON = "X-Domain-Security-Reason"


@pytest.fixture
def ask_token(stranger, sandbox):
    def post(scope="api_agencies_read", secret=sandbox.client_secret, grant="client_credentials"):
        form = {"grant_type": grant, "scope": scope}
        return stranger.post("/v1/connect/token", data=form, auth=(sandbox.client_id, secret))

    return post


def bearer(reply):
    return {"Authorization": f"Bearer {reply.json()['access_token']}"}


@pytest.mark.parametrize("headers", [{}, {"x-api-key": "key_wrong"}, {"Authorization": "Bearer x"}])
async def test_bad_credentials_are_recorded_but_not_charged(stranger, sandbox, headers):
    reply = await stranger.get("/v1/me", headers=headers)
    assert (reply.status_code, reply.json()["detail"]) == (401, "Unable to verify credentials")
    assert REASON in reply.headers
    assert (len(sandbox.requests), sandbox.used()) == (1, 0)


async def test_without_a_set_key_any_key_will_do(stranger, sandbox):
    sandbox.api_key = None
    assert (await stranger.get("/v1/me", headers={"x-api-key": "any"})).json()["authenticated"]
    assert (await stranger.get("/v1/me", headers={"x-api-key": ""})).status_code == 401


async def test_a_token_opens_its_own_scopes_only(stranger, sandbox, ask_token):
    headers = bearer(await ask_token())
    refused = await stranger.get(LOCATE, headers=headers)
    assert (await stranger.get("/v1/agencies", headers=headers)).status_code == 200
    assert refused.status_code == 403
    assert "api_addresslocators_read" in refused.headers[REASON]
    assert (len(sandbox.requests), sandbox.tokens_issued) == (2, 1)


async def test_client_credentials_may_go_in_the_form(stranger, sandbox):
    form = {
        "grant_type": "client_credentials",
        "scope": "api_agencies_read api_listings_read",
        "client_id": sandbox.client_id,
        "client_secret": sandbox.client_secret,
    }
    assert (await stranger.post("/v1/connect/token", data=form)).json()["expires_in"] == 43_200


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        ({"secret": "secret_wrong"}, "invalid_client"),
        ({"grant": "password"}, "unsupported_grant_type"),
        ({"scope": "api_agencies_read api_everything"}, "invalid_scope"),
    ],
)
async def test_a_bad_token_request_names_its_mistake(ask_token, mistake, error):
    reply = await ask_token(**mistake)
    assert (reply.status_code, reply.json()) == (400, {"error": error})


async def test_tokens_die_on_demand_and_with_age(stranger, sandbox, clock, ask_token):
    first = bearer(await ask_token())
    sandbox.expire_tokens()
    second = bearer(await ask_token())
    assert (await stranger.get("/v1/me", headers=first)).status_code == 401
    assert (await stranger.get("/v1/me", headers=second)).status_code == 200
    clock.now += timedelta(hours=12)
    assert "expired" in (await stranger.get("/v1/me", headers=second)).headers[REASON]


async def test_a_missing_package_closes_its_endpoints_and_scopes(api, sandbox, ask_token):
    sandbox.packages.remove("locator")
    reply = await api.get(LOCATE)
    assert (reply.status_code, set(reply.json())) == (403, {"type", "title", "detail"})
    assert REASON not in reply.headers
    assert (await api.get("/v1/agencies")).status_code == 200
    assert (await ask_token("api_addresslocators_read")).json() == {"error": "invalid_scope"}


async def test_the_daily_quota_runs_out_until_midnight_utc(api, sandbox, clock):
    sandbox.spend(499)
    last, refused = await api.get("/v1/me"), await api.get("/v1/me")
    assert (last.status_code, last.headers["X-Quota-PerDay-Remaining"]) == (200, "0")
    assert (refused.status_code, refused.headers["X-Quota-Exceeded"]) == (429, "Day")

    clock.now += timedelta(seconds=int(refused.headers["Retry-After"]) - 1)
    assert (await api.get("/v1/me")).status_code == 429
    clock.now += timedelta(seconds=1)
    assert f"{clock.now:%T}" == "00:00:00"
    assert (await api.get("/v1/me")).headers["X-Quota-PerDay-Remaining"] == "499"


async def test_the_locator_has_its_own_count(api, sandbox):
    sandbox.spend(500)
    assert (await api.get(LOCATE)).headers["X-Quota-PerDay-Remaining"] == "499"


async def test_the_minute_quota_runs_out_until_the_next_minute(api, sandbox, clock):
    sandbox.per_minute = 1
    assert (await api.get("/v1/me")).headers["X-Quota-PerMinute-Remaining"] == "0"
    refused = (await api.get("/v1/me")).headers
    assert (refused["X-Quota-Exceeded"], refused["Retry-After"]) == ("Minute", "45")
    clock.now += timedelta(seconds=45)
    assert (await api.get("/v1/me")).status_code == 200
