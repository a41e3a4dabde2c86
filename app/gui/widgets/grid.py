"""A grid of pictures with captions, for people and for samples. Only what is in view is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from app.gui.theme import colours
from app.gui.widgets.thumbnails import Thumbnails

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


@dataclass(frozen=True)
class Tile:
    sample: int
    title: str
    lines: Sequence[str] = ()  # with any, the tile is a card that also shows its title
    badge: str = ""


class TileModel(QAbstractListModel):
    tiles: Sequence[Tile] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.tiles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        tile = self.tiles[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join([tile.title, *tile.lines, tile.badge])
        return tile.title if role == Qt.ItemDataRole.DisplayRole else None


class Grid(QListView):
    def __init__(self, name: str, thumbnails: Thumbnails, size: QSize) -> None:
        super().__init__()
        self.tiles = TileModel(self)
        self.setModel(self.tiles)
        self.setItemDelegate(_TilePainter(self, thumbnails, size))
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setMovement(QListView.Movement.Static)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(24)
        thumbnails.loaded.connect(self.viewport().update)

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        if tiles != self.tiles.tiles:
            self.tiles.beginResetModel()
            self.tiles.tiles = tiles
            self.tiles.endResetModel()

    def selected_samples(self) -> list[int]:
        return [self.tiles.tiles[index.row()].sample for index in self.selectedIndexes()]


class _TilePainter(QStyledItemDelegate):
    def __init__(self, grid: Grid, thumbnails: Thumbnails, size: QSize) -> None:
        super().__init__(grid)
        self._tiles, self._thumbnails, self._size = grid.tiles, thumbnails, size

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile, theme, flag = self._tiles.tiles[index.row()], colours(), QStyle.StateFlag
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = picture = QRectF(option.rect).adjusted(2, 2, -6, -6)
        if tile.lines:
            area = area.adjusted(0, 0, -4, -4)
            painter.setPen(QColor(theme.line))
            painter.setBrush(
                QColor(theme.hover if option.state & flag.State_MouseOver else theme.card)
            )
            painter.drawRoundedRect(area, 10, 10)
            picture = QRectF(area.center().x() - 60, area.top() + 14, 120, 120)
            self._write(painter, tile, area.adjusted(8, 144, -8, 0), option.font)
        self._thumbnails.draw(painter, tile.sample, picture, 60 if tile.lines else 8)
        if tile.badge:
            width = option.fontMetrics.horizontalAdvance(tile.badge) + 16
            badge = QRectF(picture.center().x() - width / 2, picture.bottom() - 22, width, 20)
            painter.setBrush(QColor(theme.accent))
            painter.drawRoundedRect(badge, 10, 10)
            painter.setFont(option.font)
            painter.setPen(QColor(theme.on_accent))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, tile.badge)
        if option.state & (flag.State_Selected | flag.State_HasFocus):
            painter.setPen(
                QPen(QColor(theme.accent), 4 if option.state & flag.State_Selected else 1)
            )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(area, 9, 9)
        painter.restore()

    def _write(self, painter: QPainter, tile: Tile, area: QRectF, font: QFont) -> None:
        bold, theme = QFont(font), colours()
        bold.setWeight(QFont.Weight.DemiBold)
        lines = [
            (tile.title, bold, theme.text),
            *((each, font, theme.muted) for each in tile.lines),
        ]
        for text, face, colour in lines:
            metrics = QFontMetrics(face)
            painter.setFont(face)
            painter.setPen(QColor(colour))
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
            painter.drawText(area, Qt.AlignmentFlag.AlignHCenter, text)
            area = area.adjusted(0, metrics.height() + 2, 0, 0)
