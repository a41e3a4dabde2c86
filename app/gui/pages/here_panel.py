"""Who is here now, why Stableface thinks so, and what can be done about it."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QListWidget

from app.cli.reports import in_words
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import STRETCH, button, column, label, panel
from app.gui.widgets.stability_bars import StabilityBars
from app.live.recogniser import SeenFace
from enrollment.guide import HINTS
from models.faces.samples import Sample
from models.gallery.gallery import Person

REFRESH_MS = 200  # figures that change with every frame can't be read


class HerePanel(QFrame):
    selected = Signal(object)  # a track, or None
    enrol_wanted = Signal(object)  # samples of the face to enrol

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._faces: list[SeenFace] = []
        self.setProperty("role", "card")
        self.setFixedWidth(270)
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setProperty("role", "choices")
        self.list.setAccessibleName("Faces in view")
        self.list.currentRowChanged.connect(self._explain)
        self._nobody = label(role="muted")
        self.reason, self.bars = label(role="muted"), StabilityBars()
        self._enrol = button("Enrol this person", self._enrol_face, "primary")
        self._this_is = button("This is…", self._ask_who)
        self._why = panel(
            column(label("Why", "heading"), self.reason, self.bars, self._enrol, self._this_is)
        )
        self._invitation = panel(
            column(
                label("Start here", "heading"),
                label("Stableface knows nobody yet. Enrolling takes about a minute.", "muted"),
                button("Enrol the first person", lambda: self.enrol_wanted.emit([]), "primary"),
            )
        )
        heading = label("Here now", "heading")
        parts = heading, self._nobody, self.list, STRETCH, self._why, self._invitation
        self.setLayout(column(*parts, margin=14))
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        self._refresh()

    @property
    def face(self) -> SeenFace | None:
        index = self.list.currentRow()
        return self._faces[index] if 0 <= index < len(self._faces) else None

    def select(self, track: int | None) -> None:
        tracks = [face.track for face in self._faces]
        self.list.setCurrentRow(tracks.index(track) if track in tracks else 0)

    def _refresh(self) -> None:
        chosen = self.face
        self._faces = sorted(self._session.faces, key=lambda face: face.track)
        while self.list.count() > len(self._faces):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(self._faces) - self.list.count()))
        for index, face in enumerate(self._faces):
            self.list.item(index).setText(f"\u200e{in_words(face)}")
        self.select(chosen.track if chosen else None)
        self.list.setVisible(bool(self._faces))
        looking = self._session.feed is None or self._session.view.time
        self._nobody.setText("Nobody is in view." if looking else "Not looking for faces yet.")
        self._nobody.setVisible(not self._faces)
        self._explain()

    def _explain(self) -> None:
        face, people = self.face, self._session.contents.people
        self._why.setVisible(face is not None and bool(people))
        self._invitation.setVisible(not people)
        self.selected.emit(face.track if face else None)
        if face is None:
            return
        self.bars.show_scores(face.closest, face.threshold)
        self.reason.setText(_reason(face))
        for offer in (self._enrol, self._this_is):
            offer.setVisible(face.name is None)

    def _enrol_face(self) -> None:
        if (face := self.face) and (loop := self._session.loop):
            self._session.reads.submit(lambda _: loop.samples(face.track), self.enrol_wanted.emit)

    def _ask_who(self) -> None:
        """The samples are taken now: by the time of the answer, somebody else may stand there."""
        session, face, loop, feed = self._session, self.face, self._session.loop, self._session.feed
        if not (face and loop and feed):
            return

        def add(samples: list[Sample], person: Person) -> None:
            source = feed.source.label
            session.edit(
                f"Added this face to {person.name}.",
                lambda workspace: workspace.add_samples(person.name, source, samples),
            )

        def ask(samples: list[Sample]) -> None:
            text = "The last few seconds of this face are added to the person you choose."
            people = session.contents.people
            dialogs.ask_person(
                self, "Who is this?", text, people, "Add", lambda who: add(samples, who)
            )

        session.reads.submit(lambda _: loop.samples(face.track), ask)


def _reason(face: SeenFace) -> str:
    if face.name is not None:
        return "This face matches well enough to be named."
    if face.flaw:
        return f"The face is {face.flaw}. {HINTS[face.flaw]}."
    if face.closest and face.closest[0][1] > face.threshold:
        return "Too close to call: it fits two people, or another face fits better."
    return "It matches nobody well enough."
