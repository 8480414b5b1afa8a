"""Each alert reaches each channel once, whatever happens to ARI meanwhile."""

import asyncio
from datetime import timedelta

import pytest

from ari.catching_up import catch_up
from ari_common.model.events.alerts import AlertRaised, DeliveryClaimed
from ari_common.model.events.work import RunEnded, RunStarted
from ari_monitor import alerting, outbox
from ari_monitor.alerting import Alerter
from ari_monitor.detector import Detector
from ari_monitor.problems import CRASH_AFTER, STALL_AFTER
from ari_monitor.service import send_due_alerts
from ari_processor.backups import rewriting
from ari_processor.backups.archive import Archive
from ari_sandbox.faults import Fault

REFUSED = "Domain refuses ARI's credentials"


@pytest.fixture(autouse=True)
def _postgres_counts_as_settled(monkeypatch):
    monkeypatch.setattr(alerting, "CRASH_AFTER", timedelta(0))


async def check(rig, **settings):
    async with rig.session(**settings) as context:
        await catch_up(context)
        await send_due_alerts(context)
        await catch_up(context)


def started(rig, run, command="run", names=("quota", "discovery")):
    return RunStarted(
        at=rig.clock(), run=run, command=command, services=[*names], budgets=[], settings={}
    )


def raised(rig, id="stalled-test", text="Nothing moves."):
    return AlertRaised(at=rig.clock(), id=id, kind="stalled", title="A stall", text=text)


async def test_a_bad_key_is_told_once_until_a_call_has_worked(rig, webhook, mailbox):
    sandbox = await rig.start_sandbox()
    bad_key = "key_" + "0" * 32

    for _ in range(2):
        await rig.run(domain_api_key=bad_key)
        await check(rig)
    await rig.servers.wipe_postgres()
    await check(rig)

    assert webhook.titles == [REFUSED]
    [mail] = mailbox
    assert (mail["Subject"], mail["To"]) == (
        f"ARI: {REFUSED}",
        "ops@example.com, oncall@example.com",
    )
    assert "ARI_DOMAIN_API_KEY" in mail.get_content()
    assert bad_key not in webhook.texts[0] + mail.get_content()

    rig.clock.advance(timedelta(seconds=2))
    sandbox.faults.add(Fault(status=401, skip=2, times=None))
    await rig.run()
    await check(rig)
    assert webhook.titles == [REFUSED, REFUSED]


async def test_quota_spent_elsewhere_and_a_day_with_no_run_are_told(rig, webhook):
    sandbox = await rig.start_sandbox()
    sandbox.faults.add(Fault(status=429, headers={"X-Quota-Exceeded": "day"}, skip=1))

    for days in (0, 1, 2):
        rig.next_day(days)
        await rig.run()
        await check(rig)

    assert webhook.titles == ["Domain's quota has gone early", "A day passed with no run"]


async def test_rivals_send_one_message_between_them(rig, webhook):
    await check(rig)
    await rig.append(started(rig, "gone"))
    contexts = [await rig.enter(rig.session()) for _ in range(4)]
    await catch_up(contexts[0])

    await asyncio.gather(*map(send_due_alerts, contexts))

    assert webhook.titles == ["`ari run` crashed"]


async def test_a_failed_delivery_is_recorded_and_tried_again_on_that_channel_alone(
    rig, webhook, mailbox
):
    await check(rig)
    await rig.append(raised(rig))
    webhook.status = 500
    await check(rig)
    assert await rig.query("select channel, status, reason from deliveries order by 1") == [
        {"channel": "mail", "status": "sent", "reason": None},
        {"channel": "webhook", "status": "failed", "reason": "the webhook answered HTTP 500"},
    ]

    webhook.status = 200
    rig.next_day(2)
    for _ in range(2):
        await check(rig)

    assert (webhook.tries, webhook.titles, len(mailbox)) == (2, ["A stall"], 1)
    assert not any(b"secret-part" in record.data for record in await rig.envelopes())


async def test_settings_that_cannot_work_fail_visibly_and_no_password_goes_in_clear(rig, mailbox):
    await check(rig)
    await rig.append(raised(rig))
    with_password = rig.env["ARI_MONITOR_SMTP_URL"].replace("//", "//ari:hunter2@")

    await check(rig, monitor_smtp_url=with_password, monitor_webhook_url="T0/secret-part")

    assert [row["reason"] for row in await rig.query("select * from deliveries order by 2")] == [
        "the mail was not taken (SMTPNotSupportedError)",
        "ARI_MONITOR_WEBHOOK_URL is not an http(s) address",
    ]
    assert mailbox == []


async def test_a_claim_whose_sender_died_is_taken_over_and_says_so(rig, webhook):
    await check(rig)
    alert, until = raised(rig), rig.clock() + outbox.CLAIM_FOR
    claim = DeliveryClaimed(at=alert.at, alert=alert.id, channel="webhook", attempt=1, until=until)
    await rig.append(alert, claim)

    await check(rig)
    assert webhook.texts == []
    rig.clock.advance(outbox.CLAIM_FOR)
    await check(rig)

    [text] = webhook.texts
    assert outbox.MAY_REPEAT in text


async def test_switching_alerts_on_tells_only_the_news(rig, webhook):
    await check(rig)
    for day in range(30):
        await rig.append(started(rig, f"day-{day}"), raised(rig, f"stalled-{day}"))
        rig.next_day()
    for run in ("news", "and-again", "fine"):
        await rig.append(started(rig, run))
    await rig.append(RunEnded(at=rig.clock(), run="fine", status="completed"))

    await check(rig)

    assert [text.splitlines()[-1] for text in webhook.texts] == [
        "run-crashed-day-28",
        "run-crashed-day-29",
        "run-crashed-news",
    ]


async def test_a_restore_repeats_nothing_that_was_sent_after_its_backup(rig, webhook):
    backup = rig.folder / "backup.zip"
    async with rig.session() as context:
        await context.log.append_all([started(rig, "gone"), raised(rig)])
        await rewriting.back_up(context.log, backup, lambda *_: None)
    await check(rig)
    assert len(webhook.texts) == 2

    async with rig.session() as context:
        await rewriting.stage_restore(context, Archive(backup), lambda *_: None)
        await rewriting.install_staged(context.log, context.settings, lambda *_: None)
    await rig.servers.wipe_postgres()
    await check(rig)

    assert len(await rig.events(AlertRaised)) == 1
    assert len(webhook.texts) == 2


async def test_a_run_that_ended_while_the_loader_lagged_or_lost_its_session_has_not_crashed(rig):
    context = await rig.enter(rig.session())
    detector, elsewhere = Detector(context), await rig.enter(rig.session())
    await rig.append(started(rig, "ended", "up"), started(rig, elsewhere.run))
    await catch_up(context)

    async def after_a_while():
        await detector.observe()
        rig.clock.advance(CRASH_AFTER)
        await detector.observe()
        return detector.problems

    await rig.append(RunEnded(at=rig.clock(), run="ended", status="completed"))
    assert await after_a_while() == []
    await catch_up(context)
    await elsewhere.database.close()
    await detector.observe()
    await elsewhere.database.stay_connected()
    assert await after_a_while() == []
    await elsewhere.database.close()
    assert [problem.case for problem in await after_a_while()] == [elsewhere.run]


async def test_a_stalled_loader_is_told_though_the_tables_never_hear_of_it(rig, webhook):
    context = await rig.enter(rig.session())
    await catch_up(context)
    await rig.append(started(rig, context.run))
    await rig.enter(rig.session())
    alerter = Alerter(context, Detector(context))

    await alerter.check_and_send()
    assert webhook.texts == []
    for _ in range(2):
        rig.clock.advance(STALL_AFTER)
        await alerter.check_and_send()

    assert webhook.titles == ["loader has stalled"]


async def test_a_monitor_on_its_own_tells_of_a_missed_day_and_of_losing_postgres(rig, webhook):
    context = await rig.enter(rig.session())
    await rig.append(started(rig, "last"), RunEnded(at=rig.clock(), run="last", status="completed"))
    await catch_up(context)
    await rig.append(started(rig, context.run, "serve monitor", ["monitor"]))
    alerter = Alerter(context, Detector(context))

    for _ in range(2):
        await alerter.check_and_send()
        rig.next_day(2)
    assert webhook.titles == ["A day passed with no run"]

    await rig.servers.wipe_postgres()
    rig.clock.advance(rig.clock().replace(hour=1) - rig.clock())
    for _ in range(3):
        await alerter.check_and_send()
        rig.clock.advance(STALL_AFTER)
    assert webhook.titles[1:] == ["monitor cannot read Postgres"]


async def test_outside_text_stays_text(rig, webhook, mailbox):
    words = "<!channel> @here <https://example.com|R&D>\r\nBcc: x@example.com\n.\nZoë"
    await check(rig)
    await rig.append(raised(rig, text=words))

    await check(rig)

    [message], [mail] = webhook.received, mailbox
    assert "&lt;!channel&gt; @\u200bhere &lt;https://example.com|R&amp;D&gt;" in message["text"]
    assert message["mrkdwn"] is False
    assert (mail.get_content_type(), mail["Bcc"]) == ("text/plain", None)
    assert "Zoë" in mail.get_content()
