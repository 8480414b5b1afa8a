import pytest

from ari.importing import store
from ari_processor.importing.readers import READERS
from ari_processor.importing.request import Request
from ari_processor.importing.staging import Staged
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
        request = Request(kind=kind, source=source, offices=offices or {}, **options)
        staged = Staged(READERS[kind], request)
        staged.read([path])
        staged.require_some()
        async with rig.session() as context:
            await store(context, staged)
        await rig.export()
        return staged.report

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
