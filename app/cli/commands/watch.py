import math
import queue
import time
from collections.abc import Sequence
from contextlib import suppress

from app.cli.commands.opening import opened
from app.cli.terminal import ProgressBar, say, tell
from app.live.destinations.addresses import checked_url
from app.live.destinations.dispatcher import Dispatcher
from app.live.destinations.program import split_command
from app.live.events import Event
from app.live.monitor import Monitor
from app.sources.cameras import ask_for_permission
from app.sources.feed import State
from app.sources.kinds import Camera, Stream
from app.sources.saved import as_named, named_source
from app.workspace.settings import Address, Destinations, Settings
from core.errors import StablefaceError

TICK_SECONDS = 0.25

Wanted = dict[str, tuple[Camera | Stream, int, bool | None]]  # source, rotation and liveness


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


def watch(
    texts: Sequence[str],
    as_json: bool,
    seconds: float | None,
    leave_after: float | None,
    instead: Destinations | None,
) -> None:
    with opened() as workspace:
        if not _wanted(workspace.settings, texts):
            raise StablefaceError(
                "No camera is saved. Give a SOURCE, or save one with `stableface cameras add`."
            )
        with ProgressBar() as progress:
            workspace.start(progress, tell)
        workspace.follow()
        if not workspace.people:
            tell("Nobody is enrolled yet, so everyone is a stranger. See `stableface enroll`.")
        console = Console(as_json)

        def announce(event: Event) -> None:
            dispatcher.send(event)
            console.waiting.put(event)

        with (
            Dispatcher(workspace, on_failure=console.waiting.put, instead=instead) as dispatcher,
            Monitor(
                workspace,
                on_event=announce,
                on_trouble=lambda camera, message: console.waiting.put(f"{camera}: {message}"),
                leave_after=leave_after,
            ) as monitor,
            suppress(KeyboardInterrupt),  # the usual way to end
        ):
            watched: Wanted = {}
            end = time.monotonic() + (seconds or math.inf)
            while time.monotonic() < end:
                watched = _reopen(monitor, watched, _wanted(workspace.settings, texts))
                feeds = monitor.feeds.items()
                states = {
                    f"{name}: ": feed.message
                    for name, feed in feeds
                    if feed.state is not State.OPENING
                }
                console.show_states({"": workspace.trouble, **states})
                console.show_waiting(TICK_SECONDS)
        console.show_waiting(0)


class Console:
    """Prints for the other threads, so that a full pipe holds up no camera."""

    def __init__(self, as_json: bool) -> None:
        self.waiting: queue.SimpleQueue[Event | str] = queue.SimpleQueue()
        self._as_json = as_json
        self._states: dict[str, str] = {}

    def show_waiting(self, patience: float) -> None:
        with suppress(queue.Empty):
            self._show(self.waiting.get(timeout=patience))
            while True:
                self._show(self.waiting.get_nowait())

    def show_states(self, states: dict[str, str]) -> None:
        for subject, state in states.items():
            if state and state != self._states.get(subject):
                tell(subject + state)
        self._states = states

    def _show(self, news: Event | str) -> None:
        if isinstance(news, str):
            tell(news)
        elif self._as_json:
            say(news.json)
        else:
            say(f"{news.time.astimezone():%Y-%m-%d %H:%M:%S}  {news.sentence}")


def _wanted(settings: Settings, texts: Sequence[str]) -> Wanted:
    wanted: Wanted = {}
    given = [named_source(settings, text) for text in texts]
    saved = [as_named(camera) for camera in settings.cameras if camera.kind != "video"]
    for name, source, rotation, liveness in given or saved:
        if not isinstance(source, Camera | Stream):
            raise StablefaceError(
                f"{name} is no camera or stream. For files, use `stableface identify`."
            )
        wanted[name] = source, rotation, liveness
    return wanted


def _reopen(monitor: Monitor, watched: Wanted, wanted: Wanted) -> Wanted:
    """Follows the saved cameras as they are added, changed and removed."""
    for name in watched.keys() - wanted.keys():
        monitor.close(name)
    for name, (source, rotation, liveness) in wanted.items():
        if watched.get(name) != wanted[name]:
            if isinstance(source, Camera):
                ask_for_permission()
            monitor.open(name, source, rotation, liveness)
    return wanted
