"""Pictures with captions, for people, recordings and samples. Only what is in view is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import (
    QAbstractListModel,
    QPointF,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyleOptionViewItem

from stableface.app.gui.painting import draw_box, draw_outline, draw_text
from stableface.app.gui.theme import colours
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.basics import plain_tip
from stableface.app.gui.widgets.cells import ROOT, Index, select_rows, set_up_cells

PORTRAIT = 84
BADGE = 19  # pixels high. It is never drawn over a picture.


class Shape(Enum):
    PICTURE = auto()  # and nothing else
    CARD = auto()  # a round picture above the words
    ROW = auto()  # a small picture beside them


@dataclass(frozen=True)
class Tile:
    sample: int
    title: str
    lines: Sequence[str] = ()
    badge: str = ""
    alarming: bool = False  # the badge


class TileModel(QAbstractListModel):
    tiles: Sequence[Tile] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.tiles)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        tile = self.tiles[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join(filter(None, [tile.title, *tile.lines, tile.badge]))
        if role == Qt.ItemDataRole.ToolTipRole and tile.lines:  # they may have been cut short
            return plain_tip("\n".join([tile.title, *tile.lines]))
        return tile.title if role == Qt.ItemDataRole.DisplayRole else None


class Grid(QListView):
    def __init__(self, name: str, thumbnails: Thumbnails, shape: Shape) -> None:
        super().__init__()
        self.tiles = TileModel(self)
        self.setModel(self.tiles)
        self._thumbnails = thumbnails
        self._shape = shape
        line = self.fontMetrics().height() + 1
        sizes = {
            Shape.PICTURE: QSize(92, 92),
            Shape.CARD: QSize(152, PORTRAIT + 3 * line + BADGE + 34),
            Shape.ROW: QSize(100, 3 * line + 16),
        }
        mode = self.ViewMode.ListMode if shape is Shape.ROW else self.ViewMode.IconMode
        set_up_cells(self, name, sizes[shape], self._draw, mode)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.verticalScrollBar().setSingleStep(24)
        thumbnails.loaded.connect(self.viewport().update)

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        """The selection stays for as long as the same pictures do."""
        if [each.sample for each in tiles] == [each.sample for each in self.tiles.tiles]:
            self.tiles.tiles = tiles
            self.viewport().update()
        else:
            self.tiles.beginResetModel()
            self.tiles.tiles = tiles
            self.tiles.endResetModel()

    def selected_samples(self) -> list[int]:
        return [self.tiles.tiles[index.row()].sample for index in self.selectedIndexes()]

    def select_samples(self, samples: Sequence[int]) -> None:
        wanted = set(samples)
        rows = [place for place, tile in enumerate(self.tiles.tiles) if tile.sample in wanted]
        select_rows(self, rows)
        if rows:
            self.scrollTo(self.tiles.index(rows[0]), QListView.ScrollHint.PositionAtTop)

    def _draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile = self.tiles.tiles[index.row()]
        theme = colours()
        flag = QStyle.StateFlag
        selected = bool(option.state & flag.State_Selected)
        gap = 8 if self._shape is Shape.CARD else 4
        area = QRectF(option.rect).adjusted(1.5, 1.5, -gap - 0.5, -gap - 0.5)
        if self._shape is Shape.PICTURE:
            room = (BADGE + 2) * bool(tile.badge)
            self._thumbnails.draw(
                painter, tile.sample, area.adjusted(room / 2, 0, -room / 2, -room), 8
            )
            _draw_badge(painter, tile, QPointF(area.center().x(), area.bottom() - BADGE / 2))
        else:
            fill = theme.hover if option.state & flag.State_MouseOver else theme.card
            draw_box(painter, area, 9, theme.tint if selected else fill, theme.line)
            self._draw_captioned(painter, tile, area)
        if selected or option.state & flag.State_HasFocus:
            is_bold = selected and self._shape is Shape.PICTURE
            draw_outline(painter, area, 8, theme.accent, 3.5 if is_bold else 1)

    def _draw_captioned(self, painter: QPainter, tile: Tile, area: QRectF) -> None:
        if self._shape is Shape.CARD:
            picture = QRectF(area.center().x() - PORTRAIT / 2, area.top() + 10, PORTRAIT, PORTRAIT)
            self._thumbnails.draw(painter, tile.sample, picture, PORTRAIT / 2)
            _draw_badge(painter, tile, QPointF(area.center().x(), area.bottom() - BADGE / 2 - 6))
            words = area.adjusted(8, PORTRAIT + 14, -8, 0)
            align = Qt.AlignmentFlag.AlignHCenter
        else:
            side = area.height() - 12
            picture = QRectF(area.x() + 6, area.y() + 6, side, side)
            self._thumbnails.draw(painter, tile.sample, picture, 6)
            _draw_badge(painter, tile, QPointF(area.right() - 34, area.center().y()))
            words = area.adjusted(side + 14, 5, -6, 0)
            align = Qt.AlignmentFlag.AlignLeft
        theme = colours()
        plain = painter.font()
        bold = painter.font()
        bold.setWeight(QFont.Weight.DemiBold)
        for place, text in enumerate([tile.title, *tile.lines]):
            painter.setFont(plain if place else bold)
            draw_text(painter, words, text, theme.muted if place else theme.text, align)
            words.adjust(0, painter.fontMetrics().height() + 1, 0, 0)


def _draw_badge(painter: QPainter, tile: Tile, centre: QPointF) -> None:
    if tile.badge:
        theme = colours()
        badge = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(tile.badge) + 14, BADGE)
        badge.moveCenter(centre)
        draw_box(painter, badge, BADGE / 2, theme.warning if tile.alarming else theme.tint)
        draw_text(painter, badge, tile.badge, theme.on_accent if tile.alarming else theme.accent)
