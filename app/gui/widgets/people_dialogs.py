"""Questions about who somebody is, asked with their faces in view."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from stableface.app.gui.theme import colours
from stableface.app.gui.widgets.basics import label, literal, short
from stableface.app.gui.widgets.dialogs import Question, text_field
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.layouts import column, row
from stableface.app.gui.widgets.thumbnails import Thumbnails
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.names import name_key

PORTRAIT = 64
CELL = QSize(100, 100)
Faces = tuple[str, Sequence[bytes]]  # a caption, and JPEG pictures


class Portraits(QListWidget):
    """People to choose from, in the order given."""

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.people: Sequence[Person] = ()
        self.setAccessibleName("People")
        self.setProperty("role", "bare")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_PortraitPainter(self, thumbnails))
        thumbnails.loaded.connect(self.viewport().update)

    @property
    def chosen(self) -> Person | None:
        return next((self.people[index.row()] for index in self.selectedIndexes()), None)

    def show_people(self, people: Sequence[Person]) -> None:
        self.clear()
        self.people = people
        self.addItems([each.name for each in people])


class _PortraitPainter(QStyledItemDelegate):
    def __init__(self, portraits: Portraits, thumbnails: Thumbnails) -> None:
        super().__init__(portraits)
        self._portraits = portraits
        self._thumbnails = thumbnails

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return CELL

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        person = self._portraits.people[index.row()]
        theme = colours()
        cell = QRectF(option.rect).adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(theme.accent))
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(cell, 8, 8)
        picture = QRectF(cell.center().x() - PORTRAIT / 2, cell.top() + 7, PORTRAIT, PORTRAIT)
        self._thumbnails.draw(painter, person.portrait, picture, PORTRAIT / 2)
        name = option.fontMetrics.elidedText(
            person.name, Qt.TextElideMode.ElideRight, CELL.width() - 10
        )
        painter.setPen(QColor(theme.text))
        painter.drawText(cell.adjusted(0, PORTRAIT + 8, 0, 0), Qt.AlignmentFlag.AlignCenter, name)
        painter.restore()


def ask_person(
    parent: QWidget,
    thumbnails: Thumbnails,
    title: str,
    text: str,
    people: Sequence[Person],
    action: str,
    then: Callable[[Person], object],
    *,
    pictures: Sequence[bytes] = (),
    create: Callable[[str], object] | None = None,
) -> None:
    """`pictures` show who is asked about. With `create`, a typed name can be a new person's."""
    strip = FaceStrip()
    portraits = Portraits(thumbnails)
    strip.show_pictures(pictures)
    search = text_field(
        "Search people", example="Search, or type a new name" if create else "Search"
    )
    portraits.setFixedHeight(CELL.height() * (2 if len(people) > 5 else 1) + 4)
    parts = [strip] * bool(pictures) + [search, portraits]
    question = Question(parent, title, text, *parts, width=5 * CELL.width() + 60)
    new = question.offer("", lambda: create and create(search.text().strip()))
    go = question.offer(action, lambda: portraits.chosen and then(portraits.chosen), "primary")

    def narrow(typed: str) -> None:
        key = name_key(typed)
        matches = [each for each in people if key in name_key(each.name)]
        portraits.show_people(matches)
        if key and len(matches) == 1:
            portraits.setCurrentRow(0)
        go.setEnabled(portraits.chosen is not None)
        new.setText(literal(f"New person: {short(typed.strip())}"))
        new.setVisible(bool(create and key) and all(name_key(each.name) != key for each in matches))

    portraits.itemSelectionChanged.connect(lambda: go.setEnabled(portraits.chosen is not None))
    portraits.itemDoubleClicked.connect(go.click)
    search.textChanged.connect(narrow)
    narrow("")
    question.ask()


def ask_same_person(
    parent: QWidget,
    title: str,
    text: str,
    left: Faces,
    right: Faces,
    action: str,
    then: Callable[[], object],
) -> None:
    """Before faces that may be two people's go under one name."""
    sides = []
    for caption, jpegs in (left, right):
        strip = FaceStrip(size=120)
        strip.show_pictures(jpegs)
        sides.append(column(strip, label(short(caption, 32), "strong", wrap=False), gap=6))
    question = Question(parent, title, text, row(*sides, gap=24), width=560)
    question.offer(action, then, "danger")
    question.ask()
