"""What an operator should know before they publish a built site."""

import os
from collections.abc import Iterator
from pathlib import Path

from ari_common.text import counted
from ari_exporter.site.building import Built
from ari_exporter.site.release import Release
from ari_exporter.site.rendering import Site

# Cloudflare Pages has the lowest limits of the common hosts.
_FREE_FILES = 20_000
_PAID_FILES = 100_000
_REDIRECTS = 2_000
_KEPT_SHOWN = 3


def warnings(release: Release, built: Built) -> Iterator[str]:
    if release.base_path:
        yield (
            f"The site is under {release.base_path}/, but hosts and crawlers read _redirects and "
            "robots.txt only at the top of a domain. Copy their lines there."
        )
    if built.kept:
        names = ", ".join(built.kept[:_KEPT_SHOWN]) + (", ..." if built.kept[_KEPT_SHOWN:] else "")
        yield f"Kept {counted(len(built.kept), 'file')} of yours in place of the site's: {names}"
    yield from dropped(built)


def dropped(built: Built) -> Iterator[str]:
    for line in built.redirects.dropped:
        yield f"Took a line out of _redirects, since its page is not on the site: {line!a}"


def over_limits(site: Site, out: Path, built: Built) -> Iterator[str]:
    yield from too_many_files(_files_in(out, built))
    if (redirects := built.redirects.rules) > _REDIRECTS:
        rest = (
            "The rest of ARI's have forwarding pages"
            if site.forwarded
            else "There the rest are lost"
        )
        yield (
            f"The site has {redirects:,} redirects, and Cloudflare Pages reads only "
            f"{_REDIRECTS:,}. {rest}."
        )


def too_many_files(files: int) -> Iterator[str]:
    if files > _FREE_FILES:
        remedy = "Use another host" if files > _PAID_FILES else "Use a paid plan or another host"
        yield (
            f"The site has {files:,} files. Cloudflare Pages takes {_FREE_FILES:,}, or "
            f"{_PAID_FILES:,} on a paid plan. {remedy}, or export fewer suburbs."
        )


def _files_in(out: Path, built: Built) -> int:
    """With the operator's own, but not their repository's. A page's folder counts as one."""
    count = 0
    for top, folders, files in os.walk(out):
        within = os.path.relpath(top, out)
        pages = {name for name in folders if f"{within}/{name}/index.html" in built.checksums}
        folders[:] = set(folders) - pages - {".git"}
        count += len(files) + len(pages)
    return count
