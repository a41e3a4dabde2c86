"""Questions about who somebody is, asked with their faces in view."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, QSize, QStringListModel
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QListWidget,
    QStyle,
    QStyleOptionViewItem,
    QWidget,
)

from stableface.app.gui.painting import draw_box, draw_text
from stableface.app.gui.session import Session
from stableface.app.gui.theme import colours
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.basics import label, literal, short
from stableface.app.gui.widgets.cells import Index, set_up_cells
from stableface.app.gui.widgets.dialogs import Question, text_field
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.layouts import column, row
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.names import name_key, name_search

PORTRAIT = 64
CELL = QSize(100, 100)
Faces = tuple[str, Sequence[bytes]]  # a caption, and JPEG pictures


class Portraits(QListWidget):
    """People to choose from, in the order given."""

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.people: Sequence[Person] = ()
        self._thumbnails = thumbnails
        set_up_cells(self, "People", CELL, self._draw)
        thumbnails.loaded.connect(self.viewport().update)

    @property
    def chosen(self) -> Person | None:
        return next((self.people[index.row()] for index in self.selectedIndexes()), None)

    def show_people(self, people: Sequence[Person]) -> None:
        self.clear()
        self.people = people
        self.addItems([each.name for each in people])

    def _draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        person = self.people[index.row()]
        theme = colours()
        cell = QRectF(option.rect).adjusted(1, 1, -1, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            draw_box(painter, cell, 8, theme.tint, theme.accent)
        picture = QRectF(cell.center().x() - PORTRAIT / 2, cell.top() + 7, PORTRAIT, PORTRAIT)
        self._thumbnails.draw(painter, person.portrait, picture, PORTRAIT / 2)
        draw_text(painter, cell.adjusted(4, PORTRAIT + 8, -4, 0), person.name, theme.text)


def suggest(field: QLineEdit, names: Sequence[str]) -> None:
    """As the user types, those of the names that a search would find."""
    found = QStringListModel(field)
    completer = QCompleter(found, field)
    completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
    field.setCompleter(completer)
    field.textEdited.connect(
        lambda typed: found.setStringList([*filter(name_search(typed), names)])
    )


def ask_person(
    parent: QWidget,
    session: Session,
    title: str,
    text: str,
    people: Sequence[Person],
    action: str,
    then: Callable[[Person], object],
    pictures: Sequence[bytes] = (),
    create: Callable[[str], object] | None = None,
) -> None:
    """`pictures` show who is asked about. With `create`, a typed name can be a new person's."""
    portraits = Portraits(session.thumbnails)
    example = "Search, or type a new name" if create else "Search"
    search = text_field("Search people", example=example)
    portraits.setFixedHeight(CELL.height() * (2 if len(people) > 5 else 1) + 4)
    parts = [FaceStrip(pictures), search, portraits] if pictures else [search, portraits]
    question = Question(parent, title, text, *parts, width=5 * CELL.width() + 60)
    new = question.offer("", lambda: create and create(search.text().strip()))
    go = question.offer(action, lambda: portraits.chosen and then(portraits.chosen), "primary")

    def narrow(typed: str) -> None:
        key = name_key(typed)
        fits = name_search(typed)
        matches = [each for each in people if fits(each.name)]
        portraits.show_people(matches)
        if key and len(matches) == 1:
            portraits.setCurrentRow(0)
        go.setEnabled(portraits.chosen is not None)
        new.setText(literal(f"New person: {short(typed.strip())}"))
        new.setVisible(bool(create and key) and all(name_key(each.name) != key for each in matches))
        (new if create and key and not matches else go).setDefault(True)

    portraits.itemSelectionChanged.connect(lambda: go.setEnabled(portraits.chosen is not None))
    portraits.itemDoubleClicked.connect(go.click)
    search.textChanged.connect(narrow)
    narrow("")
    question.open()


def ask_same_person(
    parent: QWidget,
    title: str,
    text: str,
    left: Faces,
    right: Faces,
    action: str,
    then: Callable[[], object],
    better: tuple[str, Callable[[], object]] | None = None,
) -> None:
    """Before faces that may be two people's go under one name. There may be a `better` answer."""
    sides = [
        column(FaceStrip(jpegs, 120), label(short(caption, 32), "strong", wrap=False), gap=6)
        for caption, jpegs in (left, right)
    ]
    question = Question(parent, title, text, row(*sides, gap=24), width=560)
    if better:
        question.offer(*better)
    question.ask(action, then, "danger")
