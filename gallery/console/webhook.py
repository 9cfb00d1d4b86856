"""Posts alerts to the curator's web address, and tries again until they arrive."""

import asyncio
import logging
import socket
from datetime import datetime

import aiohttp

from gallery.console.alerts import Alert, Alerts, Told
from gallery.console.hub import Hub

LOOK_S = 0.5
RETRY_S = 30.0
TIMEOUT = aiohttp.ClientTimeout(total=10)
SCHEMES = ("https://", "http://")
NO_ADDRESS = "No alert can be sent: the webhook under [alerts] must start with https:// or http://."

log = logging.getLogger(__name__)


async def _post(address: str, alert: Alert) -> str:
    """Why it did not arrive, or nothing. The address is often a secret, so it is never named."""
    host = socket.gethostname()
    news = alert.sentence if alert.event == "fault" else f"This is over: {alert.sentence}"
    body = vars(alert) | {
        "host": host,
        "time": datetime.now().astimezone().isoformat(timespec="seconds"),
        "text": f"Melody Triangle on {host}. {news}",
    }
    try:
        async with (
            aiohttp.ClientSession(timeout=TIMEOUT) as session,
            session.post(address, json=body, allow_redirects=False) as answer,
        ):
            return "" if answer.status < 300 else f"it answered {answer.status}"
    except ValueError:
        return "it is not a web address"
    except (aiohttp.ClientError, TimeoutError):
        return "it cannot be reached"


async def run(hub: Hub) -> None:
    path = hub.service.state / "alerts.json"
    alerts = Alerts(hub.keeper.resume(Told, path), hub.service.now)
    failed, retry_at = "", 0.0
    while True:
        await asyncio.sleep(LOOK_S)
        settings, now = hub.service.settings.alerts, hub.service.now
        due = alerts.due(hub.status.faults, settings.after, now)
        if not settings.webhook:
            hub.webhook_trouble = ""
        elif not settings.webhook.lower().startswith(SCHEMES):
            # Said now, and not on the day when an alert is due.
            hub.webhook_trouble = NO_ADDRESS
        elif hub.webhook_trouble == NO_ADDRESS:
            hub.webhook_trouble = ""
        elif due and (settings.webhook != failed or now >= retry_at):
            if why := await _post(settings.webhook, due[0]):
                trouble = f"An alert could not be sent to the webhook: {why}. See [alerts]."
                if trouble != hub.webhook_trouble:
                    log.warning("%s", trouble)
                hub.webhook_trouble = trouble
                failed, retry_at = settings.webhook, now + min(settings.after, RETRY_S)
            else:
                hub.webhook_trouble = ""
                alerts.delivered(due[0])
                hub.keeper.keep(path, alerts.told)
