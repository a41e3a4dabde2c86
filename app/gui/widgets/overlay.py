"""Boxes and name chips, for the live view and for annotated copies.

The kinds differ in shape as well as colour: a named face has a solid box, a stranger a dashed one,
a photo or screen a crossed one, and a face that can't be judged only corners.
"""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen

from stableface.app.gui.painting import as_image, draw_box
from stableface.app.recognition.seen import SeenFace
from stableface.core.arrays import Picture
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason

NAMED = QColor("#4fe0c6")
UNKNOWN = QColor("#ffffff")
UNCLEAR = QColor("#ffc861")
SPOOF = QColor("#ff9b80")
INK = QColor("#06221e")
SHADE = QColor(12, 15, 17, 205)
USUAL_CHIP, LONGEST_CHIP = 90, 260
CHIP_HEIGHT = 26


def annotated(picture: Picture, faces: Sequence[SeenFace]) -> Picture:
    copy = np.array(picture)
    height, width = copy.shape[:2]
    image = as_image(copy)
    zoom = max(1, min(height, width) / 540)  # chips stay legible on a large photo
    with QPainter(image) as painter:
        painter.scale(zoom, zoom)
        frame = QRectF(0, 0, width / zoom, height / zoom)
        boxes = [QRectF(*(side / zoom for side in face.box)) for face in faces]
        for face, box in zip(faces, boxes, strict=True):
            draw_face(painter, face, box, frame, boxes)
    return copy


def caption(face: SeenFace) -> str:
    if face.name is not None:
        return face.name
    if face.reason is Reason.LOOKING:
        return "Looking…"
    if face.reason in (Reason.SPOOF, Reason.FURNITURE) or isinstance(face.reason, Flaw):
        return str(face.reason).capitalize()
    return "Unknown"


def draw_face(
    painter: QPainter,
    face: SeenFace,
    box: QRectF,
    frame: QRectF,
    all_boxes: Sequence[QRectF],
    selected: bool = False,
    advice: str = "",
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    named = face.name is not None
    spoof = face.reason is Reason.SPOOF
    unclear = face.reason in (Reason.LOOKING, Reason.FURNITURE) or isinstance(face.reason, Flaw)
    colour = NAMED if named else SPOOF if spoof else UNCLEAR if unclear else UNKNOWN
    width = 3.5 if selected else 2
    outline = QPen(colour, width)
    if colour is UNKNOWN:
        outline.setDashPattern([4, 3])
    for pen in (QPen(QColor(0, 0, 0, 70), width + 2), outline):  # the first shows on white
        painter.setPen(pen)
        if unclear:
            painter.drawLines(_corners(box))
        else:
            painter.drawRoundedRect(box, 10, 10)
        if spoof:
            painter.drawLine(box.topRight() + QPointF(-3, 3), box.bottomLeft() + QPointF(3, -3))
    spot = _chip_spot(box, frame, all_boxes, CHIP_HEIGHT * (2 if advice else 1))
    if named:
        note = f"{face.percent} · unchecked" if face.unchecked else face.percent
        _draw_chip(painter, spot, frame, caption(face), note, INK, NAMED)
    else:
        _draw_chip(painter, spot, frame, caption(face), "", colour, SHADE)
    if advice:
        _draw_chip(painter, spot + QPointF(0, CHIP_HEIGHT), frame, advice, "", UNKNOWN, SHADE, 12)


def draw_zone(painter: QPainter, zone: QRectF, marked: bool = False, hatched: bool = True) -> None:
    if hatched:
        painter.fillRect(zone, QColor(0, 0, 0, 90))
        painter.fillRect(zone, QBrush(QColor(255, 255, 255, 110), Qt.BrushStyle.BDiagPattern))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(UNCLEAR, 3) if marked else QPen(UNKNOWN, 1))
    painter.drawRect(zone)


def _chip_spot(box: QRectF, frame: QRectF, faces: Sequence[QRectF], height: float) -> QPointF:
    """The middle of its top edge: below the face, or above it if that covers fewer faces."""

    def covered(top: float) -> int:
        chip = QRectF(box.center().x() - USUAL_CHIP / 2, top, USUAL_CHIP, height)
        return sum(map(chip.intersects, faces))

    below = min(box.bottom() + 6, frame.bottom() - height)
    above = max(box.top() - 6 - height, frame.top())
    return QPointF(box.center().x(), min(below, above, key=covered))


def _corners(box: QRectF) -> list[QLineF]:
    arm = min(box.width(), box.height()) / 4
    return [
        line
        for x, across in ((box.left(), arm), (box.right(), -arm))
        for y, down in ((box.top(), arm), (box.bottom(), -arm))
        for line in (QLineF(x, y, x + across, y), QLineF(x, y, x, y + down))
    ]


def _draw_chip(
    painter: QPainter,
    top: QPointF,
    frame: QRectF,
    text: str,
    note: str,
    ink: QColor,
    paper: QColor,
    size: int = 14,
) -> None:
    """The note is drawn apart, so that a right-to-left name can't reorder it."""
    font = QFont()
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if note else QFont.Weight.Normal)
    metrics = QFontMetricsF(font)
    pad = 11
    text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, LONGEST_CHIP)
    note_width = metrics.horizontalAdvance(note) + 6 if note else 0
    width = metrics.horizontalAdvance(text) + note_width + 2 * pad
    left = max(frame.left(), min(top.x() - width / 2, frame.right() - width))
    chip = QRectF(left, top.y(), width, CHIP_HEIGHT)
    draw_box(painter, chip, CHIP_HEIGHT / 2, paper)
    painter.setPen(ink)
    painter.setFont(font)
    painter.drawText(chip.adjusted(0, 0, -note_width, 0), Qt.AlignmentFlag.AlignCenter, text)
    font.setWeight(QFont.Weight.Normal)
    painter.setFont(font)
    right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    painter.drawText(chip.adjusted(0, 0, -pad, 0), right, note)
