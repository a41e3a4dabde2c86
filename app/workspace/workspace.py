"""All that the window does with the gallery. No Qt here, and one thread uses each Workspace."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from app.crashes import LOG_NAME
from app.workspace.gathering import Tell
from app.workspace.settings import FILE_NAME as SETTINGS_NAME
from app.workspace.startup import open_engine
from core.errors import StablefaceError
from core.progress import Progress, unwatched
from enrollment.enrolment import Enrolment, lookalike
from models.engines.engine import Engine, load_engine
from models.faces.samples import Sample, Take
from models.gallery.archive import import_archive
from models.gallery.change import Change
from models.gallery.gallery import Gallery, Person, UndoBlocked
from models.gallery.snapshot import load_snapshot, switch_engine


@dataclass(frozen=True)
class Contents:
    people: Sequence[Person] = ()
    engine: str | None = None
    revision: int = -1


@dataclass(frozen=True)
class Review:
    """A finished recording, before it is saved."""

    enrolment: Enrolment
    foreign: bool  # it doesn't look like the person whose name it has
    lookalike: str | None
    notes: Sequence[str] = ()


class Workspace:
    def __init__(self, home: Path, download: bool) -> None:
        self._home, self._download = home, download
        self.progress: Progress = unwatched
        self._history: list[tuple[str, Change]] = []

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self._home)

    @property
    def engine(self) -> Engine:
        if (name := self.gallery.engine) is None:
            raise StablefaceError("Recognition isn't set up yet. Finish that first.")
        return load_engine(name, download=False)

    def close(self) -> None:
        if "gallery" in vars(self):
            self.gallery.store.close()

    def start(self, tell: Tell) -> Engine:
        engine = open_engine(self.gallery, self.progress, tell, self._download)
        load_snapshot(self.gallery, engine, self.progress)
        return engine

    def warm_up(self) -> None:
        """Compile the learning kernels now, rather than in the middle of a recording."""
        recipe = self.engine.recipe
        recipe.learner().replay(recipe.strangers.faces[:2], steps=1)

    def switch(self, name: str) -> None:
        engine = load_engine(name, self.progress, self._download)
        switch_engine(self.gallery, engine, self.progress)

    def contents(self, unless: Contents) -> Contents:
        with self.gallery.store.reading():
            if self.gallery.revision == unless.revision:
                return unless
            return Contents(self.gallery.people(), self.gallery.engine, self.gallery.revision)

    def edit(self, description: str, change: Callable[["Workspace"], Change]) -> None:
        self._history.append((description, change(self)))

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def import_file(self, path: Path) -> str:
        imported = import_archive(self.gallery, path, self.progress)
        self._history.append((imported.summary, imported.change))
        return imported.summary

    def undo(self) -> str:
        if not self._history:
            return "There is nothing to undo."
        description, change = self._history[-1]
        try:
            self.gallery.undo(change)
        except UndoBlocked:
            self._history.pop()  # it never will work, and must not hide those before it
            raise
        self._history.pop()
        return f"Undone: {description}"

    def erase(self) -> None:
        self.gallery.erase()
        self._history.clear()
        for name in (SETTINGS_NAME, LOG_NAME):
            (self._home / name).unlink(missing_ok=True)

    def begin(self, name: str) -> Enrolment:
        return Enrolment(self.gallery, self.engine, name)

    def review(self, enrolment: Enrolment, foreign: bool, notes: Sequence[str] = ()) -> Review:
        engine, faces = enrolment.engine, np.vstack([take.faces for take in enrolment.takes])
        snapshot = load_snapshot(self.gallery, engine, self.progress)
        other = lookalike(faces, snapshot, engine, enrolment.name)
        return Review(enrolment, foreign, other, notes)

    def add_samples(self, name: str, source: str, samples: Sequence[Sample]) -> Change:
        if not samples:
            raise StablefaceError("There is no clear picture of that face yet. Try again.")
        enrolment = self.begin(name)
        enrolment.add(Take(source, samples, [enrolment.engine.vectors(each) for each in samples]))
        return enrolment.save(self.gallery)

    def add_takes(self, name: str, recorded: Enrolment) -> Change:
        """Save a recording under another name than it was made for."""
        enrolment = Enrolment(self.gallery, recorded.engine, name)
        for take in recorded.takes:
            enrolment.add(take)
        return enrolment.save(self.gallery)
