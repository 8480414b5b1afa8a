"""An export from before pages had `attributions` is not built, and is made again."""

import json
import shutil

import pytest

from ari_common.errors import AriError
from ari_common.model.commands.core import Erase
from ari_exporter.site.rendering import Site
from tests.export.helpers import files_under, from_scratch, mentions


@pytest.fixture
async def agent(rig):
    """One who is in an export folder as version 0.1.0 left it."""
    await rig.start_sandbox()
    agent = rig.agencies()[0].agents[0]
    agent.last_name = "Zanzibar"
    await rig.run()
    release = rig.current.resolve()
    for path in release.rglob("*.json"):
        if isinstance(file := json.loads(path.read_bytes()), dict) and "attributions" in file:
            del file["attributions"]
            path.write_text(json.dumps(file))
    shutil.rmtree(release.parent / "provenance")
    release.with_name(f"{release.name}.sqlite").write_text(agent.name)
    return agent


async def test_the_site_asks_for_a_new_export_which_leaves_no_erased_person(rig, agent):
    with pytest.raises(AriError, match="Run `ari export`"):
        Site(rig.current, None)
    await rig.order(Erase(agent=agent.id))

    await rig.cli("export")

    assert mentions(files_under(rig.settings().exports), agent) == []
    assert rig.files() == await from_scratch(rig)
    assert b"Powered by Domain" in Site(rig.current, None).file("index.html")


async def test_an_export_that_fails_still_takes_them_out(rig, agent):
    await rig.order(Erase(agent=agent.id))

    with pytest.raises(AriError, match="ARI_MODEL_TEMPLATES"):
        await rig.export(model_templates=rig.folder / "missing")

    assert mentions(files_under(rig.settings().exports), agent) == []
    with pytest.raises(AriError, match="Run `ari export`"):
        Site(rig.current, None)
