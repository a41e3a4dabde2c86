"""Who is here now, why Stableface thinks so, and what can be done about it."""

import math
import time
from collections.abc import Callable, Container
from dataclasses import dataclass, replace

from PySide6.QtCore import QSignalBlocker, QSize, QTimer, Signal
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QPushButton

from stableface.app.gui.pages.live.corrections import Corrections
from stableface.app.gui.painting import as_image, rounded_icon
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, choices, label, literal, once, short
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, scrolling
from stableface.app.gui.widgets.overlay import caption
from stableface.app.gui.widgets.stability_bars import StabilityBars
from stableface.app.recognition.seen import SeenFace
from stableface.core.detection import Detection
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.enrollment.guide import HINTS
from stableface.models.faces.frames import Frame
from stableface.models.faces.pictures import framing, warp

REFRESH_MS = 200  # figures that change with every frame can't be read
ROWS_IN_VIEW = 4
ICON = 30
REACTION_SECONDS = 0.6  # a click that comes sooner after a change was aimed before it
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


@dataclass(frozen=True)
class InView:
    camera: str
    face: SeenFace
    picture: QIcon
    has_left: bool = False

    @property
    def key(self) -> tuple[str, int]:
        return self.camera, self.face.track


class HerePanel(Panel):
    selected = Signal(str, int)  # a camera and a track

    def __init__(self, session: Session) -> None:
        super().__init__(role="card", width=276)
        self._session = session
        self._in_view: list[InView] = []
        self._picked = "", 0  # the user's choice outlasts a moment without its face
        self.chosen: InView | None = None
        self._replaced_at = -math.inf  # when it last changed without the user's doing
        self.corrections = Corrections(self, session)
        self.list = choices("Faces in view")
        self.list.setProperty("dense", True)
        self.list.setIconSize(QSize(ICON, ICON))
        self.list.currentRowChanged.connect(self._pick)
        self._nobody = label(role="muted")
        self.reason = label(role="muted")
        self.bars = StabilityBars()
        self._why = Panel(column(self.reason, self.bars, row(self.bars.link, STRETCH), gap=8))

        self._enrol = self._offer("Enrol this person", self.corrections.enrol, "primary")
        self._this_is = self._offer("This is…", self.corrections.ask_who)
        self._not = self._offer("", self.corrections.reject)
        self._unchecked = self._offer(
            "Turn the check off for this camera", lambda camera, _: session.stop_checking(camera)
        )
        self._offers = self._enrol, self._this_is, self._not, self._unchecked
        middle = scrolling(column(self._nobody, self.list, self._why, STRETCH))
        parts = label("Here now", "heading"), middle, row(*self._offers, gap=6)
        self.setLayout(column(*parts, margin=12, gap=8))
        self._timer = QTimer(self, interval=REFRESH_MS)
        self._timer.timeout.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def select(self, camera: str, track: int) -> None:
        self._picked = camera, track
        self._refresh()
        self._replaced_at = -math.inf

    def _pick(self, place: int) -> None:
        if 0 <= place < len(self._in_view):
            self.chosen = self._in_view[place]
            self._picked = self.chosen.key
            self._replaced_at = -math.inf
        self._explain()

    def _refresh(self) -> None:
        if any(offer.isDown() for offer in self._offers):
            return  # a click must act on the face that it began on
        session = self._session
        cameras = [
            each for each in session.cameras.workers if session.sources.alone in (None, each)
        ]
        self._in_view = [
            InView(camera, face, _close_up(view.frame, face, self.devicePixelRatioF()))
            for camera in cameras
            if (view := session.view(camera))
            for face in sorted(view.faces, key=lambda face: face.track)
            if face.reason is not Reason.FURNITURE or (camera, face.track) == self._picked
        ]
        self._choose(cameras)
        with QSignalBlocker(self.list):
            self._fill_list(with_cameras=len(cameras) > 1)
        rows = min(ROWS_IN_VIEW, self.list.count())
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0))
        self.list.setVisible(bool(rows))
        looking = not cameras or any(session.view(camera) for camera in cameras)
        self._nobody.setText("Nobody is in view." if looking else "Not looking for faces yet.")
        self._nobody.setVisible(not rows)
        self._explain()

    def _choose(self, cameras: Container[str]) -> None:
        """The same face as before. While the user is about to act, even one that has left."""
        before = self.chosen
        rows = self._in_view
        same = [each for each in rows if each.key == self._picked]
        if before:
            same += [each for each in rows if each.key == before.key]
            same += [each for each in rows if before.face.person == (each.face.person or "")]
            is_aimed_at = self.underMouse() or any(each.hasFocus() for each in self._offers)
            if is_aimed_at and not same and before.camera in cameras:
                same = [replace(before, has_left=True)]
                rows.insert(self.list.currentRow(), same[0])
        self.chosen = next(iter(same or rows), None)
        if before and self.chosen and _is_another(before, self.chosen):
            self._replaced_at = time.monotonic()

    def _fill_list(self, with_cameras: bool) -> None:
        while self.list.count() > len(self._in_view):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(self._in_view) - self.list.count()))
        for index, each in enumerate(self._in_view):
            face = each.face
            note = "left" if each.has_left else face.percent * (face.name is not None)
            where = f" · {each.camera}" * with_cameras
            item = self.list.item(index)
            item.setText(f"\u200e{caption(face)}" + f"\u200e ({note})" * bool(note) + where)
            item.setIcon(each.picture)
            if each is self.chosen:
                self.list.setCurrentRow(index)

    def _explain(self) -> None:
        chosen = self.chosen
        spoof = chosen is not None and chosen.face.reason is Reason.SPOOF
        named = chosen is not None and chosen.face.name is not None
        self._why.setVisible(chosen is not None)
        is_somebody = chosen is not None and chosen.face.reason is not Reason.FURNITURE
        for offer in (self._enrol, self._this_is):
            offer.setVisible(is_somebody and not named and not spoof)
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

    def _offer(
        self, text: str, act: Callable[[str, SeenFace], object], role: str = ""
    ) -> QPushButton:
        def act_on_the_chosen() -> None:
            if time.monotonic() - self._replaced_at < REACTION_SECONDS:
                self._session.say("Another face had just taken that place, so nothing was done.")
            elif self.chosen:
                act(self.chosen.camera, self.chosen.face)

        return once(button(text, act_on_the_chosen, role))


def _is_another(before: InView, now: InView) -> bool:
    """Whether a click that was meant for the one would now do something else."""
    person = before.face.person
    if now.key == before.key:
        return now.face.person not in (None, person)
    return person is None or now.face.person != person


def _close_up(frame: Frame, face: SeenFace, pixel_ratio: float) -> QIcon:
    side = round(ICON * pixel_ratio)
    matrix = framing(Detection(face.box), side / 1.25, side)
    pixels = warp(frame.picture, matrix, side)
    return rounded_icon(as_image(pixels), side, side / 2)


def _reason(face: SeenFace) -> str:
    if isinstance(face.reason, Flaw):
        return f"The face is {face.reason}. {HINTS[face.reason]}."
    return REASONS[face.reason] + UNCHECKED * face.unchecked
