from contextlib import closing
from functools import partial

import pytest

from ari.catching_up import catch_up
from ari.commands.importing import link_import
from ari_processor.importing.importer import ImportOptions, run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.staging import Staged
from ari_sources.files.reading import ReadOptions
from tests.imports.samples import AGENTS, PARTNER_AGENTS


@pytest.fixture
def load(rig):
    """What `ari import` does, in this process. `content` is a file or the lines of one."""
    rig.set(sales_until="2030-06-30")

    async def load(kind, content, source=None, offices=None, **options):
        path = content
        if isinstance(content, list):
            path = rig.folder / f"{kind}.csv"
            path.write_text("\n".join(content))
        with closing(Staged(READERS[kind], source, offices or {})) as staged:
            staged.read([path], ReadOptions(), lambda _: None)
            async with rig.session() as context:
                options = ImportOptions(kind=kind, **options)
                report = await run_import(context, staged, options, partial(catch_up, context))
                await link_import(context, staged)
        await rig.export()
        return report

    return load


@pytest.fixture
async def two_sources(rig, load):
    """Zebedee is linked by his mobile, and the two Maras are unsure."""
    rig.set(export_max_loss=1)
    await load("agents", AGENTS)
    await load("agents", PARTNER_AGENTS, source="partner")
    return [
        row["id"]
        for row in await rig.query("select id from agents where name like 'Zeb%' order by since")
    ]
