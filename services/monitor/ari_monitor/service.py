"""Everything that monitor reacts to."""

from ari_common.runtime.service import Context, Loop
from ari_monitor.alerting import Alerter, send_due_alerts
from ari_monitor.detector import Detector
from ari_monitor.server import WebServer

__all__ = ["loops", "send_due_alerts"]


def loops(context: Context) -> list[Loop]:
    detector = Detector(context)
    return [WebServer(context, detector), Alerter(context, detector)]
