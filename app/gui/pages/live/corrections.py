"""Putting a live face right: "This is…" for a missed one, and "Not Ben" for a wrongly named one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, label, short
from stableface.app.gui.widgets.dialogs import Question
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.layouts import STRETCH, row
from stableface.app.gui.widgets.people_dialogs import ask_person, ask_same_person
from stableface.app.insights.likeness import (
    likeliest_people,
    nearest_samples,
    pictures_if_different,
)
from stableface.app.recognition.seen import SeenFace
from stableface.enrollment.draft import Draft
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Person


class Corrections(QObject):
    """The samples are taken at the click: by the time of an answer, somebody else may be there."""

    enrol_wanted = Signal(object)  # samples of the face to enrol
    samples_wanted = Signal(str, list)  # a person, and the samples of theirs to look at

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._parent = parent
        self._session = session
        self._workspace = session.workspace

    def ask_who(self, camera: str, face: SeenFace) -> None:
        self._offer_people(camera, self._session.samples(camera, face.track))

    def reject(self, camera: str, face: SeenFace) -> None:
        session = self._session
        person = face.person
        name = face.name
        assert person and name is not None
        samples = session.samples(camera, face.track)
        if worker := session.worker(camera):
            worker.reject(face.track)
        session.say(f"Took the name {name} from that face.")
        if samples:
            session.read(
                lambda: nearest_samples(self._workspace, person, camera, samples),
                partial(self._show_cause, camera, samples, person, name),
            )

    def _show_cause(
        self, camera: str, samples: list[Sample], person: str, name: str, drew: dict[int, bytes]
    ) -> None:
        seen = FaceStrip([sample.jpeg for sample in samples])
        theirs = FaceStrip(list(drew.values()))

        def review() -> None:
            question.accept()
            self.samples_wanted.emit(person, list(drew))

        def enrol() -> None:
            self._session.sources.select(camera)
            self.enrol_wanted.emit(samples)

        heading = label(f"The samples of {short(name)} that are most like it", "strong", wrap=False)
        cause = row(heading, STRETCH, button("Review them", review, "link"))
        text = "The name is off this face and its visit. Say who it is, to keep the two apart."
        question = Question(self._parent, f"Not {name}", text, seen, cause, theirs, width=560)
        question.cancel.setText("Leave it unknown")
        if len(self._session.people) > 1:
            question.offer("This is…", lambda: self._offer_people(camera, samples, but=person))
        question.ask("Enrol this person", enrol)

    def _offer_people(self, camera: str, samples: Sequence[Sample], but: str = "") -> None:
        def ask(found: tuple[Draft, list[Person]]) -> None:
            draft, people = found
            ask_person(
                self._parent,
                self._session,
                "Who is this?",
                "These pictures are added to the person you choose. The likeliest come first.",
                [each for each in people if each.id != but],
                "Add",
                lambda who: self._check(replace(draft, name=who.name, person=who.id)),
                pictures=[sample.jpeg for sample in draft.samples],
            )

        self._session.read(lambda: likeliest_people(self._workspace, camera, samples), ask)

    def _check(self, draft: Draft) -> None:
        def decide(others: list[bytes]) -> None:
            if not others:
                self._save(draft)
                return
            title = f"This may not be {draft.name}"
            text = f"If it is somebody else, they will be named {draft.name} from now on."
            seen = "This face", [sample.jpeg for sample in draft.samples]
            theirs = draft.name, others
            insist = partial(self._save, replace(draft, insisted=True))
            ask_same_person(self._parent, title, text, seen, theirs, "Add anyway", insist)

        self._session.read(lambda: pictures_if_different(self._workspace, draft), decide)

    def _save(self, draft: Draft) -> None:
        self._session.edit(lambda: self._workspace.save(draft))
