"""The People page: everyone as cards, a list or a map, and what may be wrong with them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QWidget

from stableface.app.gui.pages.people.edits import Edits
from stableface.app.gui.pages.people.groups import ask_groups
from stableface.app.gui.pages.people.hints import HintBar, Hints
from stableface.app.gui.pages.people.table import Column, PeopleTable
from stableface.app.gui.pages.people.transfer import ask_to_export, ask_to_import
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Line, Placeholder, button, fill_filter, label, named
from stableface.app.gui.widgets.cells import select_rows, selected_rows
from stableface.app.gui.widgets.grid import Grid, Shape, Tile
from stableface.app.gui.widgets.layouts import STRETCH, Panel, card, column, row, stack
from stableface.app.gui.widgets.scatter import Scatter
from stableface.app.gui.wording import day
from stableface.app.insights.face_space import Dot, gallery_map
from stableface.app.insights.parts import Kind
from stableface.core.words import plural
from stableface.enrollment.coverage import THIN
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.groups import all_groups
from stableface.models.gallery.names import name_search, search_key
from stableface.models.gallery.visits import last_seen

ORDERS = {
    Column.NAME: "By name",
    Column.GROUPS: "By group",
    Column.LAST_SEEN: "By last seen",
    Column.SAMPLES: "By samples",
    Column.ENROLLED: "By date enrolled",
}
LATEST_FIRST = Column.LAST_SEEN, Column.ENROLLED
ABOUT_THE_MAP = (
    "Each dot is a sample, and faces that are alike lie together. Dots among somebody else's "
    "may be misfiled, and two names in one place may be one person. Search finds a missing name."
)


class PeoplePage(QWidget):
    opened = Signal(str, list)  # a person, and any samples of theirs to select
    enrol_wanted = Signal()
    folder_wanted = Signal()

    def __init__(self, session: Session, hints: Hints) -> None:
        super().__init__()
        self._session = session
        self._hints = hints
        self._shown: list[Person] = []
        self._last_seen: Mapping[str, int] = {}
        self._descending = False
        self._mapping = Reloader(session, self._show_map)
        self._last_seen_loader = Reloader(session, self._show_last_seen)
        self._build_views()
        self.hint = HintBar(session, hints)
        parts = self._tools(), self._stack, self.hint, self._actions()
        self.setLayout(column(*parts, margin=(14, 12, 14, 8), gap=8, grow=self._stack))

        self.hint.look_wanted.connect(lambda hint: self.opened.emit(hint.person, [*hint.samples]))
        session.changed.connect(self._refresh)
        session.visits_changed.connect(self._read_last_seen)
        for signal in (hints.changed, self.search.textChanged, self.group.activated):
            signal.connect(self._show_people)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

    def _build_views(self) -> None:
        session = self._session
        self.grid = Grid("People", session.thumbnails, Shape.CARD)
        self.table = PeopleTable(session.thumbnails)
        self.map = Scatter("Map of all samples", session.thumbnails)
        self._about_map = label(role="muted")
        self._map_card = card(self._about_map, self.map)
        self._view: QWidget = self.grid
        self._nobody = Placeholder(
            "Nobody is enrolled yet",
            "A minute of video is enough, and so is one good photo. "
            "For many at once, drop a folder here with photos that bear their names.",
            button("Enrol the first person", self.enrol_wanted.emit, "primary"),
        )
        self._no_match = Placeholder("No such name", "Try fewer letters, or another group.")
        self._stack = stack(self.grid, self.table, self._map_card, self._nobody, self._no_match)
        self.grid.clicked.connect(self._open)
        self.map.opened.connect(self.opened)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by_header)
        here = Qt.ShortcutContext.WidgetShortcut
        for view in (self.grid, self.table):
            view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
            view.activated.connect(self._open)
            view.selectionModel().selectionChanged.connect(self._show_actions)
            QShortcut(QKeySequence.StandardKey.Delete, view, self._delete, context=here)

    def _tools(self) -> QWidget:
        self.search = dialogs.text_field("Search people", example="Search")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(220)
        self.group = named(QComboBox(), "Group")
        self.group.setFixedWidth(160)
        self.order = named(QComboBox(), "Order")
        self.order.addItems(list(ORDERS.values()))
        self.order.activated.connect(self._sort)
        views = {"Cards": self.grid, "List": self.table, "Map": self._map_card}
        self._tabs = {
            view: button(text, partial(self._switch, view), "page") for text, view in views.items()
        }
        for tab in self._tabs.values():
            tab.setCheckable(True)
        self._toolbar = Panel(
            row(self.search, self.group, self.order, STRETCH, *self._tabs.values())
        )
        return self._toolbar

    def _actions(self) -> QWidget:
        session = self._session
        self.count = Line(role="muted")
        self._export = button("Export…", lambda: ask_to_export(self, session, self.selected))
        self._for_all = (
            button("Add a folder…", self.folder_wanted.emit),
            button("Import…", lambda: ask_to_import(self, session)),
        )
        self._for_some = (
            button("Select none", lambda: self._select(set()), "quiet"),
            button("Groups…", lambda: ask_groups(self, session, self.selected)),
            button("Delete…", self._delete, "danger"),
        )
        buttons = *self._for_all, *self._for_some, self._export
        return Panel(row(self.count, *buttons, grow=self.count))

    @property
    def selected(self) -> list[Person]:
        view = self._view
        rows = selected_rows(view) if isinstance(view, QAbstractItemView) else []
        return [self._shown[place] for place in rows]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self._hints.refresh()
        self._list_groups()
        self._show_people()
        self._read_last_seen()
        self._draw_map()

    def _list_groups(self) -> None:
        groups = all_groups(self._session.people)
        fill_filter(self.group, "All groups", {each: each for each in groups})
        self.group.setVisible(bool(groups))

    def _read_last_seen(self) -> None:
        if self.isVisible():
            self._last_seen_loader.load(partial(last_seen, self._session.workspace.gallery))

    def _show_last_seen(self, seen: Mapping[str, int]) -> None:
        """The rows keep their order until the user acts, so that none moves under the pointer."""
        is_first = not self._last_seen
        self._last_seen = seen
        self.table.show_people(self._shown, seen)
        if is_first and self.order.currentIndex() == Column.LAST_SEEN:
            self._show_people()

    def _draw_map(self) -> None:
        if self._stack.currentWidget() is self._map_card:
            self._about_map.setText("Drawing the map…")
            self._mapping.load(partial(gallery_map, self._session.workspace))

    def _show_map(self, dots: list[Dot]) -> None:
        self.map.show_dots(dots)
        self._about_map.setText(ABOUT_THE_MAP if dots else "A map needs a few more samples.")

    def _switch(self, view: QWidget) -> None:
        selected = {each.id for each in self.selected}
        self._view = view
        self._show_people()
        self._select(selected)
        self._draw_map()

    def _sort(self, column: int, again: bool = False) -> None:
        self._descending = not self._descending if again else column in LATEST_FIRST
        self.order.setCurrentIndex(column)
        self._show_people()

    def _sort_by_header(self, column: int) -> None:
        self._sort(column, again=column == self.order.currentIndex())

    def _matching(self) -> list[Person]:
        fits = name_search(self.search.text())
        group = self.group.currentData()
        people = [p for p in self._session.people if fits(p.name) and group in (None, *p.groups)]
        keys: dict[int, Callable[[Person], Any]] = {
            Column.NAME: lambda person: search_key(person.name),
            Column.GROUPS: lambda person: (not person.groups, [*map(search_key, person.groups)]),
            Column.LAST_SEEN: lambda person: self._last_seen.get(person.id, 0),
            Column.SAMPLES: lambda person: person.samples,
            Column.ENROLLED: lambda person: person.created,
        }
        return sorted(people, key=keys[self.order.currentIndex()], reverse=self._descending)

    def _show_people(self) -> None:
        if not self.isVisible():
            return
        selected = {each.id for each in self.selected}
        hints = self._hints.current
        doubted = {each.person for each in hints}
        doubted |= {each.other for each in hints if each.other and each.kind is Kind.DUPLICATE}
        self._select(set())
        self._shown = self._matching()
        self.grid.show_tiles([_card(person, person.id in doubted) for person in self._shown])
        self.table.show_people(self._shown, self._last_seen)
        self.map.label_only({each.id for each in self._shown})
        self.hint.show_hints(hints)
        self._show_view()
        self._select(selected)

    def _show_view(self) -> None:
        anyone = bool(self._session.people)
        order = Qt.SortOrder.DescendingOrder if self._descending else Qt.SortOrder.AscendingOrder
        self.table.horizontalHeader().setSortIndicator(self.order.currentIndex(), order)
        self._toolbar.setEnabled(anyone)
        self._export.setEnabled(anyone)
        self.order.setEnabled(self._view is not self._map_card)
        self._tabs[self._map_card].setEnabled(self._session.engine is not None)
        for view, tab in self._tabs.items():
            tab.setChecked(view is self._view)
        instead = self._no_match if anyone else self._nobody
        is_map = anyone and self._view is self._map_card
        self._stack.setCurrentWidget(self._view if self._shown or is_map else instead)

    def _select(self, ids: set[str]) -> None:
        """Those of them who are shown: nobody out of sight is ever acted on."""
        rows = [place for place, each in enumerate(self._shown) if each.id in ids]
        for view in (self.grid, self.table):
            with QSignalBlocker(view.selectionModel()):
                select_rows(view, rows if view is self._view else [])
            view.viewport().update()
        self._show_actions()

    def _show_actions(self) -> None:
        selected = len(self.selected)
        count = plural(len(self._shown), "person", "people")
        can_select = len(self._shown) > 1 and self._view is not self._map_card
        how = " · Ctrl-click or Shift-click to select several" * can_select
        self.count.setText(f"{selected} of {count} selected" if selected else count + how)
        for each in self._for_all:
            each.setHidden(bool(selected))
        for each in self._for_some:
            each.setVisible(bool(selected))

    def _open(self, index: QModelIndex) -> None:
        selecting = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        if not QApplication.keyboardModifiers() & selecting:
            self._select(set())
            self.opened.emit(self._shown[index.row()].id, [])

    def _delete(self) -> None:
        if selected := self.selected:
            Edits(self, self._session).delete(*selected)


def _card(person: Person, doubted: bool) -> Tile:
    lines = plural(person.samples, "sample"), ", ".join(person.groups) or day(person.created)
    badge = "check" if doubted else "record more" * (person.samples < THIN)
    return Tile(person.portrait, person.name, lines, badge, doubted)
