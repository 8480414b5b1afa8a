"""Exports after a command that brought new records."""

from ari import export_folder, output
from ari.catching_up import link_records
from ari.commands.export import describe_export
from ari_common import text
from ari_common.runtime.service import Context
from ari_exporter.export import export
from ari_processor.search import unsure_pairs


async def publish(context: Context, *, quietly: bool) -> None:
    await link_records(context)
    await export(context, keep_settings=True)
    await export_folder.warn_unless_site_folder(context)
    if quietly:
        return
    async with context.database.snapshot() as connection:
        if unsure := len(await unsure_pairs(connection)):
            pairs = text.counted(unsure, "pair")
            output.say(f"{pairs} of records may be duplicates. See `ari review`.", "yellow")
    describe_export(context)
    output.say("See it with: ari site --serve", "bold")
