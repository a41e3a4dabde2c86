"""The one owner of the gallery, engine, snapshot, settings and undo, for the window and for every
command. No Qt here."""

import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from stableface.app.crashes import LOG_NAME
from stableface.app.settings import file as settings
from stableface.app.settings import passwords
from stableface.app.workspace.changes import Changed
from stableface.app.workspace.following import Following
from stableface.app.workspace.history import History
from stableface.app.workspace.saving import require_same_person, save_drafts
from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, unwatched
from stableface.enrollment.draft import Draft
from stableface.models.archive.exporting import export_gallery
from stableface.models.archive.importing import import_archive
from stableface.models.engines.engine import load_engine
from stableface.models.faces.samples import Sample
from stableface.models.gallery import edits, visits
from stableface.models.gallery.attendance import Attendance, attendance
from stableface.models.gallery.change import Change
from stableface.models.gallery.derived import Derived, derive, samples_of, switch_engine
from stableface.models.gallery.edits import NewPerson
from stableface.models.gallery.gallery import Recording, StoredSample
from stableface.models.gallery.visits import Selection, Sighting

__all__ = ["Changed", "NewPerson", "Workspace"]


class Workspace(Following):
    """Every edit goes by ids and returns the sentence that describes it. By then `people` and
    `snapshot` show it."""

    def __init__(self, home: Path, download: bool = True) -> None:
        super().__init__(home, download)
        self._history = History(self._gallery)
        self._editing = threading.Lock()  # keeps the history in the order of the edits

    def recordings(self, person: str) -> list[Recording]:
        return self._gallery.recordings(person)

    def samples(self, person: str) -> list[StoredSample]:
        return self._gallery.samples(person)

    def sample_ids(self, person: str) -> dict[str, list[int]]:
        """For each recording. Far quicker than `samples`."""
        return self._gallery.sample_ids(person)

    def sample(self, sample: int) -> Sample | None:
        return self._gallery.sample(sample)

    def derived(self, person: str) -> Derived:
        return derive(self._gallery, self.engine, person)

    def faces(self, person: str) -> Floats:
        """(count, p)"""
        return self.derived(person).faces

    def visits(
        self, first_day: date | None = None, last_day: date | None = None, person: str | None = None
    ) -> list[Sighting]:
        return list(self.iter_visits(Selection(first_day, last_day, person)))

    def attendance(
        self, first_day: date | None = None, last_day: date | None = None, person: str | None = None
    ) -> list[Attendance]:
        return list(self.iter_attendance(Selection(first_day, last_day, person)))

    def iter_visits(self, selection: Selection) -> Iterator[Sighting]:
        """Read as they are taken, for a log of millions."""
        return visits.each_visit(self._gallery, selection)

    def iter_attendance(self, selection: Selection) -> Iterator[Attendance]:
        return attendance(self._gallery, selection)

    def visit_span(self) -> tuple[date, date] | None:
        return visits.visit_span(self._gallery)

    def save(self, draft: Draft) -> str:
        return self.save_all([draft])

    def save_all(self, drafts: Sequence[Draft]) -> str:
        """Raises DifferentPeople or PersonGone, and then saves none. It can be called again."""
        self.refresh()  # the engine may have been switched
        return self._edit(lambda: save_drafts(self._gallery, self.engine, drafts))

    def rename(self, person: str, name: str) -> str:
        return self._edit(lambda: edits.rename(self._gallery, person, name))

    def choose_portrait(self, person: str, sample: int) -> str:
        return self._edit(lambda: edits.choose_portrait(self._gallery, person, sample))

    def merge(self, person: str, into: str, insisted: bool = False) -> str:
        """Raises DifferentPeople if they may be two people, unless the user has `insisted`."""

        def merged() -> Change:
            with self._gallery.store.writing():
                if not insisted:
                    self.check_merge(person, into)
                return edits.merge(self._gallery, person, into)

        return self._edit(merged)

    def check_merge(self, person: str, into: str) -> None:
        with self._gallery.store.reading() as db:
            name, samples = self._gallery.person(person).name, samples_of(db, person)
        require_same_person(self._gallery, self.engine, samples, f"the samples of {name}", into)

    def move_samples(
        self, samples: Collection[int], to: str | NewPerson, insisted: bool = False
    ) -> str:
        def moved() -> Change:
            with self._gallery.store.writing():
                if not insisted and not isinstance(to, NewPerson):
                    require_same_person(self._gallery, self.engine, samples, "those samples", to)
                return edits.move_samples(self._gallery, samples, to)

        return self._edit(moved)

    def remove_samples(self, samples: Collection[int]) -> str:
        return self._edit(lambda: edits.remove_samples(self._gallery, samples))

    def delete(self, person: str) -> str:
        return self._edit(lambda: edits.delete(self._gallery, person))

    def import_file(self, path: Path, progress: Progress = unwatched) -> str:
        days = self.settings.retention_days
        return self._edit(lambda: import_archive(self._gallery, path, progress, days), progress)

    def delete_visit(self, visit: str) -> str:
        return self._edit(lambda: visits.delete_visit(self._gallery, visit))

    def reassign_visit(self, visit: str, person: str) -> str:
        return self._edit(lambda: visits.reassign_visit(self._gallery, visit, person))

    @property
    def next_undo(self) -> str | None:
        return self._history.next_undo

    @property
    def next_redo(self) -> str | None:
        return self._history.next_redo

    def undo(self) -> str:
        with self._changing():
            return self._history.undo()

    def redo(self) -> str:
        with self._changing():
            return self._history.redo()

    def export(self, path: Path, progress: Progress = unwatched) -> str:
        """It replaces a file of that name, so ask first."""
        return export_gallery(self._gallery, path, progress)

    def switch_engine(self, name: str, progress: Progress = unwatched) -> str:
        """It also starts a workspace whose own engine can't be loaded."""
        engine = load_engine(name, progress, self.download)
        switch_engine(self._gallery, engine, progress)
        self._contents.use(engine)
        self.refresh(progress)
        return f"The gallery now uses the {name} engine."

    def clear_visits(self) -> str:
        with self._changing():
            visits.clear_visits(self._gallery)
        return "Deleted all visits."

    def erase(self) -> str:
        """Everyone, the settings, their passwords and the log, for good."""
        with self._changing():
            edits.erase(self._gallery)
            self._history.clear()
            _forget_passwords(self.settings)
            for name in (settings.FILE_NAME, LOG_NAME):
                (self.home / name).unlink(missing_ok=True)
            self._read_settings()
        return "Erased everything."

    def _edit(self, edit: Callable[[], Change], progress: Progress = unwatched) -> str:
        with self._changing(progress):
            self._history.add(change := edit())
        return " ".join([change.sentence, *change.notes])

    @contextmanager
    def _changing(self, progress: Progress = unwatched) -> Iterator[None]:
        try:
            with self._editing:
                yield
        finally:
            self._subscribers.tell(Changed.HISTORY)
        with suppress(
            StablefaceError
        ):  # the edit stands, and the next look shows it or says why not
            self.refresh(progress)


def _forget_passwords(saved: settings.Settings) -> None:
    for camera in saved.cameras:
        if camera.locked:
            passwords.forget(passwords.for_camera(camera.name), camera.source)
    for purpose in ("webhook", "mqtt"):
        if (address := getattr(saved.destinations, purpose)) and address.locked:
            passwords.forget(purpose, address.shown)
