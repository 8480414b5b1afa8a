"""`ari site`. It reads the exported files, and needs no server."""

import asyncio
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from ari import output, progress, unfinished
from ari.commands import configured, json_option
from ari.reports.status import contents
from ari_common.memos import Memos
from ari_common.runtime.settings import Settings
from ari_exporter import releases
from ari_exporter.making import Maker
from ari_exporter.site import assets, hosting
from ari_exporter.site.building import Built, build
from ari_exporter.site.keeping import MARK, Sites
from ari_exporter.site.preview import previewing
from ari_exporter.site.release import release_in
from ari_exporter.site.rendering import Options, Site
from ari_exporter.threads import Caller, in_thread

_folder = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--out", type=_folder, help="The folder, if not ARI_SITE_DIR or `site` in ARI_HOME.")
@click.option("--serve", is_flag=True, help="Preview it on this machine, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--from", "export", type=_folder, help="The export, if not in ARI_EXPORT_DIR.")
@click.option("--title", help="The site's name, if not Agent Directory or Building Permits.")
@click.option(
    "--no-forwarding-pages",
    is_flag=True,
    help="Leave old addresses to `_redirects`, for a host that reads it.",
)
@click.option("--forget", type=_folder, help="Have no export update this folder again.")
@json_option
def site(
    out: Path | None,
    serve: bool,
    port: int,
    export: Path | None,
    title: str | None,
    no_forwarding_pages: bool,
    forget: Path | None,
    as_json: bool,
) -> None:
    """Build a static site, which every export then keeps current, or preview it."""
    settings = configured()
    if forget:
        asyncio.run(_forget((export or settings.exports).resolve(), forget, settings))
        message = f"No export will update {forget}."
        output.show({"forgotten": forget.absolute()}, as_json, lambda _: output.say(message))
        return
    if not (out or serve):
        out = settings.site_folder or settings.home / "site"
    if export is None:
        export = settings.exports
        unfinished.require_exported(settings)
    if out:
        options = Options(title, forwarding_pages=not no_forwarding_pages)
        _report(*asyncio.run(_build(export, out, options, settings)), out, serve, as_json)
    if serve:
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(export, title or settings.site.title, port, as_json))


async def _build(
    export: Path, out: Path, options: Options, settings: Settings
) -> tuple[Site, Built, list[str]]:
    """With any warning that no export will keep it current."""
    private, title = release_in(export).parent, options.title or settings.site.title
    with progress.publishing() as watcher:
        maker = Maker(Memos(), watcher, Caller().stop_if_cancelled)
        if private.name == releases.PRIVATE and os.access(private, os.W_OK):
            root = private.parent
            async with releases.locked(root):
                sites = Sites(root, settings, replace(maker, memos=Memos(root / releases.MEMOS)))
                return *await in_thread(sites.adopt, out, options), []
        site = Site(export, title, forwarding_pages=options.forwarding_pages)
        built = await in_thread(build, site, out, maker)
    (out / MARK).unlink(missing_ok=True)
    why = f"{export} is a copy or is read-only"
    return site, built, [f"No export will update this site, not even for an erasure, as {why}."]


async def _forget(root: Path, folder: Path, settings: Settings) -> None:
    async with releases.locked(root):
        Sites(root, settings, Maker()).forget(folder)


def _report(
    site: Site, built: Built, warnings: list[str], out: Path, will_serve: bool, as_json: bool
) -> None:
    message = f"Built a site of {contents(site.release)} in {out}"
    message += "" if warnings else ". Every export will keep it current."
    message += "" if will_serve else "\nSee it with: ari site --serve"
    warnings += [*hosting.warnings(site.release, built), *assets.warnings()]
    warnings += hosting.over_limits(site, out, built)
    report = {"out": out.absolute(), "counts": site.manifest.counts, "warnings": warnings}
    output.show(report, as_json, lambda _: output.say(message))
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


async def _serve(export: Path, title: str | None, port: int, as_json: bool) -> None:
    async with previewing(export, title, port) as url:
        message = f"The site is at {url} (Ctrl-C stops it)."
        output.show({"url": url}, as_json, lambda _: output.say(message))
        await asyncio.Event().wait()
