"""What the widgets that paint themselves are drawn with."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QIcon,
    QImage,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from stableface.app.gui.theme import Colours, colours
from stableface.core.arrays import Picture


def as_image(picture: Picture) -> QImage:
    """It shares the picture's memory."""
    height, width = picture.shape[:2]
    return QImage(picture.data, width, height, picture.strides[0], QImage.Format.Format_BGR888)


def draw_box(
    painter: QPainter, area: QRectF, radius: float, fill: str | QColor | QBrush, outline: str = ""
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(outline) if outline else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)
    painter.drawRoundedRect(area, radius, radius)


def draw_outline(painter: QPainter, area: QRectF, radius: float, colour: str, width: float) -> None:
    painter.setPen(QPen(QColor(colour), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area, radius, radius)


def draw_picture(painter: QPainter, area: QRectF, radius: float, image: QImage) -> None:
    """As a brush, because a clip would leave the corners jagged."""
    scale = area.width() / max(1, image.width())
    brush = QBrush(image)
    brush.setTransform(QTransform(scale, 0, 0, scale, area.left(), area.top()))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    draw_box(painter, area, radius, brush)


def rounded_icon(image: QImage, side: int, radius: float) -> QIcon:
    """Clear, for an image that is null."""
    rounded = QPixmap(side, side)
    rounded.fill(Qt.GlobalColor.transparent)
    if not image.isNull():
        with QPainter(rounded) as painter:
            draw_picture(painter, QRectF(rounded.rect()), radius, image)
    icon = QIcon(rounded)
    icon.addPixmap(rounded, QIcon.Mode.Selected)  # or Qt tints it
    return icon


def draw_text(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: str | QColor,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
) -> None:
    """One line, which ends in … where there is no room for it."""
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.setPen(QColor(colour))
    painter.drawText(area, align, text)


class Canvas(QWidget):
    """A widget that paints itself in the theme's colours."""

    def draw(self, painter: QPainter, theme: Colours) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter, colours())
