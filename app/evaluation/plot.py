"""The plot of `stableface evaluate`. One drawing serves PNG, SVG and PDF."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QLineF, QMarginsF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPen
from PySide6.QtSvg import QSvgGenerator

from stableface.app.evaluation.report import Rates, Report
from stableface.app.gui.theme import LIGHT
from stableface.models.folders import replacing

PAGE = QRect(0, 0, 900, 380)
RANKS, CURVE = QRectF(70, 72, 240, 250), QRectF(400, 72, 470, 250)
STRANGER_TICKS = (0, 0.5, 1, 2, 5, 10, 20, 50, 100)


def save_plot(title: str, report: Report, path: Path) -> None:
    drawn = QBuffer()  # Qt would not say why a file can't be written
    drawn.open(QBuffer.OpenModeFlag.WriteOnly)
    device = _device(path.suffix.lower(), drawn)
    with QPainter(device) as painter:
        painter.setWindow(PAGE)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(PAGE, QColor(LIGHT.card))
        _write(painter, title, QPointF(PAGE.center().x(), 24), size=16)
        _draw_ranks(painter, report.ranks)
        _draw_curve(painter, report)
    if isinstance(device, QImage):
        device.save(drawn, "PNG")  # type: ignore[call-overload]  # the stubs ask for bytes
    with replacing(path) as scratch:
        scratch.write_bytes(drawn.data().data())


def _device(suffix: str, output: QBuffer) -> QPaintDevice:
    if suffix == ".pdf":
        pdf = QPdfWriter(output)
        pdf.setPageSize(QPageSize(PAGE.size(), "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        return pdf
    if suffix == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(output)
        svg.setSize(PAGE.size())
        svg.setViewBox(PAGE)
        return svg
    return QImage(QSize(PAGE.size() * 2), QImage.Format.Format_RGB32)


def percent_ticks(lowest: float) -> range:
    """Round marks from below `lowest` up to 100, and never past it."""
    step = next((each for each in (1, 2, 5, 10) if 100 - 5 * each < lowest), 20)
    return range(100 - 5 * step, 101, step)


def _draw_ranks(painter: QPainter, ranks: Sequence[float]) -> None:
    width = RANKS.width() / len(ranks)
    middles = {f"rank {n + 1}": RANKS.left() + (n + 0.5) * width for n in range(len(ranks))}
    up = _draw_axes(painter, RANKS, percent_ticks(0), "probes, %", middles)
    for x, share in zip(middles.values(), ranks, strict=True):
        bar = QRectF(QPointF(x - 0.35 * width, up(share)), QPointF(x + 0.35 * width, up(0)))
        painter.fillRect(bar, QColor(LIGHT.accent))
        _write(painter, f"{share:g}", QPointF(x, up(share) - 11))


def _draw_curve(painter: QPainter, report: Report) -> None:
    if not report.curve:
        _write(painter, "A curve needs strangers, or two people.", CURVE.center(), LIGHT.muted)
        return
    points = [*report.curve, *filter(None, [report.as_shipped])]
    ticks = percent_ticks(min(each.named_right for each in points))
    marks = {f"{each:g}": _across(each) for each in STRANGER_TICKS}
    up = _draw_axes(painter, CURVE, ticks, "named right, %", marks)
    _write(painter, "strangers named, %", QPointF(CURVE.center().x(), CURVE.bottom() + 38))

    def place(rates: Rates) -> QPointF:
        return QPointF(_across(rates.strangers_named or 0), up(rates.named_right))

    painter.setPen(QPen(QColor(LIGHT.accent), 2))
    painter.drawPolyline([*map(place, report.curve)])
    for rates in report.curve:
        _draw_dot(painter, place(rates), LIGHT.accent, 3.5)
    if shipped := report.as_shipped:
        _draw_dot(painter, place(shipped), LIGHT.warning, 5)
        words = f"as shipped, {shipped.threshold:.2f}"
        _write(painter, words, place(shipped) + QPointF(62, -13), LIGHT.warning)


def _across(percent: float) -> float:
    """Linear near 0 and logarithmic further out."""
    return CURVE.left() + CURVE.width() * math.asinh(2 * percent) / math.asinh(200)


def _draw_axes(
    painter: QPainter, area: QRectF, ticks: range, name: str, marks: Mapping[str, float]
) -> Callable[[float], float]:
    """Returns where a percentage lies, from top to bottom."""

    def up(percent: float) -> float:
        return area.bottom() - area.height() * (percent - ticks[0]) / (ticks[-1] - ticks[0])

    for tick in ticks:
        painter.setPen(QPen(QColor(LIGHT.line), 1))
        painter.drawLine(QLineF(area.left(), up(tick), area.right(), up(tick)))
        _write(painter, str(tick), QPointF(area.left() - 20, up(tick)), LIGHT.muted)
    for text, x in marks.items():
        _write(painter, text, QPointF(x, area.bottom() + 15), LIGHT.muted)
    painter.save()
    painter.translate(area.left() - 48, area.center().y())
    painter.rotate(-90)
    _write(painter, name, QPointF())
    painter.restore()
    return up


def _draw_dot(painter: QPainter, centre: QPointF, colour: str, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(centre, radius, radius)


def _write(
    painter: QPainter, text: str, centre: QPointF, colour: str = LIGHT.text, size: int = 13
) -> None:
    font, area = QFont(), QRectF(0, 0, PAGE.width(), 2 * size)
    font.setPixelSize(size)
    area.moveCenter(centre)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
