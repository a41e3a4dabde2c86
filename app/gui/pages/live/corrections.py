"""Putting a live face right: "This is…" for a missed one, and "Not Ben" for a wrongly named one."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from stableface.app.cameras.rejection import reject
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, label, short
from stableface.app.gui.widgets.dialogs import Question, ask_consent
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.layouts import STRETCH, row
from stableface.app.gui.widgets.people_dialogs import ask_person, ask_same_person
from stableface.app.insights.likeness import (
    likeliest_people,
    nearest_samples,
    pictures_if_different,
    would_be_named,
)
from stableface.app.recognition.seen import SeenFace
from stableface.enrollment.draft import Draft
from stableface.enrollment.review import addressed
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Person

ABOUT_A_NEW_PERSON = (
    "These few pictures are a weak start: they may be missed when they turn, or in other light. "
    "Record more, on their page, makes the name surer."
)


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
            ask_person(
                self._parent,
                self._session,
                "Who is this?",
                "These pictures go to the person you choose. The likeliest come first.",
                [each for each in people if each.id != but],
                "Add",
                lambda who: self._check(subject, replace(draft, name=who.name, person=who.id)),
                [sample.jpeg for sample in draft.samples],
                lambda name: self._enrol_as(subject, replace(draft, name=name)),
            )

        rank = partial(likeliest_people, self._workspace, subject.camera, subject.samples)
        self._session.read(rank, ask)

    def _enrol_as(self, subject: Subject, draft: Draft) -> None:
        if (draft := addressed(draft, self._workspace)).person:
            self._check(subject, draft)
            return
        pictures = FaceStrip([sample.jpeg for sample in draft.samples])
        title = f"Enrol {short(draft.name, 40)}?"
        save = partial(self._save, subject, replace(draft, consented=True))
        ask_consent(self._parent, title, ABOUT_A_NEW_PERSON, "Enrol", save, pictures)

    def _check(self, subject: Subject, draft: Draft) -> None:
        def compare() -> tuple[list[bytes], bool]:
            others = pictures_if_different(self._workspace, draft)
            return others, not others or would_be_named(self._workspace, draft)

        def decide(compared: tuple[list[bytes], bool]) -> None:
            others, is_enough = compared
            if not others:
                self._save(subject, draft)
                return
            name = short(draft.name)
            text = f"If you add them, this face may be named {name}, even if it is somebody else."
            record = None
            if not is_enough:
                text = (
                    f"These few pictures won't be enough to get this face named {name}. "
                    "If it is them, record a minute of them as they look now."
                )
                record = "Record more…", partial(self._record, subject, draft.person)
            title = f"This may not be {draft.name}"
            sides = ("This face", [each.jpeg for each in draft.samples]), (draft.name, others)
            insist = partial(self._save, subject, replace(draft, insisted=True))
            ask_same_person(self._parent, title, text, *sides, "Add anyway", insist, record)

        self._session.read(compare, decide)

    def _save(self, subject: Subject, draft: Draft) -> None:
        worker = self._session.worker(subject.camera)

        def save() -> str:
            said = self._workspace.save(draft)
            if worker and draft.person:  # in case that name had been taken from it
                worker.accept(subject.track, draft.person)
            return said

        self._session.edit(save)
