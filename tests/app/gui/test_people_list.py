"""The People page's list, groups and selection, and the details on a person's page."""

from datetime import datetime, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt

from stableface.app.gui.pages.people.table import Column
from tests.galleries import add, made_up, seen

LEFT = Qt.MouseButton.LeftButton
NAMES = "Ada", "Ben", "Cy", "Dee"


@pytest.fixture
def user(workspace, launch):
    """On the list. Cy was seen last, and Ada before. Ben and Cy sing."""
    ada, ben, cy, _ = (add(workspace, name, made_up(NAMES.index(name))) for name in NAMES)
    workspace.regroup([ben, cy], ["Choir"])
    for person, days in ((ada, 9), (ada, 1), (cy, 0)):
        seen(workspace, person, datetime.now() - timedelta(days))
    user = launch()
    user.click("People")
    user.click("List")
    user.until(lambda: user.window.people.table.rows.last_seen)
    return user


def cells(user, column=Column.NAME):
    rows = user.window.people.table.rows
    return [rows.index(place, column).data() for place in range(rows.rowCount())]


def select(user, view, *places):
    for place in places:
        spot = view.visualRect(view.model().index(place, 0)).center()
        user.qtbot.mouseClick(view.viewport(), LEFT, Qt.KeyboardModifier.ControlModifier, spot)


def click_header(user, column):
    header = user.window.people.table.horizontalHeader()
    spot = QPoint(header.sectionViewportPosition(column) + 20, 10)
    user.qtbot.mouseClick(header.viewport(), LEFT, pos=spot)


def test_a_header_sorts_and_the_selection_stays_on_the_same_people(user):
    page = user.window.people
    assert cells(user, Column.GROUPS) == ["", "Choir", "Choir", ""]
    select(user, page.table, 0, 1)
    click_header(user, Column.LAST_SEEN)
    assert cells(user) == ["Cy", "Ada", "Ben", "Dee"]
    last_seen = [each.split(",")[0] for each in cells(user, Column.LAST_SEEN)]
    assert last_seen == ["Today", "Yesterday", "No visit", "No visit"]
    user.shot("list")
    click_header(user, Column.LAST_SEEN)
    assert cells(user)[2:] == ["Ada", "Cy"]
    user.click("Cards")
    assert {each.name for each in page.selected} == {"Ada", "Ben"}


@pytest.mark.parametrize("view", ["Cards", "List"])
def test_several_are_deleted_as_one_edit(user, view):
    page = user.window.people
    user.click(view)
    select(user, page.grid if view == "Cards" else page.table, 0, 2)
    user.click("Delete…")
    user.reads("Ada and Cy. Their 6 samples")
    user.click("Delete")
    user.has("Ben", "Dee")
    user.until(lambda: cells(user) == ["Ben", "Dee"])
    assert not page.selected
    user.click("Undo")
    user.has(*NAMES)
    assert len(user.session.workspace.visits()) == 3


def test_nobody_out_of_sight_is_acted_on(user):
    page = user.window.people
    page.table.selectAll()
    user.qtbot.keyClick(page.group, Qt.Key.Key_Down)
    assert cells(user) == [each.name for each in page.selected] == ["Ben", "Cy"]


def test_a_group_that_only_some_are_in_stays_so_until_it_is_clicked(user):
    def groups_become(*expected):
        user.click("Save")
        user.until(lambda: cells(user, Column.GROUPS) == list(expected))

    select(user, user.window.people.table, 0, 1)
    user.click("Groups…")
    user.type("A new group", "R&B")
    user.shot("groups")
    groups_become("R&B", "Choir, R&B", "Choir", "")
    user.click("Groups…")
    user.click("Choir")
    user.click("R&&B")
    groups_become("Choir", "Choir", "Choir", "")


def test_a_person_has_their_visits_and_their_consent_or_its_absence(user, workspace):
    user.click("Cards")
    user.open_person("Ada")
    details = user.window.person.details
    user.until(lambda: user.button("See all 2"))
    assert details.visits[0].text().startswith("Yesterday") and "Door" in details.visits[0].text()
    assert details.consent.text() == "None is recorded."
    user.click("Record it…")
    user.click("This person agrees to be enrolled and recognised")
    user.click("Record it")
    user.reads(f"They agreed on {datetime.now().day} ")
    seen(workspace, workspace.named("Ada").id, datetime.now())
    user.until(lambda: user.button("See all 3"))
    user.open_person("Dee")
    user.reads("None is recorded.")
    assert not any("Door" in each.text() for each in details.visits)


def test_the_map_names_its_clusters_and_search_finds_one_in_a_crowd(workspace, launch):
    for number in range(80):
        add(workspace, f"No. {number}", made_up(number))
    user = launch()
    user.click("People")
    user.click("Map")
    page = user.window.people
    user.until(lambda: len(page.map.names) > 30)
    missing = min({each.name for each in workspace.people}.difference(page.map.names))
    page.search.setText(missing)
    user.until(lambda: missing in page.map.names)
