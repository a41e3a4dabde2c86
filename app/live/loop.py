"""The window's recognition thread. It takes the newest frame whenever it is free."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from app.crashes import explain
from app.live.recogniser import SeenFace
from app.live.watch import Watch
from app.sources.feed import Feed
from app.sources.frames import Frame
from enrollment.guide import Guidance, Guide
from models.engines.engine import Engine
from models.faces.samples import Sample
from models.gallery.gallery import Gallery

RETRY_SECONDS = 1.0


@dataclass(frozen=True)
class LiveView:
    faces: tuple[SeenFace, ...] = ()
    guidance: Guidance | None = None  # while somebody records
    trouble: str = ""
    time: float = 0.0  # of its frame


class _Stopped(Exception):
    pass


class LiveLoop:
    def __init__(
        self, home: Path, engine: Engine, feed: Feed, publish: Callable[[LiveView], None]
    ) -> None:
        self._home, self._engine, self._feed, self._publish = home, engine, feed, publish
        self.guide: Guide | None = None  # set it to record instead of watching
        self.busy = threading.Lock()  # held during a frame; take it to touch what the loop uses
        self._watch: Watch | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="stableface-live", daemon=True)
        self._thread.start()

    def stop(self, wait: float = 0) -> None:
        self._stopping.set()
        self._thread.join(wait)

    def samples(self, track: int) -> list[Sample]:
        with self.busy:
            return self._watch.recogniser.samples(track) if self._watch else []

    def _run(self) -> None:
        said = ""
        while not self._stopping.is_set():
            try:
                self._follow()
            except _Stopped:
                return
            except Exception as error:
                if repr(error) != said:  # or the log would grow every second
                    said = repr(error)
                    self._publish(LiveView(trouble=explain(error)))
                self._stopping.wait(RETRY_SECONDS)

    def _follow(self) -> None:
        source = self._feed.source.label
        with (
            Gallery(self._home) as gallery,
            closing(Watch(gallery, self._engine, source, self._check, True)) as self._watch,
        ):
            frame: Frame | None = None
            while not self._stopping.is_set():
                if newer := self._feed.next_after(frame, timeout=0.1):
                    frame = newer
                    with self.busy:
                        view = self._see(self._watch, frame)
                    if not self._stopping.is_set():
                        self._publish(view)

    def _see(self, watch: Watch, frame: Frame) -> LiveView:
        if guide := self.guide:
            return LiveView(guidance=guide.see(frame.picture, frame.time))
        return LiveView(tuple(watch.see(frame)), time=frame.time)

    def _check(self, what: str, done: float, total: float) -> None:
        if self._stopping.is_set():
            raise _Stopped
