import math
import queue
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from stableface.app.cameras.cameras import OWNED_ELSEWHERE, Monitor
from stableface.app.cameras.saved import as_named, find_camera, named_source, saved_camera_meant
from stableface.app.cli.commands.opening import opened
from stableface.app.cli.terminal import ProgressBar, say, tell
from stableface.app.destinations.addresses import checked_url
from stableface.app.destinations.dispatcher import Dispatcher
from stableface.app.destinations.program import split_command
from stableface.app.events import Event
from stableface.app.settings.file import Address, Destinations, SavedCamera, Settings
from stableface.app.sources.feed import State
from stableface.app.sources.kinds import Camera, Stream
from stableface.app.sources.streams import check_scheme
from stableface.core.errors import StablefaceError

TICK_SECONDS = 0.25
REMOVED = "It is no longer saved, so it isn't watched until it is added again."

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
    liveness: bool,
) -> None:
    with opened() as workspace:
        choice = Choice(workspace.settings, texts, liveness)
        if not choice.wanted(workspace.settings):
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

        monitor = Monitor(
            workspace,
            on_event=announce,
            on_trouble=lambda camera, message: console.waiting.put(f"{camera}: {message}"),
            leave_after=leave_after,
        )
        dispatcher = Dispatcher(
            workspace, lambda: monitor.working, on_failure=console.waiting.put, instead=instead
        )
        with dispatcher, monitor, suppress(KeyboardInterrupt):  # the usual way to end
            watched: Wanted = {}
            end = time.monotonic() + (seconds or math.inf)
            while time.monotonic() < end:
                settings = workspace.settings
                watched = _reopen(monitor, watched, choice.wanted(settings))
                removed = [f"{name}: {REMOVED}" for name in choice.removed(settings)]
                console.show_states([workspace.trouble, *removed, *_states(monitor)])
                console.show_waiting(TICK_SECONDS)
        console.show_waiting(0)


class Choice:
    """What each SOURCE stands for is settled at the start. Saved cameras are followed by name."""

    def __init__(self, settings: Settings, texts: Sequence[str], liveness: bool) -> None:
        self._liveness = liveness
        self._saved = [text for text in texts if saved_camera_meant(settings, text)]
        given = {text: named_source(settings, text) for text in texts}
        self._others = [named for text, named in given.items() if text not in self._saved]
        for name, source, *_ in given.values():
            if not isinstance(source, Camera | Stream):
                raise StablefaceError(
                    f"{name} is no camera or stream. For files, use `stableface identify`."
                )
            if isinstance(source, Stream):
                check_scheme(source)

    def wanted(self, settings: Settings) -> Wanted:
        saved: Iterable[SavedCamera | None] = settings.cameras
        if self._saved or self._others:
            saved = [find_camera(settings, name) for name in self._saved]
        return {
            name: (source, rotation, liveness if self._liveness else False)
            for name, source, rotation, liveness in (
                *map(as_named, filter(None, saved)),
                *self._others,
            )
            if isinstance(source, Camera | Stream)
        }

    def removed(self, settings: Settings) -> list[str]:
        return [name for name in self._saved if not find_camera(settings, name)]


class Console:
    """Prints for the other threads, so that a full pipe holds up no camera."""

    def __init__(self, as_json: bool) -> None:
        self.waiting: queue.SimpleQueue[Event | str] = queue.SimpleQueue()
        self._as_json = as_json
        self._states: Sequence[str] = ()

    def show_waiting(self, patience: float) -> None:
        with suppress(queue.Empty):
            self._show(self.waiting.get(timeout=patience))
            while True:
                self._show(self.waiting.get_nowait())

    def show_states(self, states: Sequence[str]) -> None:
        """Each is told when it begins."""
        for state in states:
            if state and state not in self._states:
                tell(state)
        self._states = states

    def _show(self, news: Event | str) -> None:
        if isinstance(news, str):
            tell(news)
        elif self._as_json:
            say(news.json)
        else:
            say(f"{news.time.astimezone():%Y-%m-%d %H:%M:%S}  {news.sentence}")


def _states(monitor: Monitor) -> Iterator[str]:
    for name, feed in monitor.feeds.items():
        if feed.message and feed.state is not State.OPENING:
            yield f"{name}: {feed.message}"
        if lack := monitor.lacking_check(name):
            yield f"{name}: {lack}"
        if monitor.is_owned_elsewhere(name):
            yield f"{name}: {OWNED_ELSEWHERE}"


def _reopen(monitor: Monitor, watched: Wanted, wanted: Wanted) -> Wanted:
    """Follows the saved cameras as they are added, changed and removed."""
    for name in watched.keys() - wanted.keys():
        monitor.close(name)
    for name, (source, rotation, liveness) in wanted.items():
        if watched.get(name) != wanted[name]:
            monitor.open(name, source, rotation, liveness)
    return wanted
