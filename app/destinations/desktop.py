"""Desktop notifications. The window's tray shows its own; otherwise the system is asked."""

import logging
from collections.abc import Callable

from stableface.app.destinations.outbox import TIMEOUT_SECONDS, Destination
from stableface.app.events import Event
from stableface.core.errors import StablefaceError


class Desktop(Destination):
    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show

    def deliver(self, event: Event) -> None:
        self._show(event.sentence)


def show_notification(text: str) -> None:
    import asyncio  # both are slow to import, and seldom needed

    from desktop_notifier import DesktopNotifier

    async def send() -> None:
        notifier = DesktopNotifier("Stableface", app_icon=None)
        if await notifier.get_capabilities():  # it has none where it would only pretend
            # As the title, because Linux reads a notification's body as markup.
            await notifier.send(text, "", on_dispatched=lambda: shown.append(text))

    shown: list[str] = []
    logging.getLogger("desktop_notifier").disabled = True  # it logs the text, which holds a name
    try:
        asyncio.run(asyncio.wait_for(send(), TIMEOUT_SECONDS))
    except Exception as error:  # each system raises its own
        logging.getLogger(__name__).info("notification: %s", type(error).__name__)
    if not shown:
        raise StablefaceError("No desktop takes notifications from here. Use another destination.")
