"""What imports leave for an operator who is not watching."""

import json
from datetime import timedelta

import pytest

from ari.catching_up import catch_up
from ari.commands import doctor, running
from ari.reports import status
from ari_common.model.events.imports import FileRead, FilesRead
from ari_common.runtime.settings.imports import Watch
from ari_monitor import alerting, report
from ari_monitor.alerting import Alerter
from ari_monitor.detector import Detector
from ari_monitor.problems import GATHER_FILES_FOR

HEADER = "Address,Suburb,State,Date,Price,Agency"
SOUND = [HEADER, *(f"{n} Ash St,Thornbury,VIC,03/02/2024,900000,Tern Realty" for n in (1, 2, 3))]


@pytest.fixture
def put(rig, monkeypatch):
    """Writes a file into a folder that is watched."""
    monkeypatch.setattr(alerting, "CRASH_AFTER", timedelta(0))
    (folder := rig.folder / "inbox").mkdir()
    watch = {"kind": "sales", "path": f"{folder}/*.csv"}
    rig.set(imports=json.dumps([watch]), import_quiet_seconds=0)

    def put(name, *lines):
        (folder / name).write_text("\n".join(lines))
        return folder / name

    return put


async def reported(rig):
    async with rig.session() as context, context.database.snapshot() as connection:
        return "\n".join(report.lines(await report.gather(context, connection, "day")))


async def test_a_refused_file_stands_until_it_is_mended_and_each_version_is_told_once(
    rig, put, webhook, capsys
):
    for number in range(7):
        put(f"bad-{number}.csv", "Colour,Shape", "red,round")
    result = await rig.run()
    for describe in (lambda: running.describe(result), lambda: status.describe(result.status)):
        describe()
        shown = capsys.readouterr().out
        assert (shown.count("bad-6.csv"), shown.count("And 2 more")) == (1, 1)
        assert "Mend or remove" in shown
    assert result.status.health.headline == "ARI needs you"
    assert "bad-6.csv" in await reported(rig)

    put("bad-6.csv", *SOUND)
    put("bad-5.csv").unlink()
    assert len((await rig.run()).status.refused_files) == 5
    assert webhook.titles == ["7 files were passed over"]

    put("bad-0.csv", "Colour,Shape", "blue,square")
    await rig.run()
    assert webhook.titles[1:] == ["5 files were passed over"]
    assert "bad-0.csv" in webhook.texts[1].splitlines()[1]

    assert (await rig.run(imports="[]")).status.health.headline == "All is well"


async def test_monitor_shows_a_refusal_at_once_and_gathers_others_for_its_alert(rig, webhook):
    async def refuse(context, path):
        file = FileRead(path, "digest", refusal="It is cut off.")
        await context.log.append(
            FilesRead(at=rig.clock(), source="own", kind="sales", files=[file])
        )
        await catch_up(context)
        await Alerter(context, detector).check_and_send()
        await catch_up(context)

    async with rig.session() as context:
        detector = Detector(context)
        for path in ("/in/a.csv", "/in/b.csv"):
            await refuse(context, path)
        assert (len(detector.problems), webhook.titles) == (1, [])
        # A command that meets the same version again is no news.
        for path in ("/in/c.csv", "/in/a.csv", "/in/a.csv"):
            rig.clock.advance(GATHER_FILES_FOR)
            await refuse(context, path)

    assert webhook.titles == ["3 files were passed over"]
    assert "/in/c.csv: It is cut off." in webhook.texts[0]


async def test_sales_that_begin_to_wait_are_told_at_most_once_a_day(rig, put, webhook, capsys):
    put("1.csv", *SOUND, "8 Ash St,Thornbury,VIC,03/02/2024,90000000,Tern Realty")
    await rig.run()
    put("2.csv", HEADER, "9 Ash St,Thornbury,VIC,03/02/2024,80000000,", "7 Ash St,,,soon,,")
    result = await rig.run()
    assert webhook.titles == ["1 sale waits for review"]
    assert result.status.health.headline == "Worth a look"
    status.describe(result.status)
    for shown in (capsys.readouterr().out, await reported(rig)):
        assert "2 sales wait for review" in shown
        assert "2.csv: 1 of 2 rows skipped" in shown

    for _ in range(2):
        rig.next_day()
        await rig.run()
    assert webhook.titles[1:] == ["2 sales wait for review"]


@pytest.mark.parametrize(
    ("kind", "path", "level", "words"),
    [
        ("sales", "*.csv", "ok", "finds 1 file of sales"),
        ("sales", "*.xlsx", "note", "finds no file yet"),
        ("sales", "gone/*.csv", "problem", "is not there"),
        ("sails", "*.csv", "problem", "There is no kind 'sails'"),
        ("permits", "*.csv", "problem", "needs a county"),
    ],
)
def test_doctor_checks_an_entry_of_imports(tmp_path, kind, path, level, words):
    (tmp_path / "week.csv").touch()

    check = doctor._watched(1, Watch(kind=kind, path=f"{tmp_path}/{path}"))

    assert check.level == level
    assert words in check.finding
