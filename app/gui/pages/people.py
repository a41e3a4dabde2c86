"""The People page: everyone as cards, or as a map."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QModelIndex, QSize, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView, QStackedWidget, QWidget

from app.gui.jobs import Job
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import STRETCH, Placeholder, button, card, column, day, label, row
from app.gui.widgets.grid import Grid, Tile
from app.gui.widgets.scatter import Scatter
from app.gui.widgets.thumbnails import Thumbnails
from app.workspace.insights import Dot, gallery_map
from app.workspace.workspace import Workspace
from core.words import plural
from enrollment.coverage import THIN
from models.gallery.archive import export_gallery
from models.gallery.gallery import Person
from models.gallery.names import name_key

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
    opened = Signal(str, int)  # a person, and one of their samples or 0
    enrol_wanted = Signal()

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._session = session
        self._shown: list[Person] = []
        self._mapping: Job | None = None
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search people")
        self.search.setFixedWidth(220)
        self.order = QComboBox()
        self.order.addItems(list(ORDERS))
        self.order.setAccessibleName("Order")
        self._as_map = button("Map", self._refresh)
        self._as_map.setCheckable(True)
        self._export = button("Export…", self._export_all)

        self.grid = Grid("People", thumbnails, QSize(190, 170 + 3 * self.fontMetrics().height()))
        self.grid.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.map, self._about_map = Scatter("Map of all samples", thumbnails), label(role="muted")
        self._map_card = card(self._about_map, self.map)
        self._nobody = Placeholder(
            "Nobody is enrolled yet",
            "A minute of video is enough, and so is one good photo.",
            button("Enrol the first person", self.enrol_wanted.emit, "primary"),
        )
        self._no_match = Placeholder("No such name", "Try fewer letters.")
        self._stack = QStackedWidget()
        for each in (self.grid, self._map_card, self._nobody, self._no_match):
            self._stack.addWidget(each)
        tools = self.search, self.order, self._as_map, STRETCH, button("Import…", self._import)
        self.setLayout(column(row(*tools, self._export), self._stack, margin=16, gap=14))

        self.grid.clicked.connect(self._open)
        self.grid.activated.connect(self._open)
        self.map.opened.connect(self.opened)
        for signal in (session.contents_changed, self.search.textChanged, self.order.activated):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        people, typed = self._session.contents.people, name_key(self.search.text())
        key, reverse = ORDERS[self.order.currentText()]
        matches = (each for each in people if typed in name_key(each.name))
        self._shown = sorted(matches, key=key, reverse=reverse)
        self.grid.show_tiles([_card(person) for person in self._shown])
        as_map = self._as_map.isChecked()
        for tool in (self._as_map, self._export):
            tool.setEnabled(bool(people))
        for field in (self.search, self.order):
            field.setEnabled(bool(people) and not as_map)
        if not people:
            self._stack.setCurrentWidget(self._nobody)
        elif as_map:
            self._stack.setCurrentWidget(self._map_card)
            self._draw_map()
        else:
            self._stack.setCurrentWidget(self.grid if self._shown else self._no_match)

    def _draw_map(self) -> None:
        def show(dots: list[Dot]) -> None:
            self.map.show_dots(dots)
            self._about_map.setText(ABOUT_THE_MAP if dots else "A map needs a few more samples.")

        if self._mapping:
            self._mapping.cancel()
        self._about_map.setText("Drawing the map…")
        self._mapping = self._session.jobs.submit(
            lambda workspace: gallery_map(workspace.gallery, workspace.engine), show
        )

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self._shown[index.row()].id, 0)

    def _export_all(self) -> None:
        def export(workspace: Workspace) -> str:
            assert path
            damaged = export_gallery(workspace.gallery, path, workspace.progress)
            left_out = f" Left out {plural(damaged, 'damaged picture')}." if damaged else ""
            return f"Exported everyone to {path}. It holds their pictures: keep it safe.{left_out}"

        if path := dialogs.file_to_save(self, "Export everyone", "Stableface people.zip"):
            self._session.jobs.submit(export, self._session.say)

    def _import(self) -> None:
        def imported(summary: str) -> None:
            self._session.refresh()
            self._session.said.emit(summary, True)
            self._session.start()

        if path := dialogs.file_to_open(self, "Import people", "Stableface exports (*.zip)"):
            self._session.jobs.submit(lambda workspace: workspace.import_file(path), imported)


def _card(person: Person) -> Tile:
    lines = plural(person.samples, "sample"), day(person.created)
    return Tile(person.portrait, person.name, lines, "record more" * (person.samples < THIN))
