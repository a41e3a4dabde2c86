"""Putting a live face right: "This is…" for a missed one, and "Not Ben" for a wrongly named one."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from stableface.app.cameras.rejection import reject
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, label, short
from stableface.app.gui.widgets.dialogs import Question
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.layouts import STRETCH, row
from stableface.app.gui.widgets.naming import Naming
from stableface.app.insights.likeness import (
    likeliest_people,
    nearest_samples,
)
from stableface.app.recognition.seen import SeenFace
from stableface.enrollment.draft import Draft
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Person


class Subject(NamedTuple):
    """The samples are taken at the click: by the time of an answer, somebody else may be there."""

    camera: str
    track: int
    samples: list[Sample]


class Corrections(QObject):
    enrol_wanted = Signal(object, list)  # an enrolled person or None, and samples of the face
    samples_wanted = Signal(str, list)  # a person, and the samples of theirs to look at

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._parent = parent
        self._session = session
        self._workspace = session.workspace

    def enrol(self, camera: str, face: SeenFace) -> None:
        self._record(self._subject(camera, face))

    def ask_who(self, camera: str, face: SeenFace) -> None:
        self._offer_people(self._subject(camera, face))

    def reject(self, camera: str, face: SeenFace) -> None:
        subject = self._subject(camera, face)
        worker = self._session.worker(camera)
        person = face.person
        if not (worker and person):
            return

        def look_for_the_cause() -> None:
            said = self._workspace.history.next_undo or ""
            if subject.samples:
                self._session.read(
                    lambda: nearest_samples(self._workspace, person, camera, subject.samples),
                    partial(self._show_cause, subject, person, face.name or "", said),
                )

        rejection = partial(reject, self._workspace, worker, face.track, person)
        self._session.edit(rejection, look_for_the_cause)

    def _subject(self, camera: str, face: SeenFace) -> Subject:
        return Subject(camera, face.track, self._session.samples(camera, face.track))

    def _record(self, subject: Subject, person: str | None = None) -> None:
        self._session.sources.select(subject.camera)
        self.enrol_wanted.emit(person, subject.samples)

    def _show_cause(
        self, subject: Subject, person: str, name: str, said: str, drew: dict[int, bytes]
    ) -> None:
        seen = FaceStrip([sample.jpeg for sample in subject.samples])
        theirs = FaceStrip(list(drew.values()))

        def review() -> None:
            question.accept()
            self.samples_wanted.emit(person, list(drew))

        heading = label(f"The samples of {short(name)} that are most like it", "strong", wrap=False)
        cause = row(heading, STRETCH, button("Review them", review, "link"))
        text = "The name is off this face and its visit. Say who it is, to keep the two apart."
        question = Question(self._parent, f"Not {name}", text, seen, cause, theirs, width=560)
        question.cancel.setText("Leave it unknown")
        question.offer("Undo", partial(self._session.undo_if_last, said))
        question.offer("This is…", lambda: self._offer_people(subject, but=person))
        question.ask("Enrol this person", partial(self._record, subject))

    def _offer_people(self, subject: Subject, but: str = "") -> None:
        def ask(found: tuple[Draft, list[Person]]) -> None:
            draft, people = found
            save = partial(self._save, subject)
            naming = Naming(self._parent, self._session, save, partial(self._record, subject))
            naming.ask(draft, [each for each in people if each.id != but])

        rank = partial(likeliest_people, self._workspace, subject.camera, subject.samples)
        self._session.read(rank, ask)

    def _save(self, subject: Subject, draft: Draft) -> None:
        worker = self._session.worker(subject.camera)

        def save() -> str:
            said = self._workspace.save(draft)
            if worker and draft.person:  # in case that name had been taken from it
                worker.accept(subject.track, draft.person)
            return said

        self._session.edit(save)
