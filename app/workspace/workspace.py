"""The one owner of the gallery, engine, snapshot, settings and undo. No Qt here."""

import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time
from functools import partial
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from stableface.app.crashes import LOG_NAME
from stableface.app.settings import passwords
from stableface.app.settings.file import FILE_NAME, edit_settings, load_settings
from stableface.app.settings.schema import Settings
from stableface.app.workspace.changes import Changed
from stableface.app.workspace.contents import Contents
from stableface.app.workspace.history import History, Step
from stableface.app.workspace.inbox import Inbox
from stableface.app.workspace.polling import poll
from stableface.app.workspace.saving import require_same_person, save_drafts
from stableface.app.workspace.startup import open_engine
from stableface.app.workspace.troubles import Troubles
from stableface.app.workspace.writer import Writer
from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, Tell, ignore
from stableface.core.tracks.presence import Visit
from stableface.enrollment.draft import Draft
from stableface.models.archive.exporting import export_gallery
from stableface.models.archive.importing import import_archive
from stableface.models.engines.engine import Engine, load_engine
from stableface.models.faces.samples import Sample
from stableface.models.gallery import edits, visits
from stableface.models.gallery.attendance import Attendance, attendance
from stableface.models.gallery.change import Change
from stableface.models.gallery.derived import (
    Derived,
    derive,
    first_views,
    samples_of,
    switch_engine,
    vectors_of,
)
from stableface.models.gallery.edits import NewPerson
from stableface.models.gallery.errors import GalleryBusy, PersonGone
from stableface.models.gallery.gallery import Gallery, Person
from stableface.models.gallery.groups import Status, regroup
from stableface.models.gallery.names import name_key
from stableface.models.gallery.register import set_late_after, set_marks
from stableface.models.gallery.snapshot import Snapshot
from stableface.models.gallery.store import GONE
from stableface.models.gallery.visits import Selection, Sighting
from stableface.models.inbox.cards import dismiss


class _Closing(Exception):
    pass


class Workspace:
    """Any thread may use it. Its properties, `find`, `named` and `person` never touch the disk.

    Every edit goes by ids and returns the sentence that describes it. By then `people` and
    `snapshot` show it.
    """

    def __init__(self, home: Path, download: bool = True) -> None:
        self.home = home
        self.download = download
        self.settings = Settings()
        self.gallery = Gallery(home)  # for reading
        self.history = History(lambda change: edits.undo(self.gallery, change, self.inbox.expire))
        self._subscribers: list[Callable[[Changed], object]] = []
        self._contents = Contents(self.gallery, self._tell)
        self._troubles = Troubles(partial(self._tell, Changed.TROUBLE))
        self._visit_writer = Writer(
            self.gallery, self._save_visits, partial(self._troubles.attempt, "visits")
        )
        self.inbox: Inbox = Inbox(self, partial(self._troubles.attempt, "inbox"))
        self._expired: object = None
        self._settling = threading.Lock()  # so that older settings never follow newer ones
        self._editing = threading.Lock()  # keeps the history in the order of the edits
        self._closing = threading.Event()
        self._poller = threading.Thread(target=self._poll, name="stableface-workspace", daemon=True)

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, progress: Progress = ignore) -> None:
        """Read the settings and who is enrolled, which needs no engine."""
        self.read_settings()
        self.gallery.store.open(progress)
        self.refresh(progress)
        self.expire()

    def start(self, progress: Progress = ignore, tell: Tell = ignore, warm: bool = True) -> Engine:
        """Get the engine and the snapshot ready too. After a failure it can be called again.

        A command needn't be `warm`: it may do without the kernels, or open its cameras meanwhile.
        """
        if not self._contents.listing.state.identity or not self.gallery.store.exists:
            self.open(progress)
        self._contents.use(open_engine(self.gallery, progress, tell, self.download))
        self.refresh(progress)
        if warm:
            self.engine.spec.warm_up()
        return self.engine

    def follow(self) -> None:
        """Keep up with other processes, on a thread that nobody waits for."""
        if self._poller.ident is None:
            self._poller.start()

    def close(self) -> None:
        self._closing.set()
        self._visit_writer.close()
        self.inbox.close()
        if self._poller.is_alive():
            self._poller.join()

    def refresh(self, progress: Progress = ignore) -> None:
        self._contents.refresh(progress)

    def subscribe(self, callback: Callable[[Changed], object]) -> Callable[[], None]:
        """It is called on any thread, and must not block. Returns how to unsubscribe."""
        self._subscribers.append(callback)
        return lambda: self._subscribers.remove(callback)

    @property
    def people(self) -> Sequence[Person]:
        return self._contents.listing.people

    @property
    def snapshot(self) -> Snapshot | None:
        """None until `start`. Then a new object whenever something has changed."""
        return self._contents.snapshot

    @property
    def ready_snapshot(self) -> Snapshot:
        if (snapshot := self.snapshot) is None:
            raise StablefaceError("Recognition isn't set up yet. Finish that first.")
        return snapshot

    @property
    def engine(self) -> Engine:
        return self.ready_snapshot.engine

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
        return self._troubles.first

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

    def read_settings(self) -> None:
        """A file with a mistake raises, and leaves the last good settings in force."""
        with self._settling:
            before = self.settings
            self.settings = load_settings(self.home)
        if before != self.settings:
            self._tell(Changed.SETTINGS)

    def change_settings(self, **changes: Any) -> Settings:
        """For values that don't depend on the old ones."""
        return self.edit_settings(lambda settings: replace(settings, **changes))

    def edit_settings(self, edit: Callable[[Settings], Settings]) -> Settings:
        """`edit` gets them as they are on disk, while other processes wait."""
        was_on = self.settings.inbox
        edit_settings(self.home, edit)
        self.read_settings()
        if was_on and not self.settings.inbox:  # this erasure waits its turn, or says why not
            with self._changing(), self.gallery.store.writing():
                self.inbox.expire()
        self.expire()
        return self.settings

    def log_visit(self, visit: Visit) -> None:
        """Never waits. Logging a visit again changes its end."""
        self._visit_writer.put(visit.id, visit)

    def forget_visit(self, visit: str) -> None:
        self._visit_writer.put(visit, None)

    def flush_visits(self) -> None:
        self._visit_writer.flush()

    def sample(self, sample: int) -> Sample | None:
        return self.gallery.sample(sample)

    def derived(self, person: str) -> Derived:
        return derive(self.gallery, self.engine, person)

    def faces(self, person: str) -> Floats:
        """(count, p)"""
        return self.derived(person).faces

    def first_views(self, samples: Collection[int]) -> dict[int, Floats]:
        return first_views(vectors_of(self.gallery, self.engine, samples))

    def visits(
        self, first_day: date | None = None, last_day: date | None = None, person: str | None = None
    ) -> list[Sighting]:
        return list(visits.each_visit(self.gallery, Selection(first_day, last_day, person)))

    def attendance(
        self, first_day: date | None = None, last_day: date | None = None, person: str | None = None
    ) -> list[Attendance]:
        return list(attendance(self.gallery, Selection(first_day, last_day, person)))

    def save(self, draft: Draft) -> str:
        return self.save_all([draft])

    def save_all(self, drafts: Sequence[Draft], progress: Progress = ignore) -> str:
        """Raises DifferentPeople or PersonGone, and then saves none. It can be called again."""
        self.refresh()  # the engine may have been switched
        return self._edit(lambda: save_drafts(self.gallery, self.engine, drafts, progress))

    def rename(self, person: str, name: str) -> str:
        return self._edit(lambda: edits.rename(self.gallery, person, name))

    def choose_portrait(self, person: str, sample: int) -> str:
        return self._edit(lambda: edits.choose_portrait(self.gallery, person, sample))

    def merge(self, person: str, into: str, insisted: bool = False) -> str:
        """Raises DifferentPeople if they may be two people, unless the user has `insisted`."""

        def merged() -> Change:
            with self.gallery.store.writing():
                if not insisted:
                    self.check_merge(person, into)
                return edits.merge(self.gallery, person, into)

        return self._edit(merged)

    def check_merge(self, person: str, into: str) -> None:
        with self.gallery.store.reading() as db:
            name = self.gallery.person(person).name
            samples = samples_of(db, person)
        require_same_person(self.gallery, self.engine, samples, f"the samples of {name}", into)

    def move_samples(
        self, samples: Collection[int], to: str | NewPerson, insisted: bool = False
    ) -> str:
        def moved() -> Change:
            with self.gallery.store.writing():
                if not insisted and not isinstance(to, NewPerson):
                    require_same_person(self.gallery, self.engine, samples, "those samples", to)
                return edits.move_samples(self.gallery, samples, to)

        return self._edit(moved)

    def remove_samples(self, samples: Collection[int]) -> str:
        return self._edit(lambda: edits.remove_samples(self.gallery, samples))

    def delete(self, *people: str) -> str:
        return self._edit(lambda: edits.delete(self.gallery, *people))

    def regroup(
        self, people: Collection[str], join: Sequence[str] = (), leave: Sequence[str] = ()
    ) -> str:
        return self._edit(lambda: regroup(self.gallery, people, join, leave))

    def record_consent(self, person: str) -> str:
        return self._edit(lambda: edits.record_consent(self.gallery, person))

    def import_file(
        self, path: Path, progress: Progress = ignore, restore: bool | None = None
    ) -> str:
        """Raises DeletedPeople unless `restore` says whether such people come back."""
        days = self.settings.retention_days
        adding = partial(import_archive, self.gallery, path, progress, days, restore)
        return self._edit(adding, progress)

    def delete_visit(self, visit: str) -> str:
        return self._edit(lambda: visits.delete_visit(self.gallery, visit))

    def reassign_visit(self, visit: str, person: str) -> str:
        return self._edit(lambda: visits.reassign_visit(self.gallery, visit, person))

    def mark(self, group: str, cells: Sequence[tuple[str, date]], status: Status | None) -> str:
        return self._edit(lambda: set_marks(self.gallery, group, cells, status))

    def set_late_after(self, group: str, late_after: time | None) -> str:
        return self._edit(lambda: set_late_after(self.gallery, group, late_after))

    def dismiss(self, *cards: str) -> str:
        return self._edit(lambda: dismiss(self.gallery, *cards))

    def remember(self, step: Step) -> str:
        """For Undo: something that was done, and is more than an edit of the gallery."""
        with self._changing():
            self.history.add_step(step)
        return step.sentence

    def undo(self) -> str:
        with self._changing():
            return self.history.undo()

    def redo(self) -> str:
        with self._changing():
            return self.history.redo()

    def export(
        self, path: Path, progress: Progress = ignore, only: Collection[str] | None = None
    ) -> str:
        """It replaces a file of that name, so ask first."""
        return export_gallery(self.gallery, path, progress, only)

    def switch_engine(self, name: str, progress: Progress = ignore) -> str:
        """It also starts a workspace whose own engine can't be loaded."""
        engine = load_engine(name, progress, self.download)
        switch_engine(self.gallery, engine, progress)
        self._contents.use(engine)
        self.refresh(progress)
        return f"The gallery now uses the {name} engine."

    def clear_visits(self) -> str:
        with self._changing():
            visits.clear_visits(self.gallery)
        return "Deleted all visits."

    def erase(self) -> str:
        """Everyone, the settings, their passwords and the log, for good."""
        with self._changing():
            edits.erase(self.gallery)
            self.history.clear()
            passwords.forget_all(self.settings)
            for name in (FILE_NAME, LOG_NAME):
                (self.home / name).unlink(missing_ok=True)
            self.read_settings()
        return "Erased everything."

    def expire(self) -> None:
        """Old visits, and the inbox: once an hour, and when the settings change."""
        settings = self.settings
        days = settings.retention_days
        now = date.today(), datetime.now().hour
        due = now, days, settings.inbox, settings.inbox_days, self._contents.listing.state.identity

        def expire() -> None:
            if self._expired != due:
                with suppress(GalleryBusy), self.gallery.store.hurried():
                    if days:
                        visits.expire_visits(self.gallery, days)
                    self.inbox.expire()
                    self._expired = due

        self._troubles.attempt("expiry", expire)

    def _tell(self, changed: Changed) -> None:
        for callback in list(self._subscribers) if changed else ():
            callback(changed)

    def _edit(self, edit: Callable[[], Change], progress: Progress = ignore) -> str:
        with self._changing(progress):
            self.history.add(change := edit())
        return " ".join([change.sentence, *change.notes])

    @contextmanager
    def _changing(self, progress: Progress = ignore) -> Iterator[None]:
        try:
            with self._editing:
                yield
        finally:
            self._tell(Changed.HISTORY)
        with suppress(StablefaceError):  # the edit stands; the next look shows it or says why not
            self.refresh(progress)

    def _save_visits(self, batch: Mapping[str, Visit | None]) -> None:
        forgotten = [key for key, visit in batch.items() if visit is None]
        visits.save_visits(self.gallery, filter(None, batch.values()), forgotten)

    def _poll(self) -> None:
        def read_settings() -> bool:
            return not self._troubles.attempt("settings", self.read_settings)

        def read_gallery() -> bool:
            self._troubles.attempt("gallery", self._keep_up)
            self.expire()
            return True  # SQLite writes in place, so a signature can miss a change

        files = {self.home / FILE_NAME: read_settings, self.gallery.store.path: read_gallery}
        with self.gallery.store.hurried():
            poll(files, self._closing)

    def _keep_up(self) -> None:
        def stop_when_closing(what: str, done: float, total: float) -> None:
            if self._closing.is_set():
                raise _Closing

        if self._contents.listing.state.identity:  # it has been opened
            with suppress(GalleryBusy, _Closing):
                self._contents.keep_up(stop_when_closing)
            if not self.gallery.store.exists:
                raise self.gallery.store.trouble(GONE)
