"""Writes the site to a folder. Only what has changed, in the export or there, is made again."""

import uuid
from collections.abc import Container, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ari_common.inventory import Inventory
from ari_common.model.facts import fingerprint
from ari_common.nesting import KEY
from ari_exporter.making import Maker, Recipe, Task, in_batches
from ari_exporter.site import assets, inventory, redirects
from ari_exporter.site.drafting import Drafting, rendered, stamp_of
from ari_exporter.site.redirects import Merged
from ari_exporter.site.rendering import Site

# For any bytes of the operator's that are not UTF-8.
_AS_THEY_ARE = "surrogateescape"
_AT_A_TIME = 200
# A memo has no path, so one for a folder that has gone names nobody.
_MADE = {"sha256": pl.String, "md5": pl.String, "stamp": pl.String, "draft": pl.String}


class Built(NamedTuple):
    """`kept` are the operator's files at paths where the site has one. ARI's have `checksums`."""

    kept: list[str]
    redirects: Merged
    checksums: dict[str, str]


def build(site: Site, out: Path, maker: Maker | None = None) -> Built:
    """Rewrites what has changed, removes pages that have gone, and leaves other files alone."""
    sources, kept, checksums = site.sources(), [], {}
    with inventory.opened(out) as files:
        # First, so that no failure keeps an erased person's page.
        for path in (removed := files.digests.keys() - sources.keys()):
            files.remove(path)
        merged = _redirects(site, out, removed, sources)
        text = "".join(f"{line}\n" for line in merged.lines).encode("utf-8", _AS_THEY_ARE)
        sources[redirects.NAME] = fingerprint(text)
        made = _made(site, sources, text, files, maker or Maker())
        for path, sha256, md5, is_there, draft in made.iter_rows():
            if is_there:
                files.confirm(path, sha256)
            elif not files.offer(path, draft, sha256):
                kept.append(path)
                continue
            checksums[path] = md5
    return Built(sorted(kept), merged, checksums)


def _made(
    site: Site, sources: dict[str, str], rules: bytes, files: Inventory, maker: Maker
) -> pl.DataFrame:
    """A memo holds for a file for as long as nothing else has touched it."""
    out = str(files.folder)
    stamps = [stamp_of(f"{out}/{path}", path) for path in sources]
    wanted = pl.DataFrame({KEY: list(sources), "source": list(sources.values()), "found": stamps})
    wanted = wanted.select(KEY, "found", fingerprint=wanted.select(KEY, "source").hash_rows())
    # A new name for each build, since a process of one that was killed may still be writing.
    drafts = f"{files.scratch}/{uuid.uuid4().hex[:8]}"
    drafting = Drafting(site.release.folder, site.options, out, drafts, {redirects.NAME: rules})

    def tasks(paths: pl.Series) -> Iterator[Task]:
        return (partial(drafting.draft, some) for some in in_batches(paths, _AT_A_TIME))

    def untouched(memo: pl.DataFrame) -> pl.DataFrame:
        return memo.filter(pl.col("stamp").is_in(wanted["found"].implode()))

    name = f"site.{fingerprint(str(files.folder.resolve()))}"
    recipe = Recipe(name, _MADE, tasks, _AT_A_TIME, (site.shared, assets.warnings()), untouched)
    made = maker.make(recipe, wanted)
    return made.select(KEY, "sha256", "md5", pl.col("stamp") == pl.col("found"), "draft")


def _redirects(site: Site, out: Path, removed: set[str], paths: Container[str]) -> Merged:
    file = out / redirects.NAME
    old = file.read_text("utf-8-sig", _AS_THEY_ARE) if file.is_file() else ""
    rules = rendered(site, redirects.NAME).decode().splitlines()
    return redirects.merged([*map(str.rstrip, old.splitlines())], rules, removed, paths)
