"""`ari content` and `ari traffic import`."""

import shutil
from os.path import lexists
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from ari import output
from ari.commands import asynchronous, id_type, json_option, tables
from ari.commands.orders import give, reason_option
from ari_common.model.commands.content import Approve, Pin, Regenerate, Reject, Unpin
from ari_common.model.facts import SECTION_OF, Facts, facts_of, fallback_facts
from ari_common.model.format import AgentPage, Claim, Content
from ari_common.pages.review import HeldText, held_texts, marked
from ari_common.pages.templating import BUILT_IN
from ari_common.pages.texts import PageTexts
from ari_common.runtime.settings.imports import Watch
from ari_common.text import counted
from ari_enricher.judging import REJECTIONS
from ari_enricher.orders import published
from ari_enricher.report import TIERS, Report, report

kind_argument = click.argument("kind", type=click.Choice(list(SECTION_OF)))
id_argument = click.argument("id")
digest_option = click.option("--digest", help="Only if the held text still has this digest.")


class Preview(Struct):
    content: Content
    research: list[Claim]
    fallback: str
    facts: Facts
    system_prompt: str
    prompt: str


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
@asynchronous
async def content(invocation: click.Context, /, as_json: bool) -> None:
    """Report pages by tier, rejections by cause, and what the model has cost."""
    if invocation.invoked_subcommand is None:
        async with tables() as (context, connection):
            found = await report(connection, context.settings, context.clock())
        output.show(found, as_json, _describe)


def _describe(found: Report) -> None:
    rows = ([name.title(), *tiers.values()] for name, tiers in found.tiers.items())
    output.table(["Pages", *map(str.title, TIERS)], rows)
    output.say(f"\nModel     {found.model or 'none: set ARI_MODEL_API_KEY to upgrade pages'}")
    if found.paused:
        output.say(f"Paused    {found.paused}", "yellow")
    output.say(f"Text      {_counts(found.upgrades)}")
    output.say(f"Research  {_counts(found.research) if found.research else 'off'}")
    spend = found.spend
    output.say(
        f"Spend     ${spend.today:,.2f} of ${spend.daily_cap:,.2f} today, ${spend.total:,.2f} in "
        f"all: {counted(spend.replies, 'reply', 'replies')}, {spend.input_tokens:,} tokens in "
        f"and {spend.output_tokens:,} out"
    )
    if found.rejections:
        output.say()
        causes = ([cause, n, REJECTIONS.get(cause)] for cause, n in found.rejections.items())
        output.table(["Rejected", "Replies", "Because"], causes)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{n:,} {name.replace('_', ' ')}" for name, n in counts.items() if n) or "none"


@content.command()
@kind_argument
@id_argument
@json_option
@asynchronous
async def preview(kind: str, id: str, as_json: bool) -> None:
    """Show a page's text, its fallback, and the prompt that a model would get. Makes no call."""
    async with tables() as (context, connection):
        texts = PageTexts(context.settings)
        page = await published(texts, connection, kind, id)
    facts, templates = facts_of(page), texts.templates
    if isinstance(page, AgentPage) and context.settings.model.research:
        # Only so that a mistake in it is named.
        templates.prompt("research", {"name": page.name, "agency": page.agency.name})
    found = Preview(
        content=page.content,
        research=getattr(page, "research", []),
        fallback=templates.fallback(kind, facts | fallback_facts(page)),
        facts=facts,
        system_prompt=templates.prompt("system", facts),
        prompt=templates.prompt(kind, facts),
    )
    output.show(found, as_json, _describe_preview)


def _describe_preview(found: Preview) -> None:
    now = found.content
    parts = {
        f"Published ({', '.join(filter(None, (now.tier, now.model)))})": now.text,
        "Research": "\n".join(f"{c.field}: {c.value} ({c.source_url})" for c in found.research),
        "Fallback": "" if found.fallback == now.text else found.fallback,
        "Prompt": f"{found.system_prompt}\n\n{found.prompt}",
    }
    for heading, words in parts.items():
        if words:
            output.say(heading, "bold")
            output.say(words + "\n")


@content.command()
@kind_argument
@id_argument
@reason_option
@json_option
@asynchronous
async def regenerate(kind: str, id: str, reason: str | None, as_json: bool) -> None:
    """Have a page's text written again, before any other. It keeps its text until then."""
    await give(Regenerate, as_json, **_target(kind, id), reason=reason)


@content.command()
@kind_argument
@id_argument
@click.option("--text", help="Your own words.  [default: what the page says now]")
@reason_option
@json_option
@asynchronous
async def pin(kind: str, id: str, text: str | None, reason: str | None, as_json: bool) -> None:
    """Keep a page's text as it is, or set it, from the next export until it is unpinned."""
    await give(Pin, as_json, **_target(kind, id), text=text, reason=reason)


@content.command()
@kind_argument
@id_argument
@reason_option
@json_option
@asynchronous
async def unpin(kind: str, id: str, reason: str | None, as_json: bool) -> None:
    """Let a page's text follow its facts again."""
    await give(Unpin, as_json, **_target(kind, id), reason=reason)


@content.command()
@click.option(
    "--limit", type=click.IntRange(1), default=50, show_default=True, help="Texts to show."
)
@json_option
@asynchronous
async def review(limit: int, as_json: bool) -> None:
    """Show held text, with the words that the facts do not support in [brackets]."""
    async with tables() as (context, connection):
        found = await held_texts(connection, context.settings, limit + 1)
    output.show(found[:limit], as_json, _describe_held)
    if len(found) > limit:
        click.echo("More text is held. Raise --limit to see it.", err=True)


def _describe_held(found: list[HeldText]) -> None:
    for held in found:
        output.say(f"{held.kind} {held.id}: {held.name} (digest {held.digest})", "bold")
        output.say(marked(held.text, held.spans) + "\n")
    advice = "Settle each with `ari content approve KIND ID` or `ari content reject KIND ID`."
    output.say(advice if found else "No text is held.")


@content.command()
@kind_argument
@id_argument
@digest_option
@reason_option
@json_option
@asynchronous
async def approve(kind: str, id: str, as_json: bool, **options: str | None) -> None:
    """Publish a page's held text, for as long as the facts that it mentions stay the same."""
    await give(Approve, as_json, **_target(kind, id), **options)


@content.command()
@kind_argument
@id_argument
@digest_option
@click.option("--live", is_flag=True, help="The published text, even if another is held.")
@click.option("--claim", help='One research claim, such as "language: Greek".')
@reason_option
@json_option
@asynchronous
async def reject(kind: str, id: str, as_json: bool, **options: str | bool | None) -> None:
    """Discard a page's held text for good. If none is held, take down its model's text."""
    await give(Reject, as_json, **_target(kind, id), **options)


def _target(kind: str, id: str) -> dict[str, Any]:
    return {kind: id if kind == "suburb" else id_type(id)}


@content.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def templates(folder: Path) -> None:
    """Copy the built-in prompts and templates to FOLDER, for editing. Overwrites nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [path for path in BUILT_IN.glob("*.j2") if not lexists(folder / path.name)]
    for path in missing:
        shutil.copyfile(path, folder / path.name)
    output.say(f"Copied {counted(len(missing), 'file')}. Set ARI_MODEL_TEMPLATES={folder}.")


@click.group()
def traffic() -> None:
    """Which pages people visit, so that those get the best text first."""


@traffic.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--encoding", default="utf-8-sig", help="The file's encoding, if not UTF-8.")
@json_option
@asynchronous
async def import_traffic(file: Path, encoding: str, as_json: bool) -> None:
    """Take Search Console's zip, or its Pages.csv. It replaces any earlier import."""
    from ari.importing import import_as  # Only now, since it is slow to import.

    report = await import_as(Watch(kind="traffic", path=str(file), encoding=encoding))
    counts = {
        "pages": report.records["page"].given,
        "clicks": report.clicks or 0,
        "unmatched": sum(report.left_out.values()),
    }
    message = (
        f"{counted(counts['clicks'], 'click')} on {counted(counts['pages'], 'page')}; "
        f"{counted(counts['unmatched'], 'row')} matched no page."
    )
    output.show(counts, as_json, lambda _: output.say(message))
