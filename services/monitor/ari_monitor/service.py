"""Everything that monitor reacts to."""

from ari_common.service import Context, Loop
from ari_monitor.alerting import Alerter, send_due_alerts
from ari_monitor.server import WebServer
from ari_monitor.watch import Watch

__all__ = ["loops", "send_due_alerts"]


def loops(context: Context) -> list[Loop]:
    watch = Watch(context)
    return [WebServer(context, watch), Alerter(context, watch)]
