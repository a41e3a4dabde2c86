"""`watch`: cameras that follow the settings, and their events."""

import math
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from stableface.app.cameras.cameras import Cameras
from stableface.app.cameras.saved import as_named, find_camera, live_source, saved_camera_meant
from stableface.app.cameras.worker import CameraOptions
from stableface.app.cli.opening import opened
from stableface.app.cli.terminal import ProgressBar, say, tell
from stableface.app.destinations.addresses import checked_url
from stableface.app.destinations.dispatcher import Dispatcher
from stableface.app.destinations.program import split_command
from stableface.app.events import Event
from stableface.app.settings.schema import Address, Destinations, SavedCamera, Settings
from stableface.app.sources.kinds import File, NamedSource, Stream
from stableface.app.sources.streams import check_scheme
from stableface.app.workspace.changes import Changed
from stableface.core.errors import StablefaceError

TICK_SECONDS = 0.25
REMOVED = "It is no longer saved, so it isn't watched until it is added again."


def own_destinations(
    program: str | None, webhook: str | None, mqtt: str | None
) -> Destinations | None:
    """Checked now, since the first event may be hours away."""
    if program is not None:
        split_command(program)
    if webhook is not None:
        checked_url("webhook", webhook)
    if mqtt is not None:
        checked_url("mqtt", mqtt)
    if not (program or webhook or mqtt):
        return None
    return Destinations(
        program=program or "",
        webhook=Address(webhook) if webhook else None,
        mqtt=Address(mqtt) if mqtt else None,
    )


def watch_cameras(
    texts: Sequence[str],
    as_json: bool,
    seconds: float | None,
    leave_after: float | None,
    instead: Destinations | None,
    liveness: bool,
) -> None:
    with opened() as workspace:
        choice = Choice(workspace.settings, texts, liveness)
        if not choice.wanted(workspace.settings):
            raise StablefaceError(
                "No camera is saved. Give a SOURCE, or save one with `stableface cameras add`."
            )
        with ProgressBar() as progress:
            workspace.start(progress, tell, warm=False)
        workspace.follow()
        if not workspace.people:
            tell("Nobody is enrolled yet, so everyone is a stranger. See `stableface enroll`.")
        news: SimpleQueue[Event | Changed | str] = SimpleQueue()  # a full pipe holds up no camera

        def announce(event: Event) -> None:
            dispatcher.send(event)
            news.put(event)

        def note(camera: str, message: str) -> None:
            news.put(f"{camera}: {message}")

        def show(item: Event | Changed | str) -> None:
            if isinstance(item, Event):
                when = f"{item.time.astimezone():%Y-%m-%d %H:%M:%S}"
                say(item.json if as_json else f"{when}  {item.sentence}")
            elif isinstance(item, str):
                tell(item)
            elif item & Changed.TROUBLE and workspace.trouble:
                tell(workspace.trouble)

        options = CameraOptions(
            on_event=announce, on_notice=note, on_error=note, leave_after=leave_after
        )
        cameras = Cameras(workspace, options)
        dispatcher = Dispatcher(
            workspace, lambda: cameras.working, on_failure=news.put, instead=instead
        )
        workspace.subscribe(news.put)
        news.put(Changed.SETTINGS | Changed.TROUBLE)
        end = time.monotonic() + (seconds or math.inf)
        with dispatcher, cameras, suppress(KeyboardInterrupt):  # the usual way to end
            while time.monotonic() < end:
                with suppress(Empty):
                    show(item := news.get(timeout=TICK_SECONDS))
                    if isinstance(item, Changed) and item & Changed.SETTINGS:
                        choice.apply(workspace.settings, cameras)
        while not news.empty():
            show(news.get())


class Choice:
    """What each SOURCE stands for is settled at the start. Saved cameras are followed by name."""

    def __init__(self, settings: Settings, texts: Sequence[str], liveness: bool) -> None:
        self._liveness = liveness
        given = {text: live_source(settings, text) for text in texts}
        self._saved = [each.name for t, each in given.items() if saved_camera_meant(settings, t)]
        self._others = [each for each in given.values() if each.name not in self._saved]
        for name, source, *_ in given.values():
            if isinstance(source, File):
                raise StablefaceError(
                    f"{name} is no camera or stream. For files, use `stableface identify`."
                )
            if isinstance(source, Stream):
                check_scheme(source)

    def wanted(self, settings: Settings) -> list[NamedSource]:
        saved: Iterable[SavedCamera | None] = settings.cameras
        if self._saved or self._others:
            saved = [find_camera(settings, name) for name in self._saved]
        return [
            each if self._liveness else each._replace(liveness=False)
            for each in (*map(as_named, filter(None, saved)), *self._others)
            if not isinstance(each.source, File)
        ]

    def apply(self, settings: Settings, cameras: Cameras) -> None:
        for name in self._saved:
            if name in cameras.workers and not find_camera(settings, name):
                tell(f"{name}: {REMOVED}")
        cameras.run(self.wanted(settings))
