"""Addresses, in the files that hosts read and in the preview."""

import json
from urllib.parse import urlsplit

import httpx2
import pytest
from click.testing import CliRunner
from protego import Protego
from selectolax.lexbor import LexborHTMLParser

from ari.commands.site import site as command
from ari.site.hosting import over_limits
from ari.site.preview import previewing
from tests.site import exports

HOST = "https://agents.example"
BASES = ["", "/find", "/a/b", "/agents", "/caf%C3%A9"]


def export_at(folder, base):
    agency, moved = exports.agency(), [("/agents/old", "/agents/jo")]
    pages = [agency, exports.agent("Jo", agency)]
    return exports.write(folder / "export", pages, base_url=HOST + base, redirects=moved)


def built(export, out, *flags):
    result = CliRunner().invoke(command, ["--from", str(export), "--out", str(out), *flags])
    assert result.exit_code == 0, result.output
    return result


def on_netlify(rules, has_file):
    """As documented: a file shadows a rule that is not forced."""
    return next(rule for rule in rules if rule[2].endswith("!") or not has_file)


def on_cloudflare(rules, has_file):
    """As documented: a forced rule is invalid, and any other wins."""
    return next(rule for rule in rules if rule[2].isdigit())


@pytest.mark.parametrize("base", BASES)
def test_an_old_address_answers_301_on_each_host_with_or_without_its_page(tmp_path, base):
    export, out = export_at(tmp_path, base), tmp_path / "site"
    for flags in ([], ["--no-forwarding-pages"]):
        result = built(export, out, *flags)

        rules = [line.split() for line in (out / "_redirects").read_text().splitlines()]
        has_file = (out / "agents/old/index.html").exists()
        assert has_file == (not flags)
        for host in (on_netlify, on_cloudflare):
            source, target, status = host(rules, has_file)
            assert (source, target) == (f"{base}/agents/old/", f"{base}/agents/jo/")
            assert status.startswith("301")
    assert [status for *_, status in rules] == ["301"]
    robots = (out / "robots.txt").read_text()
    assert f"Allow: {base}/\n" in robots
    assert list(Protego.parse(robots).sitemaps) == [f"{HOST}{base}/sitemap.xml"]
    assert ("top of a domain" in result.stderr) == bool(base)


@pytest.mark.parametrize("base", BASES)
async def test_the_preview_serves_the_site_under_its_base_path(tmp_path, base):
    async with (
        previewing(export_at(tmp_path, base), "Agents", 0) as url,
        httpx2.AsyncClient(trust_env=False, verify=False) as http,
    ):
        assert urlsplit(url).path == f"{base}/"
        for address, status, target in [
            (f"{base}/agents/old/", 301, f"{base}/agents/jo/"),
            (f"{base}/agents/old", 301, f"{base}/agents/jo/"),
            (f"{base}/search?q=a%26b", 302, f"{base}/search/?q=a%26b"),
            *([("/", 302, f"{base}/"), (base, 302, f"{base}/")] if base else []),
        ]:
            reply = await http.get(httpx2.URL(url).join(address))
            assert (reply.status_code, reply.headers["location"]) == (status, target)
        for address in ("", "agents/jo/", "search/", "no/such/page/"):
            reply = await http.get(url + address)
            assert reply.status_code == (404 if "such" in address else 200)
            for node in LexborHTMLParser(reply.text).css("[src], [action], a.brand"):
                link = next(filter(None, map(node.attributes.get, ("src", "action", "href"))))
                assert (await http.get(reply.url.join(link))).status_code == 200


def test_limits_are_warned_of_only_once_they_are_passed():
    assert list(over_limits(files=20_000, redirects=2_000)) == []
    files, redirects = over_limits(files=20_001, redirects=2_001)
    assert "20,001 files" in files
    assert "Use a paid plan" in files
    assert "2,001 redirects" in redirects
    assert "Use another host" in next(over_limits(files=100_001, redirects=0))


def test_warnings_are_in_the_json_report(tmp_path):
    moved = [(f"/agents/old-{n}", "/agents/jo") for n in range(2_001)]
    export = exports.write(tmp_path / "export", redirects=moved)

    result = built(export, tmp_path / "site", "--json", "--no-forwarding-pages")

    [warning] = json.loads(result.stdout)["warnings"]
    assert "2,001 redirects" in warning
