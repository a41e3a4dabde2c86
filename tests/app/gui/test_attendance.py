import csv
from datetime import date, datetime, time, timedelta
from uuid import uuid4

import pytest
from PySide6.QtCore import QDate, QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from stableface.app.gui.pages.attendance.page import LINES_AT_ONCE
from stableface.app.gui.pages.attendance.table import Column
from stableface.app.workspace.workspace import Workspace
from stableface.core.tracks.presence import Visit
from tests.galleries import seen

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
DAY = date(2024, 6, 12)  # no country changes its clocks near it
COMPARED = Column.WHO, Column.FIRST_SEEN, Column.LAST_SEEN, Column.IN_VIEW


@pytest.fixture
def log(demo, home):
    """Writes visits as another process would: (A, B or C, camera, day, from hour, to hour)."""

    def write(*visits):
        with Workspace(home) as workspace:
            for who, camera, day, *hours in visits:
                midnight = datetime.combine(day, time())
                times = ((midnight + timedelta(hours=each)).timestamp() for each in hours)
                person = workspace.named(f"Sample {who}").id
                workspace.log_visit(Visit(uuid4().hex, person, camera, *times))

    return write


def rows(user):
    model = user.window.attendance.table.rows
    return [
        tuple(model.index(row, column).data() for column in COMPARED)
        for row in range(model.rowCount())
    ]


def shows(user, *expected):
    user.until(lambda: rows(user) == [*expected])


def open_all_days(launch):
    user = launch()
    user.click("Attendance")
    user.click("Show all days")
    return user


def test_unchecked_visits_are_marked(demo, other, launch):
    for who, hour, checked in (("A", 9, True), ("B", 9, True), ("B", 10, False), ("C", 9, False)):
        moment = datetime.combine(DAY, time(hour))
        seen(other, other.named(f"Sample {who}").id, moment, checked=checked)
    user = open_all_days(launch)
    model = user.window.attendance.table.rows
    user.until(lambda: model.rowCount() == 3)
    assert [model.index(row, Column.CHECKED).data() for row in range(3)] == ["Yes", "Partly", "No"]
    user.shot("attendance-checked")


def test_one_row_a_person_and_day_with_its_timeline(log, launch, choosing, tmp_path):
    log(("A", "Door", DAY, 9, 10), ("A", "Hall", DAY, 9.5, 11), ("A", "Door", DAY, 14, 14.25))
    log(("B", "Door", DAY, 23, 25))
    user = open_all_days(launch)
    page = user.window.attendance
    late = "Sample B", "23:00", "24:00", "1 h 00 min"
    shows(
        user,
        ("Sample B", "00:00", "01:00", "1 h 00 min"),
        ("Sample A", "09:00", "14:15", "2 h 15 min"),
        late,
    )
    assert page.table.rows.index(1, Column.SPAN).data() == "5 h 15 min"
    assert not page.table.horizontalScrollBar().maximum()
    spans = [line.spans for line in page.table.rows.lines]
    assert spans == [[(0, 60)], [(540, 660), (840, 855)], [(1380, 1440)]]

    user.qtbot.keyClick(page.range.period, Qt.Key.Key_End)
    page.range.last.calendar.clicked.emit(QDate(DAY))
    for _ in "AB":
        user.qtbot.keyClick(page.person, Qt.Key.Key_Down)
    shows(user, late)
    choosing(tmp_path / "days")
    user.click("Export CSV…")
    user.is_told("Saved 1 row")
    with (tmp_path / "days.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["name"], row["first_seen"]) == ("Sample B", "2024-06-12 23:00:00")


def test_one_visit_is_reassigned_or_deleted_and_undone(log, launch):
    log(("A", "Door", DAY, 9, 10), ("B", "Door", DAY, 8, 9), ("B", "Door", DAY, 12, 12.5))
    user = open_all_days(launch)
    page = user.window.attendance
    a = ("Sample A", "09:00", "10:00", "1 h 00 min")
    b = ("Sample B", "08:00", "09:00", "1 h 00 min")
    before = a, ("Sample B", "08:00", "12:30", "1 h 30 min")
    shows(user, *before)
    user.click_item(page.table, 1)
    user.click_item(page.visits.list, 1)
    user.click("Reassign…")
    user.pick("Sample C", "Reassign")
    shows(user, a, b, ("Sample C", "12:00", "12:30", "30 min"))
    user.click("Undo")
    shows(user, *before)
    user.click_item(page.visits.list, 1)
    user.click("Delete visit")
    shows(user, a, b)
    second_click = QMouseEvent(
        QEvent.Type.MouseButtonDblClick, *[QPointF(9, 9)] * 2, *[LEFT] * 2, NO_KEYS
    )
    QApplication.sendEvent(user.button("Delete visit"), second_click)
    assert not user.button("Delete visit").isDown()
    user.click("Undo")
    shows(user, *before)


def test_the_log_is_turned_on_followed_and_cleared(log, launch):
    user = launch()
    user.click("Attendance")
    user.click("Turn on the log")
    user.until(lambda: user.window.attendance.empty.title.text() == "No visits yet")
    assert user.session.settings.sightings
    log(("A", "Door", date.today() - timedelta(2), 9, 10))
    shows(user, ("Sample A", "09:00", "10:00", "1 h 00 min"))
    user.click("Clear the log…")
    user.click("Clear")
    shows(user)
    user.click("Log visits")
    user.until(lambda: user.button("Turn on the log"))


def test_a_new_visit_leaves_the_chosen_one_chosen(log, launch):
    log(("B", "Door", DAY, 8, 9), ("B", "Hall", DAY, 12, 13))
    user = open_all_days(launch)
    page = user.window.attendance
    user.click_item(page.visits.list, 1)
    log(("A", "Door", DAY, 7, 8), ("B", "Door", DAY, 6, 7))
    user.until(lambda: len(rows(user)) == 2 and page.visits.list.count() == 3)
    assert page.table.chosen.total.name == "Sample B"
    assert "Hall" in page.visits.list.currentItem().text()


def test_a_long_log_is_read_as_far_as_it_is_scrolled_and_never_polled(log, launch, monkeypatch):
    log(*((who, "Door", DAY - timedelta(n), 9, 10) for who in "ABC" for n in range(200)))
    user = open_all_days(launch)
    table = user.window.attendance.table
    user.until(lambda: rows(user) and user.session.engine and user.session.idle)
    assert len(rows(user)) < 3 * LINES_AT_ONCE

    with monkeypatch.context() as patch:
        reads = []
        patch.setattr("stableface.app.insights.days.visit_span", lambda _: reads.append(True))
        for _ in range(3):
            with user.qtbot.waitSignal(user.session.ticked, timeout=20_000):
                pass
        assert not reads

    def scrolled_to_the_end():
        user.qtbot.keyClick(table, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
        return not table.rows.has_more

    user.until(scrolled_to_the_end)
    assert len({line.key for line in table.rows.lines}) == len(rows(user)) == 600
