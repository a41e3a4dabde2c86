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
from stableface.app.recognition.seen import SeenFace
from stableface.app.workspace.workspace import Workspace
from stableface.core.arrays import Floats, evenly
from stableface.core.errors import StablefaceError
from stableface.enrollment.draft import Draft, take_of
from stableface.enrollment.one_person import may_join, resemblances
from stableface.models.engines.engine import Engine
from stableface.models.faces.samples import Sample, Take
from stableface.models.gallery.gallery import Person

SHOWN = 7  # pictures fill a strip, and "This is…" adds no more than it shows
NO_PICTURE = "There is no clear picture of that face yet. Try again when it is alone and nearer."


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


def likeliest_people(
    workspace: Workspace, camera: str, samples: Sequence[Sample]
) -> tuple[Draft, list[Person]]:
    snapshot = workspace.snapshot
    people = {each.id: each for each in workspace.people}
    assert snapshot  # it has named the faces
    draft = Draft(snapshot.engine, "", takes=[_clear_take(snapshot.engine, camera, samples)])
    ranked = [snapshot.ids[index] for index, _ in resemblances(draft.faces, snapshot)]
    return draft, [people.pop(each) for each in ranked if each in people] + list(people.values())


def pictures_if_different(workspace: Workspace, draft: Draft) -> list[bytes]:
    """Of the person whom the draft is for, if it may show somebody else."""
    person = draft.person
    draft = draft.under(workspace.engine)
    assert person
    known = workspace.faces(person)
    if may_join(known, draft.faces, draft.engine.spec):
        return []
    return list(_most_like(workspace, person, known).values())


def nearest_samples(
    workspace: Workspace, person: str, camera: str, samples: Sequence[Sample]
) -> dict[int, bytes]:
    return _most_like(workspace, person, _clear_take(workspace.engine, camera, samples).faces)


def _clear_take(engine: Engine, camera: str, samples: Sequence[Sample]) -> Take:
    """A few of the samples, without those that the engine can make nothing of."""
    take = take_of(engine, camera, samples[evenly(len(samples), SHOWN)])
    clear = [index for index, vectors in enumerate(take.vectors) if len(vectors)]
    if not clear:
        raise StablefaceError(NO_PICTURE)
    kept = [take.samples[each] for each in clear]
    return Take(camera, kept, [take.vectors[each] for each in clear])


def _most_like(workspace: Workspace, person: str, faces: Floats) -> dict[int, bytes]:
    """The person's samples that are most like these faces, by id, the closest first."""
    likeness = workspace.engine.spec.cohort.likeness
    centre = faces.mean(axis=0)[None]
    vectors = workspace.derived(person).vectors
    scores = {each: likeness(ys, centre).max() for each, ys in vectors.items() if len(ys)}
    closest = sorted(scores, key=lambda each: -scores[each])[:SHOWN]
    return {each: sample.jpeg for each in closest if (sample := workspace.sample(each))}
