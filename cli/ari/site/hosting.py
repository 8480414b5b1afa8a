"""What an operator should know before they publish a built site."""

from collections.abc import Iterator

from ari.site.building import Built
from ari.site.release import Release
from ari_common.text import counted

# Cloudflare Pages has the lowest limits of the common hosts.
_FREE_FILES = 20_000
_PAID_FILES = 100_000
_REDIRECTS = 2_000
_KEPT_SHOWN = 3


def warnings(release: Release, built: Built) -> Iterator[str]:
    yield from over_limits(len(built.sizes) + len(built.kept), len(release.redirects))
    if release.base_path:
        yield (
            f"The site is under {release.base_path}/, but hosts and crawlers read _redirects and "
            "robots.txt only at the top of a domain. Copy their lines there."
        )
    if built.kept:
        names = ", ".join(built.kept[:_KEPT_SHOWN]) + (", ..." if built.kept[_KEPT_SHOWN:] else "")
        yield f"Kept {counted(len(built.kept), 'file')} of yours in place of the site's: {names}"


def over_limits(files: int, redirects: int) -> Iterator[str]:
    if files > _FREE_FILES:
        remedy = "Use another host" if files > _PAID_FILES else "Use a paid plan or another host"
        yield (
            f"The site has {files:,} files. Cloudflare Pages takes {_FREE_FILES:,}, or "
            f"{_PAID_FILES:,} on a paid plan. {remedy}, or export fewer suburbs."
        )
    if redirects > _REDIRECTS:
        yield (
            f"The site has {redirects:,} redirects, and Cloudflare Pages reads only "
            f"{_REDIRECTS:,}. There the rest need the forwarding pages."
        )
