"""The bucket and the webhook."""

import pytest

from ari_common.errors import AriError
from ari_common.model.events.directory import AgentErased
from ari_exporter import service
from ari_sandbox.faults import Fault
from tests.export.helpers import BASE_URL, corrected, mentions
from tests.export.receivers import Receivers
from tests.support.waiting import eventually

TOKEN = "a-secret-token"


@pytest.fixture
async def receivers(rig, monkeypatch):
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "invented")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    receivers = Receivers()
    url = await rig.enter(receivers.serving())
    rig.set(export_base_url=BASE_URL, export_webhook_url=f"{url}/hooks/{TOKEN}")
    await rig.start_sandbox()
    return receivers


async def test_the_bucket_gets_what_changed_with_the_manifest_last(rig, receivers):
    pytest.importorskip("boto3")
    rig.set(export_bucket="s3://site/data", export_bucket_endpoint=receivers.url)
    others = {"index.html": b"theirs", "data/notes.json": b"theirs", "data2/agents/x.json": b""}
    receivers.objects |= others
    agent = rig.agencies()[0].agents[0]
    agent.last_name = "Zanzibar"

    def is_mirrored():
        held = {key: data for key, data in receivers.objects.items() if ".ari-log-" not in key}
        return held == others | {f"data/{n}": data for n, data in rig.files().items()}

    await rig.run()
    assert is_mirrored()
    before, slug = rig.files(), rig.page("agents", agent.id)["slug"]
    receivers.history.clear()

    await rig.append(AgentErased(at=rig.clock(), agent=agent.id))
    receivers.faults.add(Fault(path="agents.json", status=403))
    with pytest.raises(AriError, match="the upload to s3://site/data failed"):
        await rig.export()
    assert receivers.objects["data/manifest.json"] == before["manifest.json"]
    manifest = await rig.export()

    assert is_mirrored()
    assert mentions(receivers.objects, agent) == []
    assert receivers.history[-3:] == [
        ("delete", f"data/agents/{slug}.json"),
        ("put", "data/manifest.json"),
        ("hook", manifest.digest),
    ]
    changed = [f"data/{name}" for name, data in rig.files().items() if before.get(name) != data]
    assert sorted(key for action, key in receivers.history if action == "put") == sorted(changed)


async def test_a_new_folder_cannot_empty_the_bucket_or_fill_it_from_another_log(rig, receivers):
    pytest.importorskip("boto3")
    rig.set(export_bucket="s3://site", export_bucket_endpoint=receivers.url)
    await rig.run()
    await rig.export(export_dir=rig.folder / "new volume")
    site = dict(receivers.objects)

    with pytest.raises(AriError, match=r"s3://site is untouched: it would lose \d+ of its"):
        await rig.export(export_dir=rig.folder / "other", export_states="VIC")
    await rig.start_again()
    for _ in range(2):
        with pytest.raises(AriError, match="it was filled from another log"):
            await rig.export()
    assert receivers.objects == site

    await rig.cli("export", "--force")
    assert not any(key.startswith("agents/") for key in receivers.objects)
    await rig.export(export_dir=rig.folder / "next volume")


async def test_the_first_upload_replaces_nothing_of_the_operators(rig, receivers):
    pytest.importorskip("boto3")
    await rig.run()
    rig.set(export_bucket="s3://site", export_bucket_endpoint=receivers.url)
    receivers.objects["manifest.json"] = b"My web app's"

    with pytest.raises(AriError, match=r"ARI did not put there: manifest\.json"):
        await rig.export()

    assert receivers.objects == {"manifest.json": b"My web app's"}


async def test_the_webhook_is_called_once_for_each_change_until_it_answers(
    rig, receivers, monkeypatch, capfd
):
    agent = rig.agencies()[0].agents[0]
    receivers.faults.add(Fault(status=500))
    assert "ARI_EXPORT_WEBHOOK_URL failed: status 500" in (await rig.run()).problem
    first = await rig.export()
    await rig.append(corrected(rig, agent, first_name=agent.first_name))
    await rig.export()
    assert receivers.history == [("hook", first.digest)]

    monkeypatch.setattr(service, "_LOOK_EVERY", 0.02)
    monkeypatch.setattr(service, "_AFTER_FAILURE", 0)
    dropped = receivers.faults.add(Fault(reset=True))
    await rig.append(corrected(rig, agent, first_name="Renamed"))
    async with rig.up("loader", "exporter"):
        await eventually(lambda: len(receivers.history) == 2)

    assert dropped.fired
    assert receivers.history[1] == ("hook", rig.read("manifest")["digest"])
    assert TOKEN not in f"{capfd.readouterr()} {await rig.envelopes()}"
