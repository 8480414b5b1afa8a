"""A build changes and removes only what ARI wrote."""

import errno
from pathlib import Path

import pytest

from ari_common.errors import AriError
from ari_exporter.site import hosting, inventory
from ari_exporter.site.building import build
from ari_exporter.site.redirects import BEGIN, END
from ari_exporter.site.rendering import Site
from tests.export.helpers import files_under
from tests.site import exports

AGENCY = exports.agency()
JO, SAM = exports.agent("Jo", AGENCY), exports.agent("Sam", AGENCY)
OWN = (
    *("CNAME", "about/index.html", "sitemap-blog.xml", ".well-known/security.txt"),
    *("agents/join-us/index.html", "suburbs/guide/map.png", "states/index.html"),
    "agents/jo/brochure.pdf",
)


def site_of(folder, *agents, **more):
    return Site(exports.write(folder, [AGENCY, *agents], **more), "Agents")


def put(out, *paths):
    for path in paths:
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        (out / path).write_text("<h1>Mine</h1>")
    return dict.fromkeys(paths, b"<h1>Mine</h1>")


@pytest.mark.parametrize("version", ["now", "0.2.0", "0.1.0"])
def test_own_files_stay_wherever_they_are_and_pages_that_have_gone_go(tmp_path, version):
    out, moved = tmp_path / "site", [("/agents/old", "/agents/jo")]
    build(site_of(tmp_path / "1", JO, SAM, redirects=moved, base_url="https://a.example"), out)
    if version == "0.2.0":
        lines = (out / inventory.NAME).read_text().splitlines()
        (out / inventory.NAME).write_text("".join(f"{line.split()[1]}\n" for line in lines))
    if version == "0.1.0":
        (out / inventory.NAME).write_text("")
        for newer in (*out.glob("search?*.js"), *out.glob("ufuzzy*"), out / "photos.js"):
            newer.unlink()
        (out / "search/index.html").unlink()
    own, later = put(out, *OWN), site_of(tmp_path / "2")

    build(later, out)
    build(later, out)

    build(later, tmp_path / "fresh")
    assert files_under(out) == files_under(tmp_path / "fresh") | own
    assert not (out / "agents/sam").exists()


def test_an_own_page_at_an_address_that_the_site_gains_stays_and_is_reported(tmp_path):
    out = tmp_path / "site"
    build(site_of(tmp_path / "1"), out)
    own, later = put(out, "agents/jo/index.html"), site_of(tmp_path / "2", JO)

    [warning] = hosting.warnings(later.release, build(later, out))
    build(site_of(tmp_path / "1"), out)

    assert "agents/jo/index.html" in warning
    assert own.items() <= files_under(out).items()


def test_a_file_that_the_operator_has_taken_over_stays_and_is_reported(tmp_path):
    out = tmp_path / "site"
    build(site_of(tmp_path / "1"), out)
    own = put(out, "index.html", "robots.txt")

    for _ in range(2):
        assert build(site_of(tmp_path / "2", JO), out).kept == [*own]

    assert own.items() <= files_under(out).items()


def test_an_edit_to_a_page_cannot_keep_someone_on_the_site(tmp_path):
    out = tmp_path / "site"
    build(site_of(tmp_path / "1", JO, SAM), out)
    edited = put(out, "agents/jo/index.html", "agents/sam/index.html", "search.json")

    assert build(site_of(tmp_path / "2", SAM), out).kept == []

    assert not edited.items() & files_under(out).items()
    assert not (out / "agents/jo").exists()


def test_own_redirects_stay_in_place_while_those_of_a_page_that_has_gone_go(tmp_path):
    out, file = tmp_path / "site", tmp_path / "site/_redirects"
    first = "/agents/sam-lee/ /agents/sam/ 301\n"
    last = "# Café\n/agents/team/ /agents/join-us/ 301\n/s /agents/agents/sam/ 301\n"
    stale = ["/j /agents/agents/jo/ 301", "/o https://a.example/agents/old 302", "/agents/jo/ /x"]
    build(site_of(tmp_path / "1", JO, SAM, redirects=[("/agents/old", "/agents/jo")]), out)
    block = file.read_text().replace("301", "302\n/jobs /careers/ 301")
    edited = first + block + last + "\n".join(stale)
    file.write_text(edited, "utf-8-sig", newline="\r\n")
    later = site_of(tmp_path / "2", SAM, redirects=[("/agents/was", "/agents/sam")])

    assert [build(later, out).redirects.dropped for _ in range(2)] == [stale, []]

    ours = f"{BEGIN}\n/agents/was/ /agents/sam/ 301\n{END}\n"
    assert file.read_text() == f"{first}{ours}/jobs /careers/ 301\n{last}"


def test_redirects_with_no_marks_lose_only_what_is_like_a_stale_rule_and_say_so(tmp_path):
    out, rule, stale = (
        tmp_path / "site",
        "/agents/was/ /agents/sam/ 301",
        "/agents/x/ /agents/y/ 301",
    )
    site = site_of(tmp_path / "1", SAM, redirects=[("/agents/was", "/agents/sam")])
    build(site, out)
    (out / "_redirects").write_text(f"{rule}!\n{rule}\n{stale}\n/jobs /careers/ 301\n")

    [warning] = hosting.warnings(site.release, build(site, out))

    assert stale in warning
    assert (out / "_redirects").read_text() == f"{BEGIN}\n{rule}\n{END}\n/jobs /careers/ 301\n"


def test_a_folder_that_holds_another_site_is_refused(tmp_path):
    own = put(tmp_path / "site", "index.html")

    with pytest.raises(AriError, match="did not write"):
        build(site_of(tmp_path / "1"), tmp_path / "site")

    assert files_under(tmp_path / "site") == own


def test_a_build_that_fails_still_removes_pages_that_have_gone(tmp_path):
    out, broken = tmp_path / "site", site_of(tmp_path / "2", SAM)
    build(site_of(tmp_path / "1", JO), out)
    (tmp_path / "2/agents/sam.json").unlink()

    with pytest.raises(AriError, match="has no such page"):
        build(broken, out)

    assert not (out / "agents/jo").exists()


def test_a_damaged_list_removes_nothing_outside_the_folder(tmp_path):
    put(tmp_path, "outside", f"site/{inventory.NAME}")
    (tmp_path / "site" / inventory.NAME).write_text(f"../outside\n{tmp_path}/outside\n")

    build(site_of(tmp_path / "1"), tmp_path / "site")

    assert (tmp_path / "outside").exists()


def test_a_write_that_fails_leaves_every_page_as_it_was(tmp_path, monkeypatch):
    def write_part(path, data):
        path.write_text("<!doc")
        raise OSError(errno.ENOSPC, "No space")

    build(site_of(tmp_path / "1", JO), out := tmp_path / "site")
    before, later = files_under(out), site_of(tmp_path / "2", JO, SAM)
    monkeypatch.setattr(Path, "write_bytes", write_part)

    with pytest.raises(AriError, match="Cannot write in"):
        build(later, out)
    assert files_under(out) == before
