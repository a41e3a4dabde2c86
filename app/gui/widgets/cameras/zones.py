"""A camera's zones to ignore: drawing them on its picture, and the offer of one."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, label, named
from stableface.app.gui.widgets.dialogs import Question
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row
from stableface.app.gui.widgets.overlay import draw_zone
from stableface.app.gui.widgets.video_view import VideoView
from stableface.core.detection import Box
from stableface.core.zones import Zone, lies_in

WHOLE = 1, 1  # the picture's size, in a zone's own units
SMALLEST = STEP = 0.02
FIRST = Zone(0.35, 0.35, 0.3, 0.3)
ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Up: -1j, Qt.Key.Key_Down: 1j}
HOW = (
    "Drag over a television, a poster or the street. Nobody is seen there, not even someone who "
    "stands in front of it. Space chooses a zone, the arrow keys move it, and Shift resizes."
)
OFFER = "The marked spot keeps raising alarms. Is it a television or the street?"


class ZoneEditor(VideoView):
    edited = Signal()

    def __init__(self, session: Session, camera: str, zones: list[Zone]) -> None:
        """The last zone is the chosen one."""
        super().__init__(session, camera)
        self.zones = zones
        self._corner: QPointF | None = None  # where a drag began
        self._drawn: Zone | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def add(self, zone: Zone = FIRST) -> None:
        self.zones.append(zone)
        self.setFocus()
        self._changed()

    def remove(self) -> None:
        del self.zones[-1:]
        self._changed()

    def draw_over(self, painter: QPainter, area: QRectF) -> None:
        zones = [*self.zones, *filter(None, [self._drawn])]
        for place, zone in enumerate(zones, 1):
            draw_zone(painter, self.zone_on_screen(zone), marked=place == len(zones))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._corner = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._corner is not None:
            zone = self.zone_at(QRectF(self._corner, event.position()).normalized())
            self._drawn = zone if min(zone.width, zone.height) >= SMALLEST else None
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drawn, self._drawn, self._corner = self._drawn, None, None
        if drawn:
            self.add(drawn)
        else:  # a click chooses
            self.zones.sort(key=lambda each: self.zone_on_screen(each).contains(event.position()))
            self._changed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove()
        elif key == Qt.Key.Key_Space:
            self.zones = self.zones[1:] + self.zones[:1]
            self._changed()
        elif key in ARROWS and self.zones:
            resizes = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.zones[-1] = self._nudged(self.zones[-1], STEP * ARROWS[key], resizes)
            self._changed()
        else:
            super().keyPressEvent(event)

    def _nudged(self, zone: Zone, by: complex, resizes: bool) -> Zone:
        x, y, width, height = zone
        if resizes:
            width = max(SMALLEST, width + by.real)
            height = max(SMALLEST, height + by.imag)
        else:
            x = min(max(0, x + (-by.real if self.mirrored else by.real)), 1 - width)
            y = min(max(0, y + by.imag), 1 - height)
        return Zone.of(Box(x, y, width, height), WHOLE)

    def _changed(self) -> None:
        self.update()
        self.edited.emit()


def edit_zones(parent: QWidget, session: Session, camera: str, *proposed: Zone) -> None:
    zones = [*session.zones(camera), *proposed]
    editor = named(ZoneEditor(session, camera, zones), f"Zones to ignore: {camera}")
    editor.setFixedHeight(min(420, parent.window().height() - 230))
    remove = button("Remove the zone", editor.remove)
    remove.setEnabled(bool(zones))
    editor.edited.connect(lambda: remove.setEnabled(bool(editor.zones)))
    tools = row(button("Add a zone", editor.add), remove, STRETCH)
    question = Question(parent, "Zones to ignore", HOW, editor, tools, width=680)
    question.ask("Save", lambda: session.sources.change(camera, ignore=tuple(editor.zones)))


class ZoneOffer(Panel):
    """Under a camera. A spot that was declined isn't offered again while the window is open."""

    def __init__(self, session: Session, camera: str) -> None:
        super().__init__(role="notice")
        self._session = session
        self._camera = camera
        self._declined: list[Zone] = []
        self.zone: Zone | None = None
        answers = row(
            button("Ignore it…", self._accept), button("Keep watching it", self._decline), STRETCH
        )
        self.setLayout(column(label(OFFER), answers, margin=8, gap=6))
        self.hide()

    def refresh(self) -> None:
        worker = self._session.worker(self._camera)
        zone = worker.trouble_spot if worker else None
        settled = [
            each.box(WHOLE) for each in (*self._session.zones(self._camera), *self._declined)
        ]
        self.zone = None if zone and lies_in(zone.box(WHOLE), settled) else zone
        self.setVisible(self.zone is not None)

    def _accept(self) -> None:
        if self.zone:
            edit_zones(self, self._session, self._camera, self.zone)

    def _decline(self) -> None:
        self._declined += filter(None, [self.zone])
        self.refresh()
