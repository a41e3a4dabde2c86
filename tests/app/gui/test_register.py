"""The register in the window, and days as they are typed."""

import csv
from datetime import date, datetime, time, timedelta

import pytest
from PySide6.QtCore import Qt

from tests.app.gui.test_window import cut_off
from tests.galleries import seen

TODAY = date.today()
YESTERDAY = TODAY - timedelta(1)


@pytest.fixture
def user(demo, other, launch):
    """Yesterday A came at 08:55, and B unchecked at 09:10. Today only A has come."""
    a, b, c = (each.id for each in other.people)
    seen(other, c, datetime.combine(TODAY - timedelta(20), time(8)))
    seen(other, a, datetime.combine(YESTERDAY, time(8, 55)))
    seen(other, b, datetime.combine(YESTERDAY, time(9, 10)), checked=False)
    seen(other, a, datetime.combine(TODAY, time()))
    user = launch()
    user.click("Attendance")
    user.click("Register")
    user.reads("No groups yet")
    other.regroup([a, b, c], ["Choir"])
    shows(user, "P P 2 0 0 0", "P? A 1 0 1 0", "A A 0 0 2 0")
    return user


def shows(user, *expected):
    """The last two days, and the totals."""
    model = user.window.attendance.register.table.cells

    def rows():
        columns = range(model.columnCount())[-6:]
        return [
            " ".join(model.index(row, column).data() for column in columns)
            for row in range(model.rowCount())
        ]

    user.until(lambda: rows() == [*expected])


def retype(user, field, text):
    user.tab_to(field)
    user.focus.selectAll()
    user.write(f"{text}\n")


def test_it_has_totals_and_follows_who_is_missing(user, other):
    view = user.window.attendance.register
    assert view.missing == ["Sample B", "Sample C"] and not list(cut_off(user.window))
    assert view.table.cells.headerData(5, Qt.Orientation.Horizontal).endswith("2/3")
    seen(other, other.named("Sample C").id, datetime.combine(TODAY, time()))
    user.reads("Missing today: 1")


def test_the_time_and_a_cell_are_set_with_keys_undone_and_exported(user, choosing, tmp_path):
    retype(user, "Late after", "9 am")
    user.is_told("HH:MM")
    retype(user, "Late after", "9:00")
    shows(user, "P P 2 0 0 0", "L? A 0 1 1 0", "A A 0 0 2 0")
    table = user.window.attendance.register.table
    user.tab_to(table)
    table.setCurrentIndex(table.cells.index(2, 6))
    user.press("e")
    shows(user, "P P 2 0 0 0", "L? A 0 1 1 0", "A E* 0 0 1 1")
    user.reads("Excused, set by hand")
    user.reads("Missing today: 1")
    choosing(tmp_path / "choir")
    user.click("Export CSV…")
    user.is_told("Saved the register")
    with (tmp_path / "choir.csv").open(encoding="utf-8-sig") as file:
        assert [row[str(TODAY)] for row in csv.DictReader(file)] == ["present", "absent", "excused"]
    user.click("Present")
    shows(user, "P P 2 0 0 0", "L? A 0 1 1 0", "A P* 1 0 1 0")
    user.click("Undo")
    shows(user, "P P 2 0 0 0", "L? A 0 1 1 0", "A E* 0 0 1 1")
    user.click("As seen")
    shows(user, "P P 2 0 0 0", "L? A 0 1 1 0", "A A 0 0 2 0")


def test_days_are_typed_as_words_or_iso_dates_and_never_guessed(user):
    page = user.window.attendance
    retype(user, "First day", "yesterday")
    user.until(lambda: page.register.shown.days == [YESTERDAY, TODAY])
    retype(user, "Last day", "03/04/2026")
    user.is_told("YYYY-MM-DD")
    assert (page.range.days, page.range.last.text()) == ((YESTERDAY, TODAY), str(TODAY))
    retype(user, "First day", str(TODAY - timedelta(90)))
    scrolling = page.register.table.horizontalScrollBar()
    user.until(lambda: scrolling.value() == scrolling.maximum() > 0)
    retype(user, "First day", "1999-01-01")
    user.reads("at most 1,100 days")
    assert not user.button("Export CSV…")
