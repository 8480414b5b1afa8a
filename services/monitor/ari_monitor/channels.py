"""Sends one message, by webhook or by mail. Its text is never read as markup."""

import asyncio
import html
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import unquote, urlsplit

import structlog

from ari_common import text
from ari_common.model.events.alerts import AlertRaised, Channel
from ari_common.runtime import http
from ari_common.runtime.settings.monitor import MonitorSettings
from ari_common.secrets import Secret

Send = Callable[[AlertRaised], Awaitable[None]]
logger = structlog.get_logger()

TIMEOUT = 10
_SMTP_PORTS = {"smtp": 25, "smtps": 465}


class Undelivered(Exception):
    """Its message is fit for the log: it quotes neither the address nor the reply."""


def channels(settings: MonitorSettings) -> dict[Channel, Send]:
    found: dict[Channel, Send] = {}
    if settings.webhook_url:
        found["webhook"] = partial(_post, settings.webhook_url)
    if settings.smtp_url or settings.mail_to:
        found["mail"] = lambda alert: asyncio.to_thread(_mail, settings, alert)
    return found


def slack_text(alert: AlertRaised) -> str:
    escaped = html.escape(f"ARI: {alert.title}\n{_body(alert)}", quote=False)
    # Slack's imitators take a bare @channel for a mention.
    return escaped.replace("@", "@\N{ZERO WIDTH SPACE}")


def _body(alert: AlertRaised) -> str:
    return f"{alert.text}\n\n{alert.id}"


async def _post(url: Secret, alert: AlertRaised) -> None:
    message = {"text": slack_text(alert), "mrkdwn": False, "unfurl_links": False}
    try:
        status = await http.call_webhook(url, TIMEOUT, json=message)
    except http.BadAddress:
        raise Undelivered("ARI_MONITOR_WEBHOOK_URL is not an http(s) address") from None
    except http.RequestFailed as error:
        raise Undelivered(f"the webhook did not answer ({error})") from None
    if status // 100 != 2:
        raise Undelivered(f"the webhook answered HTTP {status}")


def _mail(settings: MonitorSettings, alert: AlertRaised) -> None:
    import smtplib
    import ssl
    from email.message import EmailMessage

    if not (settings.smtp_url and settings.mail_to):
        raise Undelivered("mail needs both ARI_MONITOR_SMTP_URL and ARI_MONITOR_MAIL_TO")
    message = EmailMessage()
    message["Subject"] = text.one_line(f"ARI: {alert.title}")
    message["From"], message["To"] = settings.mail_from, ", ".join(settings.mail_to)
    message["Date"] = alert.at
    # The same at every attempt, so that a mailbox can drop a repeat.
    message["Message-ID"] = f"<{alert.id}.{alert.at:%H%M%S%f}@{settings.mail_from.split('@')[1]}>"
    message.set_content(_body(alert), cte="quoted-printable")
    try:
        url, tls = urlsplit(settings.smtp_url.reveal()), ssl.create_default_context()
        if url.scheme not in _SMTP_PORTS or not url.hostname:
            raise Undelivered("ARI_MONITOR_SMTP_URL is not an smtp:// or smtps:// address")
        connect = partial(smtplib.SMTP_SSL, context=tls) if url.scheme == "smtps" else smtplib.SMTP
        with connect(url.hostname, url.port or _SMTP_PORTS[url.scheme], timeout=TIMEOUT) as server:
            if url.username:
                if url.scheme == "smtp":
                    server.starttls(context=tls)
                server.login(unquote(url.username), unquote(url.password or ""))
            if refused := server.send_message(message):
                logger.error("some recipients were refused", alert=alert.id, refused=len(refused))
    except smtplib.SMTPResponseException as error:
        raise Undelivered(f"the mail server answered {error.smtp_code}") from None
    except (OSError, ValueError) as error:
        raise Undelivered(f"the mail was not taken ({type(error).__name__})") from None
