"""The Sightings page: who was seen when."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QAbstractTableModel, QDate, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDateEdit,
    QStackedWidget,
    QTableView,
    QWidget,
)

from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import STRETCH, Placeholder, button, column, row
from app.gui.widgets.grid import ROOT, Index
from models.folders import replacing
from models.gallery.sightings import Sighting, clear_sightings, list_sightings, write_csv

COLUMNS = "Who", "From", "Until", "Source"
SHOWN = Qt.ItemDataRole.DisplayRole


class SightingsModel(QAbstractTableModel):
    sightings: Sequence[Sighting] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.sightings)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = SHOWN
    ) -> str | None:
        return (
            COLUMNS[section] if role == SHOWN and orientation == Qt.Orientation.Horizontal else None
        )

    def data(self, index: Index, role: int = SHOWN) -> str | None:
        if role != SHOWN:
            return None
        each = self.sightings[-1 - index.row()]  # the newest on top
        times = (f"{moment:%Y-%m-%d  %H:%M:%S}" for moment in (each.arrived, each.departed))
        return (each.name, *times, each.source)[index.column()]


class SightingsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.keep, self.one_day = QCheckBox("Keep sightings"), QCheckBox("Only on")
        self.person, self.day = QComboBox(), QDateEdit(QDate.currentDate())
        self.day.setCalendarPopup(True)
        self.person.setFixedWidth(190)
        self.person.setAccessibleName("Person")
        self.day.setAccessibleName("Day")
        self.day.setDisplayFormat("yyyy-MM-dd")
        self._export = button("Export CSV…", self._export_csv)
        self._clear = button("Clear all…", self._ask_to_clear, "danger")

        self.model, self._table = SightingsModel(self), QTableView(showGrid=False)
        self._table.setModel(self.model)
        self._table.setAccessibleName("Sightings")
        self._table.setAlternatingRowColors(True)
        self._table.setTabKeyNavigation(False)
        self._table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self._table.verticalHeader().hide()
        header = self._table.horizontalHeader()
        header.setDefaultSectionSize(200)
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._turn_on = button("Turn on sightings", self.keep.click, "primary")
        self._empty, self._stack = Placeholder("", "", self._turn_on), QStackedWidget()
        for each in (self._empty, self._table):
            self._stack.addWidget(each)
        tools = self.person, self.one_day, self.day, STRETCH, self.keep, self._export, self._clear
        self.setLayout(column(row(*tools, gap=10), self._stack, margin=16, gap=14))

        self.keep.clicked.connect(lambda on: session.change_settings(sightings=on))
        session.contents_changed.connect(self._list_people)
        for signal in (
            session.ticked, session.settings_changed,
            self.person.activated, self.one_day.toggled, self.day.dateChanged,
        ):  # fmt: skip
            signal.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._show(self.model.sightings)
        self._list_people()

    def _list_people(self) -> None:
        if not self.isVisible():
            return
        chosen = self.person.currentData()
        self.person.clear()
        self.person.addItem("Everyone")
        for each in self._session.contents.people:
            self.person.addItem(each.name, each.id)
        self.person.setCurrentIndex(max(0, self.person.findData(chosen)))
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            person, picked = self.person.currentData(), self.day.date()
            day = date(picked.year(), picked.month(), picked.day())
            only = day if self.one_day.isChecked() else None
            self._session.reads.submit(
                lambda workspace: list_sightings(workspace.gallery, person, only), self._show
            )

    def _show(self, sightings: Sequence[Sighting]) -> None:
        if len(sightings) == len(self.model.sightings):  # keeps the selection
            self.model.sightings = sightings
            self._table.viewport().update()
        else:
            self.model.beginResetModel()
            self.model.sightings = sightings
            self.model.endResetModel()
        on = self._session.settings.sightings
        self.keep.setChecked(on)
        self.day.setEnabled(self.one_day.isChecked())
        self._turn_on.setHidden(on)
        for tool in (self._export, self._clear):
            tool.setEnabled(bool(sightings))
        self._stack.setCurrentWidget(self._table if sightings else self._empty)
        self._empty.say(
            "No sightings to show" if on else "Sightings are off",
            "While they are on, each visit of an enrolled person gets one line here. "
            "Nothing is ever kept about strangers.",
        )

    def _export_csv(self) -> None:
        sightings = self.model.sightings

        def export(_: object) -> str:
            assert path
            # Excel reads a file as UTF-8 only if it starts with the mark.
            with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig") as file:
                write_csv(sightings, file)
            return f"Saved {path}"

        if path := dialogs.file_to_save(self, "Export sightings", "Sightings.csv"):
            self._session.jobs.submit(export, self._session.say)

    def _ask_to_clear(self) -> None:
        def clear() -> None:
            self._session.jobs.submit(
                lambda workspace: clear_sightings(workspace.gallery), lambda _: self._load()
            )

        text = "Everyone's, on every day. This can't be undone."
        dialogs.confirm(self, "Clear all sightings?", text, "Clear", clear)
