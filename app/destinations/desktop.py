"""Desktop notifications. The window's tray shows its own; otherwise the system is asked."""

import logging
import threading
from collections.abc import Callable

from stableface.app.destinations.outbox import TIMEOUT_SECONDS, Destination
from stableface.app.events import Event
from stableface.core.errors import StablefaceError

CLICK_SECONDS = 60  # each notification that waits for one holds a connection to the desktop


class Desktop(Destination):
    def __init__(self, show: Callable[[Event], None]) -> None:
        self._show = show

    def deliver(self, event: Event) -> None:
        self._show(event)


def notify(event: Event) -> None:
    show_notification(event.sentence)


def show_notification(text: str, on_click: Callable[[], object] | None = None) -> None:
    import asyncio  # both are slow to import, and seldom needed

    from desktop_notifier import DesktopNotifier

    async def send() -> None:
        notifier = DesktopNotifier("Stableface", app_icon=None)
        if await notifier.get_capabilities():  # it has none where it would only pretend
            # As the title, because Linux reads a notification's body as markup.
            await notifier.send(text, "", on_dispatched=shown.set, on_clicked=on_click)
        if on_click and shown.is_set():
            settled.set()
            await asyncio.sleep(CLICK_SECONDS)

    def run() -> None:
        try:
            asyncio.run(asyncio.wait_for(send(), TIMEOUT_SECONDS + CLICK_SECONDS * bool(on_click)))
        except Exception as error:  # each system raises its own
            logging.getLogger(__name__).info("notification: %s", type(error).__name__)
        settled.set()

    shown = threading.Event()
    settled = threading.Event()
    logging.getLogger("desktop_notifier").disabled = True  # it logs the text, which holds a name
    threading.Thread(target=run, name="notification", daemon=True).start()
    settled.wait(TIMEOUT_SECONDS)
    if not shown.is_set():
        raise StablefaceError("No desktop takes notifications from here. Use another destination.")
