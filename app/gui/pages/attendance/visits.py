"""The side of the Attendance page: one person's visits on one day, and putting them right."""

from datetime import date, datetime
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QImage

from stableface.app.gui.painting import rounded_icon
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import Line, button, choices, once
from stableface.app.gui.widgets.layouts import Panel, column, row
from stableface.app.gui.widgets.people_dialogs import ask_person
from stableface.app.gui.wording import day_in_words, length_in_words
from stableface.app.insights.days import DayLine
from stableface.core.words import plural
from stableface.models.gallery.attendance import Checked
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.visits import Sighting

PICTURE = 56  # pixels


class VisitsPane(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(role="card", width=262)
        self._session = session
        self._line: DayLine | None = None
        self._name = Line("", "heading")
        self._summary = Line("", "muted")
        self.list = choices("Visits")
        self.list.setIconSize(QSize(PICTURE, PICTURE))
        self.pictures: dict[str, bytes] = {}  # by visit
        self._reloader = Reloader(session, self._take_pictures)
        self._reassign = button("Reassign…", self._ask_whose)
        self._delete = once(button("Delete visit", self._drop, "danger"))
        head = column(self._name, self._summary, gap=0)
        self.setLayout(column(head, self.list, row(self._reassign, self._delete), margin=10, gap=6))
        self.list.currentRowChanged.connect(self._enable)

    def show_line(self, line: DayLine | None) -> None:
        if line != self._line:
            chosen = self._visit
            scrolled = self.list.verticalScrollBar().value()
            self.list.clear()
            self._line = line
            if line:
                total = line.total
                ids = [each.id for each in line.visits]
                self._name.setText(total.name)
                self._summary.setText(f"{day_in_words(total.day)} · {plural(len(ids), 'visit')}")
                self.list.addItems([_words(each, total.day) for each in line.visits])
                stays = chosen is not None and chosen.id in ids
                self.list.setCurrentRow(ids.index(chosen.id) if chosen and stays else 0)
                self.list.verticalScrollBar().setValue(scrolled if stays else 0)
                self._show_pictures()
        if line:
            evidence = self._session.workspace.inbox.evidence
            self._reloader.load(partial(evidence, *(each.id for each in line.visits)))
        self._enable()

    def _take_pictures(self, pictures: dict[str, bytes]) -> None:
        if pictures != self.pictures:  # they are read again each second that somebody is in view
            self.pictures = pictures
            self._show_pictures()

    def _show_pictures(self) -> None:
        pictures = self.pictures
        side = round(PICTURE * self.devicePixelRatioF())
        for place, visit in enumerate(self._line.visits if self._line else ()):
            image = QImage.fromData(pictures.get(visit.id, b""))
            self.list.item(place).setIcon(
                rounded_icon(image, side, side / 8) if pictures else QIcon()
            )
        self.list.doItemsLayout()

    @property
    def _visit(self) -> Sighting | None:
        place = self.list.currentRow()
        return self._line.visits[place] if self._line and place >= 0 else None

    def _enable(self) -> None:
        self._delete.setEnabled(self.list.currentRow() >= 0)
        self._reassign.setEnabled(self._delete.isEnabled() and len(self._session.people) > 1)

    def _drop(self) -> None:
        assert self._visit
        self._session.edit(partial(self._session.workspace.delete_visit, self._visit.id))

    def _ask_whose(self) -> None:
        visit = self._visit
        session = self._session
        assert visit

        def reassign(to: Person) -> None:
            session.edit(partial(session.workspace.reassign_visit, visit.id, to.id))

        text = f"The visit at {visit.first:%H:%M} was put down to {visit.name}."
        shown = [self.pictures[visit.id]] if visit.id in self.pictures else []
        others = [each for each in session.people if each.id != visit.person]
        ask_person(self, session, "Who was it?", text, others, "Reassign", reassign, shown)


def _words(visit: Sighting, day: date) -> str:
    def clock(moment: datetime) -> str:
        return f"{moment:%H:%M}" if moment.date() == day else f"{moment:%a %H:%M}"

    length = length_in_words(visit.last - visit.first)
    times = f"{clock(visit.first)} to {clock(visit.last)}"
    return f"{times}\n{length} · {visit.camera}\n{Checked.of(visit.checked).remark}".strip()
