from contextlib import closing
from functools import partial

import pytest

from ari.catching_up import catch_up
from ari_common.model.reading import ReadOptions
from ari_processor.importing.importer import ImportOptions, run_import
from ari_processor.importing.readers import READERS
from ari_processor.importing.staging import Staged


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
        await rig.export()
        return report

    return load
