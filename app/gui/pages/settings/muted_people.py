"""Choosing whose comings and goings raise a desktop notification."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from stableface.app.events import EventKind
from stableface.app.gui.widgets.basics import button, named
from stableface.app.gui.widgets.dialogs import Question
from stableface.app.gui.widgets.layouts import STRETCH, row
from stableface.app.settings.schema import Destinations
from stableface.models.gallery.gallery import Person

Muted = tuple[tuple[EventKind, str], ...]
COLUMNS = {EventKind.ARRIVED: "Arrives", EventKind.LEFT: "Leaves"}
TICKED = Qt.CheckState.Checked
UNTICKED = Qt.CheckState.Unchecked


def ask_whom_to_announce(
    parent: QWidget, people: Sequence[Person], chosen: Destinations, then: Callable[[Muted], object]
) -> None:
    table = named(QTableWidget(len(people), 1 + len(COLUMNS)), "People and events")
    table.setShowGrid(False)
    table.setTabKeyNavigation(False)
    table.setHorizontalHeaderLabels(["Who", *COLUMNS.values()])
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.setFixedHeight(220)
    table.verticalHeader().hide()
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    boxes: dict[tuple[EventKind, str], QTableWidgetItem] = {}
    muted = set(chosen.muted)
    for place, person in enumerate(people):
        table.setItem(place, 0, name := QTableWidgetItem(person.name))
        name.setFlags(Qt.ItemFlag.ItemIsEnabled)
        for column, kind in enumerate(COLUMNS, start=1):
            box = boxes[kind, person.id] = QTableWidgetItem()
            box.setFlags(box.flags() & ~Qt.ItemFlag.ItemIsEditable)
            box.setData(Qt.ItemDataRole.AccessibleTextRole, f"{person.name}: {COLUMNS[kind]}")
            box.setCheckState(UNTICKED if (kind, person.id) in muted else TICKED)
            table.setItem(place, column, box)
    for column, kind in enumerate(COLUMNS, start=1):
        table.setColumnHidden(column, kind not in chosen.notify)

    def tick_all(state: Qt.CheckState) -> None:
        for (kind, _), box in boxes.items():
            if kind in chosen.notify:
                box.setCheckState(state)

    def save() -> None:
        then(tuple(key for key, box in boxes.items() if box.checkState() == UNTICKED))

    everyone = button("Everyone", lambda: tick_all(TICKED), "link")
    nobody = button("Nobody", lambda: tick_all(UNTICKED), "link")
    text = "Whoever is enrolled later starts with a tick."
    ticks = row(everyone, nobody, STRETCH)
    Question(parent, "Notify me when…", text, table, ticks).ask("Save", save)
