"""Any number of named live sources, each on its own threads, which share one snapshot."""

import time
from collections.abc import Callable, Mapping
from typing import Self

from stableface.app.cameras.claims import Claims
from stableface.app.cameras.saved import NamedSource
from stableface.app.cameras.worker import View, Watcher, Wiring
from stableface.app.events import Event
from stableface.app.sources.feed import Feed
from stableface.app.sources.kinds import LiveSource, Video
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.liveness import CheckUnavailable
from stableface.models.faces.frames import Frame
from stableface.models.faces.samples import Sample

__all__ = ["Monitor", "View"]

OWNED_ELSEWHERE = (
    "Another Stableface is watching this camera, and logs its visits and sends its events. "
    "This one takes over when that one stops."
)


def _ignore(*told: object) -> None:
    pass


class Monitor:
    """The callbacks come on the sources' threads, and must not block.

    A name that is not open is passed over, as a camera may close while a click is on its way.
    """

    def __init__(
        self,
        workspace: Workspace,
        on_view: Callable[[View], object] = _ignore,
        on_event: Callable[[Event], object] | None = None,
        on_trouble: Callable[[str, str], object] = _ignore,
        leave_after: float | None = None,
        keep_samples: bool = False,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """`on_trouble` gets a source's name and a message. `leave_after` overrides the setting."""
        self._wiring = Wiring(
            workspace,
            on_view,
            on_event,
            on_trouble,
            leave_after,
            keep_samples,
            clock,
            Claims(workspace.home),
        )
        self._watchers: dict[str, Watcher] = {}
        self._closing: list[Watcher] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close_all()

    @property
    def feeds(self) -> Mapping[str, Feed]:
        return {name: watcher.feed for name, watcher in self._watchers.copy().items()}

    @property
    def working(self) -> Mapping[str, bool]:
        """For each camera, whether someone who came now would be announced from here."""
        watchers = self._watchers.copy().items()
        return {n: w.is_working for n, w in watchers if not isinstance(w.feed.source, Video)}

    def open(
        self,
        name: str,
        source: LiveSource,
        rotation: int = 0,
        liveness: bool | None = None,
        on_frame: Callable[[], None] = _ignore,
    ) -> Feed:
        """Replaces a source of that name. Unless told, all but files are checked for liveness."""
        self.close(name)
        checked = NamedSource(name, source, rotation, liveness).is_checked
        feed = Feed(source, on_frame=on_frame, rotation=rotation)
        self._watchers[name] = Watcher(name, feed, checked, self._wiring)
        return feed

    def close(self, name: str) -> None:
        """Returns at once. The source's visits end a moment later."""
        if watcher := self._watchers.pop(name, None):
            watcher.stop()
            self._closing = [each for each in self._closing if each.thread.is_alive()] + [watcher]

    def close_all(self, wait: float = 2.0) -> None:
        """Waits for the last events, then for the devices, but not for a driver that is stuck."""
        for name in list(self._watchers):
            self.close(name)
        deadline = time.monotonic() + wait
        for watcher in self._closing:
            watcher.thread.join(max(0, deadline - time.monotonic()))
        deadline = min(deadline, time.monotonic() + wait / 4)
        for watcher in self._closing:
            watcher.feed.stop(max(0, deadline - time.monotonic()))
        self._closing = []

    def is_checked(self, name: str) -> bool:
        """Whether the source's faces must be there in the flesh."""
        watcher = self._watchers.get(name)
        return watcher is not None and watcher.liveness

    def lacking_check(self, name: str) -> CheckUnavailable | None:
        """Why the source names nobody, if its check for photos and screens can't be made."""
        watcher = self._watchers.get(name)
        return watcher.lacking_check if watcher else None

    def is_owned_elsewhere(self, name: str) -> bool:
        watcher = self._watchers.get(name)
        return watcher is not None and watcher.is_owned_elsewhere

    def samples(self, name: str, track: int) -> list[Sample]:
        """The last seconds of a face, if the monitor keeps samples."""
        watcher = self._watchers.get(name)
        return watcher.samples(track) if watcher else []

    def reject(self, name: str, track: int) -> None:
        """The track is not whom it is named as: it loses that name, and its part of the visit."""
        if watcher := self._watchers.get(name):
            watcher.reject(track)

    def divert(self, name: str, to: Callable[[Frame], object] | None) -> None:
        """Hand the source's frames to an enrolment instead of naming them, or with None, stop."""
        if watcher := self._watchers.get(name):
            watcher.diversion = to
