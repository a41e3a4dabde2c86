"""A group's register, through the workspace, the command and the API."""

import csv
import io
import os
import time as clock
from datetime import date, datetime, time, timedelta

import pytest

import stableface as api
from benchmarks.storage import simulate_term
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.models.gallery.gallery import timestamp
from stableface.models.gallery.groups import Status
from stableface.models.gallery.register import register
from tests.galleries import add, made_up, seen, sql
from tests.helpers import all_bytes

MONDAY = date(2026, 5, 4)
WEEK = [MONDAY + timedelta(days) for days in range(5)]
NINE = time(9)


def at(day, hour=8, minute=55, second=0):
    return datetime.combine(WEEK[day], time(hour, minute, second))


def join(workspace, name, day=0, group="Choir"):
    """Enrolled, and put in the group, on that day."""
    person = add(workspace, name, made_up(0))
    workspace.regroup([person], [group])
    sql(workspace.home, "UPDATE people SET created = ? WHERE id = ?", timestamp(at(day)), person)
    joined = "UPDATE memberships SET joined = ? WHERE person = ?"
    sql(workspace.home, joined, timestamp(at(day)), person)
    return person


def week(workspace, late_after=None):
    found = register(workspace.gallery, "choir", WEEK[0], WEEK[-1], late_after)
    return {
        each.name: " ".join(cell.symbol or "-" for cell in each.cells) for each in found.members
    }


@pytest.fixture
def pair(workspace):
    return join(workspace, "Ada"), join(workspace, "Ben")


def test_present_late_absent_and_no_meeting(workspace, pair):
    ada, ben = pair
    for person, moment in [
        *[(ada, at(0)), (ada, at(0, 15, 39)), (ben, at(0, 9, 0, 1))],
        *[(ada, at(2, 9, 0)), (add(workspace, "Outsider", made_up(0)), at(1))],
    ]:
        seen(workspace, person, moment)
    seen(workspace, ben, at(4), checked=False)
    assert week(workspace, NINE) == {"Ada": "P - P - A", "Ben": "L - A - P?"}
    assert week(workspace)["Ben"] == "P - A - P?"


def test_the_days_before_someone_joined_are_empty_and_no_meeting(workspace, pair):
    cy = join(workspace, "Cy", day=2)
    for person, day in ((pair[0], 0), (cy, 0), (cy, 1), (pair[0], 2), (cy, 3)):
        seen(workspace, person, at(day))
    assert week(workspace) == {"Ada": "P - P A -", "Ben": "A - A A -", "Cy": "- - A P -"}


def test_a_group_that_is_made_today_has_its_past(workspace):
    ada, ben, cy = (add(workspace, name, made_up(0)) for name in ("Ada", "Ben", "Cy"))
    sql(workspace.home, "UPDATE people SET created = ? WHERE id = ?", timestamp(at(0)), ben)
    for person, day in ((ada, 1), (ada, 2), (cy, 2), (ben, 3)):
        seen(workspace, person, at(day))
    workspace.regroup([ada, ben, cy], ["Choir"])
    assert week(workspace) == {"Ada": "- P P A -", "Ben": "- A A P -", "Cy": "- - P A -"}


def test_days_are_local_when_the_clocks_change(workspace, pair, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(os.environ, "TZ", "NZST-12NZDT,M5.1.3/2,M10.1.0/3")  # on this Wednesday
        clock.tzset()
        for day in (1, 2, 3):
            seen(workspace, pair[0], at(day, 8, 59))
            seen(workspace, pair[1], at(day, 23, 59))
        found = week(workspace, NINE)
    clock.tzset()
    assert found == {"Ada": "- P P P -", "Ben": "- L L L -"}


def test_a_cell_is_set_by_hand_and_undone(workspace, pair):
    ada, ben = pair
    seen(workspace, ada, at(0, 10), checked=False)
    before = week(workspace, NINE)
    said = workspace.mark("choir", [(ada, WEEK[0])], Status.PRESENT)
    assert said == "Marked Ada on 2026-05-04 present."
    workspace.mark("Choir", [(ben, WEEK[0]), (ben, WEEK[1])], Status.EXCUSED)
    workspace.mark("Choir", [(ada, WEEK[2])], Status.LATE)  # the camera was off
    assert week(workspace, NINE) == {"Ada": "P* - L* - -", "Ben": "E* E* A - -"}
    workspace.mark("Choir", [(ada, WEEK[0])], None)
    assert week(workspace, NINE)["Ada"] == "L? - L* - -"
    for _ in range(4):
        workspace.undo()
    assert week(workspace, NINE) == before
    with pytest.raises(StablefaceError, match="Choir doesn't have Cy"):
        workspace.mark("Choir", [(join(workspace, "Cy", group="Band"), WEEK[0])], Status.LATE)


def test_who_is_missing_and_the_totals(workspace, pair):
    ada, ben = pair
    join(workspace, "Cy")
    join(workspace, "Di", day=3)
    workspace.mark("Choir", [(ben, WEEK[0])], Status.EXCUSED)
    assert register(workspace.gallery, "Choir").missing_on(WEEK[0]) == ["Ada", "Cy"]
    seen(workspace, ada, at(0))
    seen(workspace, ben, at(1))
    found = register(workspace.gallery, "Choir")
    assert (found.days[0], found.days[-1]) == (MONDAY, date.today())
    assert found.missing_on(WEEK[0]) == ["Cy"]
    assert found.totals_on(WEEK[0]) == {"present": 1, "excused": 1, "absent": 1}
    assert found.members[0].totals == {"present": 1, "absent": 1}


def test_the_time_and_the_marks_go_through_an_export_and_a_merge(workspace, pair, tmp_path):
    ada, ben = pair
    workspace.set_late_after("Choir", NINE)
    again = join(workspace, "Ada again", day=3)
    workspace.mark("Choir", [(ada, WEEK[1]), (ada, WEEK[4])], Status.EXCUSED)
    workspace.mark("Choir", [(again, WEEK[4])], Status.ABSENT)
    seen(workspace, ben, at(0, 10))
    workspace.merge(ada, again)
    expected = {"Ada again": "A E* - - A*", "Ben": "L - - - -"}
    assert week(workspace) == expected
    workspace.export(tmp_path / "all.zip")
    with Workspace(tmp_path / "elsewhere") as elsewhere:
        for _ in range(2):
            elsewhere.import_file(tmp_path / "all.zip")
            assert week(elsewhere) == expected
    workspace.delete(ben)
    assert register(workspace.gallery, "Choir").late_after == NINE


@pytest.mark.parametrize("how", ["leaving", "deleting", "clearing", "expiring"])
def test_marks_are_erased_with_what_they_are_about(workspace, pair, home, how):
    workspace.mark("Choir", [(pair[0], MONDAY)], Status.EXCUSED)
    assert b"excused" in all_bytes(home)
    {
        "leaving": lambda: workspace.regroup(pair[:1], leave=["Choir"]),
        "deleting": lambda: workspace.delete(pair[0]),
        "clearing": workspace.clear_visits,
        "expiring": lambda: workspace.change_settings(retention_days=30),
    }[how]()
    assert b"excused" not in all_bytes(home)


def test_a_simulated_term_of_200_people(home, stableface):
    days, expected = simulate_term(home, people=200, weeks=13)
    period = "--from", days[0], "--until", days[-1]
    sheet = stableface("register", "School", *period, "--late-after", "09:00", "--csv").out
    heading, *rows = csv.reader(io.StringIO(sheet))
    assert heading == ["name", *map(str, days)]
    assert {name: cells for name, *cells in rows} == expected
    assert {cell for each in expected.values() for cell in each} == {
        "",
        "present",
        "late",
        "absent",
    }


def test_names_stay_text_in_a_spreadsheet(workspace, stableface, tmp_path):
    names = {"=1+1": "'=1+1", "007": "'007", "3-4": "'3-4", "1e5": "'1e5", "TRUE": "'TRUE"}
    names |= {each: each for each in ('a,"b"', "张伟", "Eve", "R2-D2")}
    for name in names:
        join(workspace, name)
    printed = stableface("register", "Choir", "--from", "today", "--csv").out
    assert {row["name"] for row in csv.DictReader(io.StringIO(printed))} == set(names.values())
    with api.open() as gallery:
        gallery.register("Choir", "today").save(tmp_path / "choir.csv")
    assert (tmp_path / "choir.csv").read_text("utf-8") == "\ufeff" + printed


def test_the_command_shows_and_sets_it(workspace, pair, stableface):
    seen(workspace, pair[0], datetime.now(), checked=False)
    stableface("register", "Choir", "--set", "ben", "yesterday", "Excused")
    outcome = stableface("register", "Choir")
    assert outcome.out.splitlines()[1:] == [
        "        P?    1   0   0   0  Ada",
        "  E*    A     0   0   1   1  Ben",
    ]
    assert "Missing today: Ben" in outcome.err
    stableface("register", "Choir", "--set", "Ben", "yesterday", "auto")
    assert "Nobody of Choir" in stableface("register", "Choir", "--until", "yesterday").err


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["register", "Choir", "--from", "03/04/2026"], 2, "YYYY-MM-DD"),
        (["attendance", "--until", "3.4.26"], 2, "today or yesterday"),
        (["sightings", "--day", "2026-02-30"], 2, "YYYY-MM-DD"),
        (["register", "Choir", "--late-after", "9pm"], 2, "HH:MM"),
        (["register", "Choir", "--from", "today", "--until", "yesterday"], 2, "later than"),
        (["register", "Choir", "--from", "0001-01-01"], 1, "at most 1,100 days"),
        (["register", "Band"], 1, "Choose from Choir"),
    ],
)
def test_mistakes_are_named(pair, stableface, arguments, status, message):
    assert message in stableface(*arguments, status=status).err


def test_the_api_gives_and_sets_it(workspace, pair):
    for hour in (8, 15):
        seen(workspace, pair[0], at(0, hour), at(0, hour, second=5), checked=False)
    with api.open() as gallery:
        assert gallery.register("Choir", MONDAY, "2026-05-05").missing(MONDAY) == ["Ben"]
        gallery.mark("Choir", "Ben", MONDAY, "excused")
        found = gallery.register("Choir", MONDAY, "2026-05-05", late_after="08:30")
        assert found.days == WEEK[:2]
        assert found.rows["Ada"][MONDAY] == api.Cell("late", by_hand=False, unchecked=True)
        assert found.rows["Ben"][MONDAY] == api.Cell("excused", by_hand=True, unchecked=False)
        (day,) = gallery.attendance()
        assert (day.span.seconds, day.present.seconds) == (7 * 3600 + 5, 10)
        for wrong in (("Ben", "4/5", "late"), ("Ben", MONDAY, "ill"), ("Cy", MONDAY, None)):
            with pytest.raises(api.StablefaceError):
                gallery.mark("Choir", *wrong)
