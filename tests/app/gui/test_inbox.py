"""The inbox in the window."""

import pytest
from PySide6.QtCore import Qt

from benchmarks import scenes
from benchmarks.replay import disguised, replay
from benchmarks.studio import Studio, film
from stableface.app.events import EventKind
from stableface.app.settings.schema import Destinations, SavedCamera
from tests.app.gui.test_window import cut_off
from tests.galleries import filed, tracklet
from tests.helpers import change_settings

CTRL = Qt.KeyboardModifier.ControlModifier
ENROLLED = "01", "02", "03", "04", "05", "Ada"


@pytest.fixture
def club(enrolled, workspace):
    workspace.change_settings(inbox=True, sightings=True)
    return workspace


@pytest.fixture
def door(home):
    """A saved camera with a stranger before it."""
    with Studio(film(scenes.clip("speakers/06", seconds=1))) as studio:
        change_settings(home, cameras=(SavedCamera("Door", "stream", studio.source.url),))
        yield studio


def test_it_is_turned_on_and_a_visitor_is_named_with_keys_alone(enrolled, door, launch):
    user = launch()
    user.sees(None)
    user.press(Qt.Key.Key_4, CTRL)
    user.reads("erased after 14 days")
    user.choose("Turn on the inbox")
    user.until(lambda: user.button("Inbox (1)"))
    user.choose("Name…")
    user.until(lambda: user.dialog)
    user.write("Zoe\n")
    user.choose("This person agrees to be enrolled and recognised")
    user.choose("Enrol")
    user.is_told("and 1 visit")
    user.reads("Nobody new has come")
    user.sees("Zoe")
    assert user.session.workspace.named("Zoe").consented and user.button("Inbox")
    user.press(Qt.Key.Key_Z, CTRL)
    user.has(*ENROLLED)
    user.until(lambda: user.button("Inbox (1)"))
    user.press(Qt.Key.Key_1, CTRL)
    user.press(Qt.Key.Key_4, CTRL)
    user.choose("Turn off the inbox…")
    user.choose("Turn off and erase")
    user.reads("The inbox is off")
    user.until(lambda: user.button("Inbox"))


def test_a_visitor_goes_to_somebody_else_only_after_a_warning(club, launch):
    replay(club, scenes.clip("speakers/06", seconds=2))
    user = launch()
    user.until(lambda: user.session.engine)
    user.click("Inbox (1)")
    user.click("Name…")
    user.pick("Ada", "Add")
    user.reads("This may not be Ada")
    assert not club.visits()
    user.click("Add anyway")
    user.is_told("1 visit to Ada")


def test_a_new_look_is_learnt_and_its_visit_has_a_picture(club, launch):
    pictures = scenes.clip("fadg0-day2", seconds=8)
    replay(club, disguised(pictures, club.engine, "sunglasses", 0, since=50), ago=10)
    user = launch()
    user.until(lambda: user.session.engine)
    user.click("Inbox (1)")
    user.reads("A new look of Ada")
    user.shot("inbox-look")
    user.click("Learn this look")
    user.until(lambda: user.session.workspace.named("Ada").recordings == 2)
    user.click("Undo")
    user.reads("A new look of Ada")
    user.click("Attendance")
    pane = user.window.attendance.visits
    user.until(lambda: pane.list.count() and not pane.list.item(0).icon().isNull())
    club.change_settings(inbox=False)
    user.until(lambda: pane.list.item(0).icon().isNull())


def test_the_chosen_card_stays_chosen_as_others_come_and_many_are_dismissed(workspace, launch):
    workspace.change_settings(inbox=True)
    cards = filed(workspace, *(tracklet(face, 1000 - face) for face in range(120)))
    user = launch()
    user.click("Inbox (120)")
    page = user.window.inbox
    user.click_item(page.grid, 40)
    scrolled = page.grid.verticalScrollBar().value()
    filed(workspace, tracklet(200))
    user.until(lambda: len(page.cards) == 121)
    assert page.chosen == [cards[40]] and page.grid.verticalScrollBar().value() == scrolled > 0
    user.click("Dismiss")
    user.until(lambda: page.chosen == [cards[41]] and not list(cut_off(user.window)))
    user.tab_to("Cards")
    user.press(Qt.Key.Key_A, CTRL)
    user.reads("120 cards chosen")
    user.press(Qt.Key.Key_Delete)
    user.reads("Nobody new has come")
    user.click("Undo")
    user.until(lambda: len(page.cards) == 120)


def test_a_shorter_period_asks_first(workspace, launch):
    workspace.change_settings(inbox=True)
    filed(workspace, tracklet(1, 8 * 86_400), tracklet(2))
    user = launch()
    user.click("Inbox (2)")
    user.tab_to("How long cards are kept")
    user.press(Qt.Key.Key_Up)
    user.reads("Keep them for 7 days?")
    assert len(workspace.inbox.cards()) == 2
    user.click("Erase")
    user.until(lambda: user.button("Inbox (1)"))


@pytest.mark.parametrize("shown_by", ["tray", "desktop"])
def test_a_strangers_notification_opens_their_card(club, door, launch, request, shown_by):
    notifier = request.getfixturevalue(shown_by)
    replay(club, scenes.clip("speakers/06", seconds=2), ago=3600)
    (theirs,) = club.inbox.cards()
    replay(club, scenes.clip("speakers/07", seconds=2), ago=-3600)  # so it is the first card
    club.change_settings(destinations=Destinations(notify=(EventKind.STRANGER,)))
    user = launch(hidden=True)
    if shown_by == "tray":
        user.until(lambda: notifier == ["A stranger is at Door"])
        user.window.tray.messageClicked.emit()
    else:
        user.until(lambda: notifier.shown)
        user.until(lambda: notifier.click_the_last() or user.window.inbox.isVisible())
    page = user.window.inbox
    user.until(lambda: page.isVisible() and page.chosen)
    assert [(each.id, len(each.visits)) for each in page.chosen] == [(theirs.id, 2)]
