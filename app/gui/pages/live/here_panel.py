"""Who is here now, why Stableface thinks so, and what can be done about it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent

from stableface.app.gui.pages.live.corrections import Corrections
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, choices, label, literal, short
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, scrolling
from stableface.app.gui.widgets.overlay import caption
from stableface.app.gui.widgets.stability_bars import StabilityBars
from stableface.app.recognition.seen import SeenFace
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.enrollment.guide import HINTS

REFRESH_MS = 200  # figures that change with every frame can't be read
ROWS_IN_VIEW = 4
REASONS = {
    None: "This face matches well enough to be named.",
    Reason.NOBODY_ENROLLED: "Nobody is enrolled yet.",
    Reason.NO_MATCH: "It matches nobody well enough.",
    Reason.TOO_CLOSE: "Too close to call: it fits two people, or another face has that name.",
    Reason.LOOKING: "A name needs a few clear looks.",
    Reason.SPOOF: "It looks like a photo or a screen, so it gets no name. If it is a real "
    "person, try more light, or turn the check off for this camera.",
    Reason.FURNITURE: "It has never moved, like a portrait, so it gets no name or event.",
    Reason.REJECTED: "You took the name from this face.",
}
UNCHECKED = " It could be a photo: the check needs a colour picture."


class InView(NamedTuple):
    camera: str
    face: SeenFace


class HerePanel(Panel):
    selected = Signal(str, int)  # a camera and a track

    def __init__(self, session: Session) -> None:
        super().__init__(role="card", width=276)
        self._session = session
        self._in_view: list[InView] = []
        self._picked = "", 0  # the user's choice outlasts a moment without its face
        self.corrections = Corrections(self, session)
        self.list = choices("Faces in view")
        self.list.currentRowChanged.connect(self._pick)
        self._nobody = label(role="muted")
        self.reason = label(role="muted")
        self.bars = StabilityBars()
        self._why = Panel(column(self.reason, self.bars, row(self.bars.link, STRETCH), gap=8))

        self._enrol = button("Enrol this person", self._enrol_face, "primary")
        self._this_is = button("This is…", lambda: self._correct(self.corrections.ask_who))
        self._not = button("", lambda: self._correct(self.corrections.reject))
        self._unchecked = button("Turn the check off for this camera", self._stop_checking)
        about = label("Stableface knows nobody yet. Enrolling takes about a minute.", "muted")
        enrol_first = button("Enrol the first person", self._enrol_face, "primary")
        self._invitation = Panel(column(label("Start here", "heading"), about, enrol_first))
        middle = scrolling(column(self._nobody, self.list, self._why, STRETCH))
        offers = row(self._enrol, self._this_is, self._not, self._unchecked, gap=6)
        parts = label("Here now", "heading"), middle, offers, self._invitation
        self.setLayout(column(*parts, margin=12, gap=8))
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    @property
    def chosen(self) -> InView | None:
        index = self.list.currentRow()
        return self._in_view[index] if 0 <= index < len(self._in_view) else None

    def select(self, camera: str, track: int) -> None:
        self._picked = camera, track
        self._refresh()

    def _pick(self) -> None:
        if chosen := self.chosen:
            self._picked = chosen.camera, chosen.face.track
        self._explain()

    def _refresh(self) -> None:
        if any(offer.isDown() for offer in (self._enrol, self._this_is, self._not)):
            return  # a click must act on the face that it began on
        session = self._session
        cameras = [
            each for each in session.cameras.workers if session.sources.alone in (None, each)
        ]
        self._in_view = [
            InView(camera, face)
            for camera in cameras
            for face in sorted(session.faces(camera), key=lambda face: face.track)
            if face.reason is not Reason.FURNITURE or (camera, face.track) == self._picked
        ]
        with QSignalBlocker(self.list):
            self._fill_list(with_cameras=len(cameras) > 1)
        rows = min(ROWS_IN_VIEW, self.list.count())
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0))
        self.list.setVisible(bool(rows))
        looking = not cameras or any(session.view(camera) for camera in cameras)
        self._nobody.setText("Nobody is in view." if looking else "Not looking for faces yet.")
        self._nobody.setVisible(not rows)
        self._explain()

    def _fill_list(self, with_cameras: bool) -> None:
        while self.list.count() > len(self._in_view):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(self._in_view) - self.list.count()))
        for index, (camera, face) in enumerate(self._in_view):
            sure = f"\u200e ({face.percent})" * (face.name is not None)
            where = f" · {camera}" * with_cameras
            self.list.item(index).setText(f"\u200e{caption(face)}{sure}{where}")
        places = [(each.camera, each.face.track) for each in self._in_view]
        self.list.setCurrentRow(places.index(self._picked) if self._picked in places else 0)

    def _explain(self) -> None:
        chosen = self.chosen
        anyone = bool(self._session.people)
        spoof = chosen is not None and chosen.face.reason is Reason.SPOOF
        named = chosen is not None and chosen.face.name is not None
        self._why.setVisible(chosen is not None and (anyone or spoof))
        self._invitation.setVisible(self._session.opened and not anyone and not spoof)
        is_somebody = chosen is not None and chosen.face.reason is not Reason.FURNITURE
        for offer in (self._enrol, self._this_is):
            offer.setVisible(is_somebody and anyone and not named and not spoof)
        self._not.setVisible(named)
        self._unchecked.setVisible(spoof)
        if chosen is None:
            return
        face = chosen.face
        self.selected.emit(chosen.camera, face.track)
        closest = [] if spoof else [(match.name, match.stability) for match in face.closest]
        self.bars.show_scores(closest, face.threshold)
        self.reason.setText(_reason(face))
        self._not.setText(literal(f"Not {short(face.name or '')}"))

    def _correct(self, correction: Callable[[str, SeenFace], None]) -> None:
        if chosen := self.chosen:
            correction(*chosen)

    def _enrol_face(self) -> None:
        if chosen := self.chosen:
            self._session.sources.select(chosen.camera)
        samples = self._session.samples(chosen.camera, chosen.face.track) if chosen else []
        self.corrections.enrol_wanted.emit(samples)

    def _stop_checking(self) -> None:
        if chosen := self.chosen:
            self._session.stop_checking(chosen.camera)


def _reason(face: SeenFace) -> str:
    if isinstance(face.reason, Flaw):
        return f"The face is {face.reason}. {HINTS[face.reason]}."
    return REASONS[face.reason] + UNCHECKED * face.unchecked
