async def test_the_demo_runs_on_its_own_embedded_servers_and_goes_on_day_by_day(rig):
    users_export = rig.folder / "real-export"
    rig.set(domain_daily_limit=30, export_dir=users_export, domain_api_key="a-real-key")
    rig.set(export_base_url="https://agents.example/demo")

    first = await rig.cli("demo")
    second = (await rig.cli("demo", "--json")).json

    assert "invented" in first.out
    assert "Made 30 calls" in first.out
    assert second["calls"] == 30
    assert second["status"]["published"]["agents"] > second["gained"]["agents"] > 0
    [manifest] = rig.folder.glob("*/demo/export/current/manifest.json")
    assert '"https://agents.example/demo"' in manifest.read_text()
    assert not users_export.exists()
    assert len(await rig.envelopes()) == 1
