"""Visits on their way to the disk, and attendance from them."""

import csv
import io
import signal
import subprocess
import sys
import time
import tracemalloc
from contextlib import redirect_stdout
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.waiting import eventually
from stableface.app.cli.main import run
from stableface.core.tracks.presence import Visit
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.sheets import hours
from stableface.models.gallery.visits import save_visits, visit_span
from tests.galleries import add, made_up, seen, sql

BERLIN = "CET-1CEST,M3.5.0,M10.5.0/3"
SANTIAGO = "<-04>4<-03>,M9.1.6/24,M4.1.6/24"  # where the clocks change at midnight
at = datetime.fromisoformat


@pytest.fixture(autouse=True)
def zone():
    with pytest.MonkeyPatch.context() as patch:

        def move_to(rule):
            patch.setenv("TZ", rule)
            time.tzset()

        move_to(BERLIN)
        yield move_to
    time.tzset()


@pytest.fixture
def ada(workspace):
    return add(workspace, "Ada", made_up(0))


def table(workspace, *selection):
    return [
        f"{row.day} {row.name} {row.first:%H:%M} {row.last:%H:%M} {hours(row.present)} {row.visits}"
        for row in workspace.attendance(*selection)
    ]


def spans(workspace):
    return [
        (each.name, each.first.timestamp(), each.last.timestamp()) for each in workspace.visits()
    ]


def test_one_row_a_person_and_day_with_overlaps_counted_once(workspace, ada):
    ben = add(workspace, "ben", made_up(1))
    seen(workspace, ben, at("2026-05-04 08:00"))
    seen(workspace, ada, at("2026-05-04 09:00"), at("2026-05-04 10:00"), "Door")
    seen(workspace, ada, at("2026-05-04 09:10"), at("2026-05-04 09:20"), "Hall")
    seen(workspace, ada, at("2026-05-04 09:30"), at("2026-05-04 10:30"), "Desk")
    seen(workspace, ada, at("2026-05-04 17:00"), at("2026-05-04 17:05"), "Door")
    assert table(workspace) == [
        "2026-05-04 Ada 09:00 17:05 1:35:00 4",
        "2026-05-04 ben 08:00 08:00 0:00:00 1",
    ]
    assert table(workspace, None, None, ben) == table(workspace)[1:]


def test_midnight_divides_a_visit(workspace, ada):
    seen(workspace, ada, at("2026-05-04 23:00"), at("2026-05-06 00:30"))
    seen(workspace, ada, at("2026-05-06 23:00"), at("2026-05-07 00:00"))
    days = [
        "2026-05-04 Ada 23:00 00:00 1:00:00 1",
        "2026-05-05 Ada 00:00 00:00 24:00:00 1",
        "2026-05-06 Ada 00:00 00:00 1:30:00 2",
    ]
    assert table(workspace) == table(workspace, date.min, date.max) == days
    one_by_one = [table(workspace, day, day) for day in (date(2026, 5, d) for d in range(3, 8))]
    assert one_by_one == [[], days[:1], days[1:2], days[2:], []]
    assert len(workspace.visits(date(2026, 5, 5), date(2026, 5, 5))) == 1
    assert visit_span(workspace.gallery) == (date(2026, 5, 4), date(2026, 5, 7))


@pytest.mark.parametrize(
    ("rule", "day", "length"),
    [
        (BERLIN, date(2026, 3, 29), 23),
        (BERLIN, date(2026, 10, 25), 25),
        (SANTIAGO, date(2026, 9, 6), 23),
        (SANTIAGO, date(2026, 4, 4), 25),
    ],
)
def test_a_day_is_as_long_as_the_clocks_make_it(workspace, ada, zone, rule, day, length):
    zone(rule)
    seen(workspace, ada, at(f"{day - timedelta(1)} 12:00"), at(f"{day + timedelta(1)} 12:00"))
    rows = workspace.attendance()
    assert [row.present / timedelta(hours=1) for row in rows] == [12, length, 12]
    assert [row.first.date() for row in rows] == [row.day for row in rows]


def test_the_hour_that_comes_twice_is_two_hours(workspace, ada):
    for hour in ("00", "01"):
        seen(workspace, ada, at(f"2026-10-25 {hour}:10Z"), at(f"2026-10-25 {hour}:40Z"))
    assert table(workspace) == ["2026-10-25 Ada 02:10 02:40 1:00:00 2"]


@given(stays=st.lists(st.tuples(st.integers(0, 70), st.integers(1, 30)), max_size=8))
def test_time_present_agrees_with_counting_the_hours(workspace, ada, stays):
    start = int(datetime(2026, 10, 23, 20, tzinfo=UTC).timestamp())
    sql(workspace.home, "DELETE FROM visits")
    visits = [
        Visit(str(number), ada, "Door", start + 3600 * first, start + 3600 * (first + length))
        for number, (first, length) in enumerate(stays)
    ]
    save_visits(Gallery(workspace.home), visits)
    present = {start + 3600 * (first + hour) for first, length in stays for hour in range(length)}
    days = [date.fromtimestamp(each) for each in present]
    expected = {day: timedelta(hours=days.count(day)) for day in days}
    assert {row.day: row.present for row in workspace.attendance()} == expected


def test_a_visit_is_one_row_however_often_it_is_logged(workspace, ada):
    visit = Visit("a", ada, "Door", start := 1_800_000_000, start)
    workspace.log_visit(visit)
    eventually(workspace.visits)
    for last in (10, 30, 20):  # "Not Ada" takes some back
        workspace.log_visit(replace(visit, last=start + last))
    workspace.log_visit(replace(visit, id="b"))
    workspace.forget_visit("b")
    workspace.log_visit(replace(visit, id="c", person="nobody"))
    workspace.close()
    assert spans(workspace) == [("Ada", start, start + 20)]


def test_a_visit_that_goes_on_keeps_the_users_corrections(workspace, ada):
    ben = add(workspace, "Ben", made_up(1))
    now = int(time.time())
    visit = seen(workspace, ada, datetime.fromtimestamp(now - 100))

    def goes_on(last):
        save_visits(Gallery(workspace.home), [replace(visit, last=last)])
        return spans(workspace)

    workspace.reassign_visit(visit.id, ben)
    assert goes_on(now - 90) == [("Ben", now - 100, now - 90)]
    workspace.delete_visit(visit.id)
    assert goes_on(now - 80) == []
    workspace.undo()
    assert goes_on(now - 70) == [("Ben", now - 100, now - 70)]
    workspace.clear_visits()
    assert goes_on(now - 60) == []
    ((_, first, _),) = goes_on(now + 600)
    assert first >= now


LOGGER = """
import sys, time, pathlib
from stableface.app.workspace.workspace import Workspace
from stableface.core.tracks.presence import Visit
workspace, began = Workspace(pathlib.Path(sys.argv[1])), time.time()
while True:
    workspace.log_visit(Visit("a", sys.argv[2], "Door", began, time.time()))
    time.sleep(0.02)
"""


def test_a_killed_process_leaves_its_visit_as_last_written(workspace, ada, home):
    with subprocess.Popen([sys.executable, "-c", LOGGER, home, ada]) as process:
        try:
            (_, first, last), *_ = eventually(lambda: [s for s in spans(workspace) if s[2] > s[1]])
        finally:
            process.send_signal(signal.SIGKILL)
    (stored,) = spans(workspace)
    assert stored[1] == first and stored[2] >= last


def test_retention_is_off_until_it_is_set_and_then_takes_whole_days(workspace, ada, stableface):
    today = datetime.combine(date.today(), datetime.min.time())
    for days, seconds in ((400, 0), (7, -1), (7, 1)):
        seen(workspace, ada, today - timedelta(days) + timedelta(seconds=seconds))
    assert len(stableface("sightings").out.splitlines()) == 3
    stableface("sightings", "--keep-days", 7, "--yes")
    assert len(workspace.visits()) == 1
    seen(workspace, ada, today - timedelta(30))
    assert len(stableface("attendance").out.splitlines()) == 1
    stableface("sightings", "--keep-days", 0)
    seen(workspace, ada, today - timedelta(30))
    assert len(stableface("attendance").out.splitlines()) == 2


def test_the_commands_filter_and_their_csv_is_for_spreadsheets(workspace, stableface):
    def sheet(*command):
        return list(csv.DictReader(io.StringIO(stableface(*command, "--csv").out)))

    for day, name in enumerate(("=1+1", 'a,"b"', "张伟"), start=4):
        first = datetime(2026, 5, day, 23)
        seen(workspace, add(workspace, name, made_up(0)), first, first + timedelta(hours=2))
    sightings = sheet("sightings")
    assert [row["name"] for row in sightings] == ["'=1+1", 'a,"b"', "张伟"]
    assert sightings[0]["from"] == "2026-05-04T23:00:00+02:00"
    assert len(sheet("sightings", "--day", "2026-05-05")) == 2
    assert sheet("attendance", "--until", "2026-05-04") == [
        {
            "day": "2026-05-04",
            "name": "'=1+1",
            "first_seen": "2026-05-04 23:00:00",
            "last_seen": "2026-05-05 00:00:00",
            "present": "1:00:00",
            "visits": "1",
            "checked": "yes",
            "span": "1:00:00",
        }
    ]
    assert stableface(
        "attendance", "--person", "张伟", "--from", "2026-05-06"
    ).out.splitlines() == [
        "2026-05-06  23:00:00 to 24:00:00  span  1:00:00  in view  1:00:00  张伟",
        "2026-05-07  00:00:00 to 01:00:00  span  1:00:00  in view  1:00:00  张伟",
    ]
    stableface("attendance", "--from", "2026-05-06", "--until", "2026-05-05", status=2)
    assert "Nobody is enrolled as" in stableface("attendance", "--person", "X", status=1).err


def test_attendance_says_whether_visits_were_checked(workspace, ada, stableface):
    for day, checks in enumerate([(True, True), (True, False), (False, False), (True,)], start=1):
        for hour, checked in enumerate(checks):
            seen(workspace, ada, datetime(2026, 5, day, 9 + hour), checked=checked)
    sql(workspace.home, "UPDATE visits SET checked = NULL WHERE rowid = 7")  # as after an upgrade
    sheet = csv.DictReader(io.StringIO(stableface("attendance", "--csv").out))
    assert [row["checked"] for row in sheet] == ["yes", "partly", "no", ""]
    remarks = [line.partition("Ada")[2] for line in stableface("attendance").out.splitlines()]
    assert remarks == ["", " (partly unchecked)", " (unchecked)", ""]


MANY_VISITS = """
WITH RECURSIVE counted (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n < ? - 1)
INSERT INTO visits (id, person, camera, arrived, departed)
SELECT n, ?, 'Door', 1700000000 + n / 7 * 600, 1700000060 + n / 7 * 600 FROM counted"""


@pytest.mark.parametrize("command", ["sightings", "attendance"])
def test_a_reports_memory_does_not_grow_with_the_log(workspace, ada, tmp_path, command):
    def peak(count):
        sql(workspace.home, "DELETE FROM visits")
        sql(workspace.home, MANY_VISITS, count, ada)
        with (tmp_path / "out.csv").open("w") as sheet, redirect_stdout(sheet):
            tracemalloc.start()
            assert run([command, "--csv"]) == 0
            most = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return most

    peak(1)  # imports
    assert 1.5 * peak(25_000) > peak(100_000)
    with (tmp_path / "out.csv").open() as sheet:
        assert sum(int(row.get("visits", 1)) for row in csv.DictReader(sheet)) == 100_000
