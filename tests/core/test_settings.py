import pytest

from ari_common.errors import AriError
from ari_common.runtime.settings.loading import load_settings, misspelt_variables


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_variables_win_over_the_file(folder):
    text = (
        'depth = "full"\r\ndomain_daily_limit = 9\r\n[weights]\r\nagent = 2\r\n[brands]\r\nAcme = 7'
    )
    (folder / "ari.toml").write_text(text, encoding="utf-8-sig")

    settings = load_settings({"ARI_DEPTH": "roster", "ARI_EXPORT_DIR": "out"})

    assert (settings.depth, settings.domain_daily_limit) == ("roster", 9)
    assert (settings.weights.agent, settings.weights.roster) == (2, 1)
    assert settings.brands == {"Acme": 7}
    assert settings.exports == folder / "out"


@pytest.mark.parametrize(
    "variables",
    [
        {"ARI_DEPTH": "deep"},
        {"ARI_EXPORT_BASE_URL": "https://a.example/\udce9"},
        {"ARI_DOMAIN_DAILY_LIMIT": "-1"},
        {"ARI_DOMAIN_RESET": "10am"},
        {"ARI_WEIGHTS": "{"},
    ],
)
def test_a_bad_value_names_its_variable(folder, variables):
    with pytest.raises(AriError, match=next(iter(variables))):
        load_settings(variables | {"ARI_HOME": str(folder)})


def test_a_misspelt_name_gets_the_right_one(folder):
    (folder / "ari.toml").write_text("domain_dayly_limit = 9")

    with pytest.raises(AriError, match="domain_daily_limit"):
        load_settings({})
    environ = {"ARI_DOMAIN_APIKEY": "", "ARI_NATS_SERVICE_PORT": ""}
    assert misspelt_variables(environ) == {"ARI_DOMAIN_APIKEY": "ARI_DOMAIN_API_KEY"}


def test_secrets_are_never_shown(folder):
    secrets = {"ARI_DOMAIN_API_KEY": "hush", "ARI_DATABASE_URL": "postgres://u:hush@db/ari"}
    settings = load_settings(secrets | {"ARI_HOME": "h", "ARI_DOMAIN_API_URL": "http://u:hush@api"})

    assert "hush" not in str(settings.without_secrets())
    assert settings.without_secrets()["domain_api_key"] == "[redacted]"


def test_redaction_changes_only_the_values_that_hold_a_secret(folder):
    environ = {"ARI_HOME": "h", "ARI_DOMAIN_AUTH_URL": "https://auth.example", "ARI_NATS_USER": "a"}
    environ |= {"ARI_SOURCE_ORDER": "me@work", "ARI_DOMAIN_DAILY_LIMIT": "987654321"}
    environ |= {"ARI_NATS_PASSWORD": "987654321", "ARI_DOMAIN_CLIENT_SECRET": "domain_reserve"}
    environ |= {"ARI_DOMAIN_API_KEY": 'an "odd" key', "ARI_HEALTH_HOST": 'an "odd" key.example'}

    shown = load_settings(environ).without_secrets()

    assert shown["domain_auth_url"] == "https://auth.example"
    assert (shown["domain_daily_limit"], shown["domain_reserve"]) == (987654321, 10)
    assert (shown["source_order"], shown["health_host"]) == (["me@work"], "[redacted].example")
