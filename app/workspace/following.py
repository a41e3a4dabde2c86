"""The half of the workspace that knows things: all of it is in memory, and follows the disk."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from stableface.app.crashes import explain
from stableface.app.settings.file import Settings, edit_settings, load_settings
from stableface.app.workspace.changes import Changed, Subscriber, Subscribers
from stableface.app.workspace.contents import Contents
from stableface.app.workspace.startup import open_engine
from stableface.app.workspace.visit_writer import VisitWriter
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, unwatched
from stableface.core.tracks.presence import Visit
from stableface.models.engines.engine import Engine
from stableface.models.folders import signature
from stableface.models.gallery.errors import GalleryBusy, PersonGone
from stableface.models.gallery.gallery import Gallery, Person
from stableface.models.gallery.names import name_key
from stableface.models.gallery.snapshot import Snapshot
from stableface.models.gallery.store import GONE
from stableface.models.gallery.visits import expire_visits

POLL_SECONDS, LOOK_SECONDS = 0.05, 1.0


class _Closing(Exception):
    pass


class Following:
    """Any thread may use it. Attributes, `find`, `named` and `person` never touch the disk."""

    def __init__(self, home: Path, download: bool = True) -> None:
        self.home, self.download = home, download
        self.settings = Settings()
        self._gallery, self._subscribers = Gallery(home), Subscribers()
        self._contents = Contents(self._gallery, self._subscribers.tell)
        self._visit_writer = VisitWriter(self._gallery, partial(self._report, "visits"))
        self._troubles = dict.fromkeys(["settings", "gallery", "visits", "retention"], ("", ""))
        self._expired: object = None
        self._settling = threading.Lock()  # so that older settings never follow newer ones
        self._closing = threading.Event()
        self._follower = threading.Thread(
            target=self._follow, name="stableface-workspace", daemon=True
        )

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, progress: Progress = unwatched) -> None:
        """Read the settings and who is enrolled, which needs no engine."""
        self._read_settings()
        self._gallery.store.open(progress)
        self.refresh(progress)
        self._expire()

    def start(
        self, progress: Progress = unwatched, tell: Callable[[str], None] = lambda _: None
    ) -> Engine:
        """Get the engine and the snapshot ready too. After a failure it can be called again."""
        if not self._contents.listing.state.identity or not self._gallery.store.exists:
            self.open(progress)
        self._contents.use(open_engine(self._gallery, progress, tell, self.download))
        self.refresh(progress)
        return self.engine

    def follow(self) -> None:
        """Keep up with other processes, on a thread that nobody waits for."""
        if self._follower.ident is None:
            self._follower.start()

    def close(self) -> None:
        self._closing.set()
        self._visit_writer.close()
        if self._follower.is_alive():
            self._follower.join()

    def refresh(self, progress: Progress = unwatched) -> None:
        self._contents.refresh(progress)

    def subscribe(self, callback: Subscriber) -> Callable[[], None]:
        """It is called on any thread, and must not block. Returns how to unsubscribe."""
        return self._subscribers.add(callback)

    @property
    def people(self) -> Sequence[Person]:
        return self._contents.listing.people

    @property
    def snapshot(self) -> Snapshot | None:
        """None until `start`. Then a new object whenever something has changed."""
        return self._contents.snapshot

    @property
    def engine(self) -> Engine:
        if (snapshot := self.snapshot) is None:
            raise StablefaceError("Recognition isn't set up yet. Finish that first.")
        return snapshot.engine

    @property
    def engine_name(self) -> str | None:
        return self._contents.listing.state.engine

    @property
    def fell_back(self) -> bool:
        """Whether the gallery uses `classic` though the user never chose it."""
        return self._contents.listing.state.fell_back

    @property
    def trouble(self) -> str:
        """What is going wrong in the background, or nothing."""
        return next((words for _, words in self._troubles.values() if words), "")

    def find(self, name: str) -> Person | None:
        return self._contents.listing.by_key.get(name_key(name))

    def named(self, name: str) -> Person:
        if person := self.find(name):
            return person
        raise StablefaceError(f'Nobody is enrolled as "{name}". See `stableface people list`.')

    def person(self, person: str) -> Person:
        if found := self._contents.listing.by_id.get(person):
            return found
        raise PersonGone

    def change_settings(self, **changes: Any) -> Settings:
        """For values that don't depend on the old ones."""
        return self.edit_settings(lambda settings: replace(settings, **changes))

    def edit_settings(self, edit: Callable[[Settings], Settings]) -> Settings:
        """`edit` gets them as they are on disk, while other processes wait."""
        edit_settings(self.home, edit)
        self._read_settings()
        self._expire()
        return self.settings

    def log_visit(self, visit: Visit) -> None:
        """Never waits. Logging a visit again changes its end."""
        self._visit_writer.put(visit.id, visit)

    def forget_visit(self, visit: str) -> None:
        self._visit_writer.put(visit, None)

    def _read_settings(self) -> None:
        """A file with a mistake raises, and leaves the last good settings in force."""
        with self._settling:
            before, self.settings = self.settings, load_settings(self.home)
        if before != self.settings:
            self._subscribers.tell(Changed.SETTINGS)

    def _expire(self) -> None:
        """Once a day, and when the period changes."""
        days = self.settings.retention_days
        due = date.today(), days, self._contents.listing.state.identity

        def expire() -> None:
            if days and self._expired != due:
                with suppress(GalleryBusy), self._gallery.store.hurried():
                    expire_visits(self._gallery, days)
                    self._expired = due

        self._attempt("retention", expire)

    def _follow(self) -> None:
        """Asking for the file's signature is far cheaper than opening it, but can miss a change."""
        store, seen, looked_at = self._gallery.store, None, 0.0
        with store.hurried():
            while not self._closing.wait(POLL_SECONDS):
                self._attempt("settings", self._read_settings)
                now = signature(store.path)
                if now != seen or time.monotonic() - looked_at > LOOK_SECONDS:
                    self._attempt("gallery", self._look)
                    self._expire()
                    seen, looked_at = now, time.monotonic()

    def _look(self) -> None:
        def stop_when_closing(what: str, done: float, total: float) -> None:
            if self._closing.is_set():
                raise _Closing

        if self._contents.listing.state.identity:  # it has been opened
            with suppress(GalleryBusy, _Closing):
                self._contents.keep_up(stop_when_closing)
            if not self._gallery.store.exists:
                raise self._gallery.store.trouble(GONE)

    def _attempt(self, subject: str, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            self._report(subject, error)
        else:
            self._report(subject, None)

    def _report(self, subject: str, error: Exception | None) -> None:
        kind = repr(error) if error else ""
        if kind != self._troubles[subject][0]:  # or the log would grow every second
            words = explain(error) if error else ""
            lead = "Visits are not being saved. " if words and subject == "visits" else ""
            self._troubles[subject] = kind, lead + words
            self._subscribers.tell(Changed.TROUBLE)
