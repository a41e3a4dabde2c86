"""The People page: everyone as cards, or as a map, and what may be wrong with them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QListView, QWidget

from stableface.app.gui.pages.people.hints import HintBar, Hints
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Placeholder, button, day, label, named
from stableface.app.gui.widgets.grid import Grid, Shape, Tile
from stableface.app.gui.widgets.layouts import STRETCH, card, column, row, stack
from stableface.app.gui.widgets.scatter import Scatter
from stableface.app.insights.face_space import Dot, gallery_map
from stableface.app.insights.parts import Kind
from stableface.core.words import plural
from stableface.enrollment.coverage import THIN
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.names import name_key

ORDERS: dict[str, tuple[Callable[[Person], Any], bool]] = {
    "By name": (lambda person: name_key(person.name), False),
    "Newest first": (lambda person: person.created, True),
    "Fewest samples first": (lambda person: person.samples, False),
}
ABOUT_THE_MAP = (
    "Each dot is a sample, and faces that are alike lie together. Dots among somebody else's "
    "may be misfiled, and two names in one place may be one person."
)


class PeoplePage(QWidget):
    opened = Signal(str, list)  # a person, and any samples of theirs to select
    enrol_wanted = Signal()

    def __init__(self, session: Session, hints: Hints) -> None:
        super().__init__()
        self._session = session
        self._hints = hints
        self._shown: list[Person] = []
        self._mapping = Reloader(session, self._show_map)
        self.search = dialogs.text_field("Search people", example="Search")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(220)
        self.order = named(QComboBox(), "Order")
        self.order.addItems(list(ORDERS))
        self._as_map = button("Map", self._refresh)
        self._as_map.setCheckable(True)
        self._export = button("Export…", self._export_all)

        self.grid = Grid("People", session.thumbnails, Shape.CARD)
        self.grid.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.map = Scatter("Map of all samples", session.thumbnails)
        self._about_map = label(role="muted")
        self._map_card = card(self._about_map, self.map)
        self._nobody = Placeholder(
            "Nobody is enrolled yet",
            "A minute of video is enough, and so is one good photo.",
            button("Enrol the first person", self.enrol_wanted.emit, "primary"),
        )
        self._no_match = Placeholder("No such name", "Try fewer letters.")
        self._stack = stack(self.grid, self._map_card, self._nobody, self._no_match)
        tools = self.search, self.order, self._as_map, STRETCH, button("Import…", self._import)
        self.hint = HintBar(session, hints)
        self.setLayout(column(row(*tools, self._export), self._stack, self.hint, margin=14))

        self.grid.clicked.connect(self._open)
        self.grid.activated.connect(self._open)
        self.map.opened.connect(self.opened)
        self.hint.look_wanted.connect(lambda hint: self.opened.emit(hint.person, [*hint.samples]))
        session.changed.connect(self._refresh)
        for signal in (hints.changed, self.search.textChanged, self.order.activated):
            signal.connect(self._show_people)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._hints.refresh()
        self._show_people()
        if self._stack.currentWidget() is self._map_card:
            self._about_map.setText("Drawing the map…")
            self._mapping.load(partial(gallery_map, self._session.workspace))

    def _show_people(self) -> None:
        if not self.isVisible():
            return
        people = self._session.people
        typed = name_key(self.search.text())
        key, reverse = ORDERS[self.order.currentText()]
        matches = (each for each in people if typed in name_key(each.name))
        self._shown = sorted(matches, key=key, reverse=reverse)
        hints = self._hints.current
        doubted = {each.person for each in hints}
        doubted |= {each.other for each in hints if each.other and each.kind is Kind.DUPLICATE}
        self.grid.show_tiles([_card(person, person.id in doubted) for person in self._shown])
        self.hint.show_hints(hints)
        as_map = self._as_map.isChecked()
        self._as_map.setEnabled(bool(people and self._session.engine))
        self._export.setEnabled(bool(people))
        for field in (self.search, self.order):
            field.setEnabled(bool(people) and not as_map)
        if not people:
            self._stack.setCurrentWidget(self._nobody)
        elif as_map:
            self._stack.setCurrentWidget(self._map_card)
        else:
            self._stack.setCurrentWidget(self.grid if self._shown else self._no_match)

    def _show_map(self, dots: list[Dot]) -> None:
        self.map.show_dots(dots)
        self._about_map.setText(ABOUT_THE_MAP if dots else "A map needs a few more samples.")

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self._shown[index.row()].id, [])

    def _export_all(self) -> None:
        if path := dialogs.file_to_save(self, "Export everyone", "Stableface people.zip"):
            self._session.run(partial(self._session.workspace.export, path), self._session.say)

    def _import(self) -> None:
        if path := dialogs.file_to_open(self, "Import people", "Stableface exports (*.zip)"):
            work = partial(self._session.workspace.import_file, path)
            self._session.run(work, self._session.edited)


def _card(person: Person, doubted: bool) -> Tile:
    lines = plural(person.samples, "sample"), day(person.created)
    badge = "check" if doubted else "record more" * (person.samples < THIN)
    return Tile(person.portrait, person.name, lines, badge, doubted)
