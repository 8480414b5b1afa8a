"""Addresses, in the files that hosts read and in the preview."""

import json
from urllib.parse import urlsplit

import httpx2
import pytest
from click.testing import CliRunner
from protego import Protego
from selectolax.lexbor import LexborHTMLParser

from ari.commands.site import site as command
from ari_exporter.site.hosting import too_many_files
from ari_exporter.site.preview import previewing
from tests.export.helpers import files_under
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


def answers(out, base=""):
    """What Netlify and Cloudflare Pages do at each old address, as they document it."""
    lines = (out / "_redirects").read_text().splitlines()
    rules = [line.split() for line in lines if not line.startswith("#")]
    for number, (source, target, status) in enumerate(rules, 1):
        page = (out / source.removeprefix(f"{base}/") / "index.html").exists() and "page"
        netlify = page if page and not status.endswith("!") else f"{status} {target}"
        cloudflare = f"{status} {target}" if status.isdigit() and number <= 2_000 else page
        yield source, netlify, cloudflare


@pytest.mark.parametrize("base", BASES)
def test_an_old_address_answers_301_on_each_host(tmp_path, base):
    export, out = export_at(tmp_path, base), tmp_path / "site"
    old, moved = f"{base}/agents/old/", f"301 {base}/agents/jo/"

    built(export, out)
    assert [*answers(out, base)] == [(old, "page", moved)]
    assert "url=../../agents/jo/" in (out / "agents/old/index.html").read_text()
    result = built(export, out, "--no-forwarding-pages")

    assert [*answers(out, base)] == [(old, moved, moved)]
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


def test_the_limit_of_files_is_warned_of_only_once_it_is_passed():
    assert list(too_many_files(20_000)) == []
    [warning] = too_many_files(20_001)
    assert "20,001 files" in warning
    assert "Use a paid plan" in warning
    assert "Use another host" in next(too_many_files(100_001))


def test_the_operator_s_own_files_count_towards_that_limit(tmp_path, monkeypatch):
    export, out = export_at(tmp_path, ""), tmp_path / "site"
    built(export, out)
    monkeypatch.setattr("ari_exporter.site.hosting._FREE_FILES", len(files_under(out)))
    (out / ".git").mkdir()
    (out / ".git/HEAD").touch()
    assert "Cloudflare" not in built(export, out).stderr

    (out / "CNAME").touch()

    assert "Cloudflare" in built(export, out).stderr


@pytest.mark.parametrize(
    ("count", "flags", "last", "warned"),
    [
        (2_000, [], "301 /agents/jo/", None),
        (2_001, [], "page", "ARI's have forwarding pages"),
        (2_001, ["--no-forwarding-pages"], False, "the rest are lost"),
    ],
)
def test_no_redirect_past_the_limit_is_lost_unasked(tmp_path, count, flags, last, warned):
    moved, out = [(f"/agents/old-{n}", "/agents/jo") for n in range(count)], tmp_path / "site"

    result = built(exports.write(tmp_path / "export", redirects=moved), out, "--json", *flags)

    *others, final = (on_cloudflare for *_, on_cloudflare in answers(out))
    assert (set(others), final) == ({"301 /agents/jo/"}, last)
    warnings = [text for text in json.loads(result.stdout)["warnings"] if "redirects" in text]
    assert [warned in text for text in warnings] == ([True] if warned else [])
