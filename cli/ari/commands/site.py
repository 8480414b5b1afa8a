"""`ari site`. It reads the exported files, and needs no server."""

import asyncio
from contextlib import suppress
from pathlib import Path

import click

from ari import output, unfinished
from ari.commands import configured, json_option
from ari.reports.status import contents
from ari.site import assets, hosting
from ari.site.building import build
from ari.site.preview import previewing
from ari.site.rendering import Site
from ari_common.runtime.settings.loading import load_settings

_folder = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option("--out", type=_folder, help="Write it to this folder, not to `site` in ARI_HOME.")
@click.option("--serve", is_flag=True, help="Preview it on this machine, until Ctrl-C.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--from", "export", type=_folder, help="The export, if not in ARI_EXPORT_DIR.")
@click.option("--title", help="The site's name, if not Agent Directory or Building Permits.")
@click.option(
    "--no-forwarding-pages",
    is_flag=True,
    help="Leave old addresses to `_redirects`, for a host that reads it.",
)
@json_option
def site(
    out: Path | None,
    serve: bool,
    port: int,
    export: Path | None,
    title: str | None,
    no_forwarding_pages: bool,
    as_json: bool,
) -> None:
    """Build a static directory site from the exported JSON, or preview it."""
    if not (out or serve):
        out = configured().home / "site"
    if export is None:
        export = configured().exports
        unfinished.require_exported(load_settings())
    if out:
        _build(Site(export, title, forwarding_pages=not no_forwarding_pages), out, serve, as_json)
    if serve:
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(export, title, port, as_json))


def _build(site: Site, out: Path, will_serve: bool, as_json: bool) -> None:
    built = build(site, out)
    warnings = [*hosting.warnings(site.release, built), *assets.warnings()]
    warnings += hosting.over_limits(site, out, built)
    message = f"Built a site of {contents(site.release)} in {out}"
    message += "" if will_serve else "\nSee it with: ari site --serve"
    report = {"out": out.absolute(), "counts": site.manifest.counts, "warnings": warnings}
    output.show(report, as_json, lambda _: output.say(message))
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


async def _serve(export: Path, title: str | None, port: int, as_json: bool) -> None:
    async with previewing(export, title, port) as url:
        message = f"The site is at {url} (Ctrl-C stops it)."
        output.show({"url": url}, as_json, lambda _: output.say(message))
        await asyncio.Event().wait()
