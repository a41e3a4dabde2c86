"""Every way out of the inbox leaves no bytes, and only Undo brings a card back."""

import zipfile
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from stableface.app.workspace.workspace import Workspace
from stableface.enrollment.draft import Draft
from stableface.models.faces.samples import face_to_json
from stableface.models.inbox.cards import CardGone, count_cards
from stableface.models.inbox.evidence import Evidence
from tests.galleries import add, filed, made_up, seen, sql, tracklet
from tests.helpers import all_bytes, change_settings

pytestmark = pytest.mark.usefixtures("sqlite_as_upstream_builds_it")
DAY = 86_400


@pytest.fixture(autouse=True)
def on(workspace):
    workspace.change_settings(inbox=True, sightings=True)


def traces(*tracklets):
    shots = [shot for each in tracklets for shot in each.shots]
    found = [each.sample.jpeg[-200:-170] for each in shots] + [s.y.tobytes()[:32] for s in shots]
    return found + [text.encode() for each in tracklets for text in (each.id, each.camera)]


def left(home, traces):
    stored = all_bytes(home)
    return [each for each in traces if each in stored]


def pictured_visit(workspace, person, days_ago=0):
    """Its id, and a trace of its picture."""
    visit = seen(workspace, person, datetime.now() - timedelta(days_ago, 60)).id
    filed(workspace, Evidence(visit, made_up(0).samples[0]))
    return visit, workspace.inbox.evidence(visit)[visit][-200:-170]


def name(workspace, card, name):
    """The pictures are made up, so their vectors must be too."""
    known = workspace.find(name)
    draft = Draft(workspace.engine, name, known and known.id, [made_up(1)], True, card=card.id)
    return workspace.save(draft)


def test_nothing_of_a_dismissed_visitor_is_left_among_many(workspace, home):
    others = [tracklet(face, 500 + face) for face in range(2, 60)]
    theirs = [tracklet(1, ago, "Side gate") for ago in (DAY, 60)]
    card = filed(workspace, theirs[0], *others, theirs[1])[0]
    gone = [*traces(*theirs), card.id.encode()]
    assert left(home, gone) == gone
    assert workspace.dismiss(card.id) == "Dismissed a visitor."
    assert left(home, gone) == [] and len(workspace.inbox.cards()) == 58
    with pytest.raises(CardGone):
        workspace.dismiss(card.id)


def test_nothing_of_a_face_lies_where_sqlite_can_leave_a_stray_copy(workspace, home):
    theirs = tracklet(1)
    filed(workspace, theirs)
    _, picture = pictured_visit(workspace, add(workspace, "Ada", made_up(0)))
    stored = (home / "gallery.db").read_bytes()
    pages = [stored[start : start + 4096] for start in range(0, len(stored), 4096)]
    trees = b"".join(page for page in pages if page[0] in (2, 5, 10, 13))
    personal = [*traces(theirs)[:-2], picture, face_to_json(theirs.shots[0].sample.face).encode()]
    assert theirs.id.encode() in trees and not any(each in trees for each in personal)


def test_a_visitor_who_is_still_in_view_stays_dismissed_until_that_is_undone(workspace):
    theirs = tracklet(1)
    (card,) = filed(workspace, theirs)
    workspace.dismiss(card.id)
    assert filed(workspace, replace(theirs, last=theirs.last + 1, revision=2)) == []
    workspace.undo()
    (again,) = filed(workspace, replace(theirs, last=theirs.last + 2, revision=2))
    assert (again.id, again.pictures) == (card.id, card.pictures)
    assert again.last_seen == card.last_seen + timedelta(seconds=2)


@pytest.mark.parametrize(
    "changes", [{}, {"inbox_days": 30, "retention_days": 14}], ids=["its own", "the log's"]
)
def test_what_is_older_than_the_period_goes_at_the_next_start(workspace, home, changes):
    workspace.change_settings(**changes)
    old = [tracklet(1, 15.1 * DAY, "Side gate"), tracklet(2, 15.1 * DAY, "Side gate")]
    filed(workspace, *old, tracklet(2, 13 * DAY))
    ada = add(workspace, "Ada", made_up(0))
    (_, old_picture), (recent, _) = (pictured_visit(workspace, ada, days) for days in (16, 13))
    with Workspace(home) as later:
        assert [len(each.visits) for each in later.inbox.cards()] == [1]
        assert later.inbox.evidence(recent)
    assert left(home, [*traces(*old), old_picture]) == []


@pytest.mark.parametrize("how", ["here", "by another program", "in the file", "by erasing"])
def test_turning_it_off_erases_it_and_nothing_more_is_written(workspace, home, how):
    theirs, late = tracklet(1, camera="Side gate"), tracklet(2, camera="Side gate")
    filed(workspace, theirs)
    _, picture = pictured_visit(workspace, add(workspace, "Ada", made_up(0)))
    if how == "here":
        workspace.change_settings(inbox=False)
    elif how == "by another program":
        change_settings(home, inbox=False)
    elif how == "by erasing":
        workspace.erase()
    else:
        (home / "settings.json").write_text("{}")
        Workspace(home).open()
    assert filed(workspace, late) == []
    assert left(home, [*traces(theirs, late), picture]) == []
    assert len(workspace.visits()) == (how != "by erasing")


def test_undo_brings_no_card_back_while_it_is_off(workspace, home):
    theirs = tracklet(1, camera="Side gate")
    name(workspace, *filed(workspace, theirs), "Ben")
    workspace.change_settings(inbox=False)
    workspace.undo()
    assert not workspace.people and left(home, traces(theirs)) == []


def test_a_person_takes_their_new_looks_and_visits_pictures_with_them(workspace, home):
    ada = add(workspace, "Ada", made_up(0))
    look = tracklet(1, person=ada, camera="Side gate")
    cards = filed(workspace, look)
    visit, picture = pictured_visit(workspace, ada)
    workspace.delete(ada)
    assert left(home, [*traces(look), picture]) == []
    workspace.undo()
    assert workspace.inbox.cards() == cards and workspace.inbox.evidence(visit)
    ben = add(workspace, "Ben", made_up(0))
    workspace.merge(ada, ben)
    assert [each.person for each in workspace.inbox.cards()] == [ben]
    assert workspace.inbox.evidence(visit)


@pytest.mark.parametrize("how", ["deleted", "cleared", "not them"])
def test_a_visits_picture_goes_with_it(workspace, home, how):
    visit, picture = pictured_visit(workspace, add(workspace, "Ada", made_up(0)))
    if how == "deleted":
        workspace.delete_visit(visit)
    elif how == "cleared":
        workspace.clear_visits()
    else:
        workspace.forget_visit(visit)
        workspace.flush_visits()
    assert left(home, [picture]) == []


@pytest.mark.parametrize("who", ["Ada", "Ben"])
def test_naming_gives_the_visits_to_the_person_and_is_undone_whole(workspace, home, who):
    add(workspace, "Ada", made_up(0))
    cards = filed(
        workspace, tracklet(1, DAY, "Garden", checked=False), tracklet(1), tracklet(2, 90)
    )
    assert "3 samples and 2 visits" in name(workspace, cards[0], who)
    for _ in range(2):
        visits = workspace.visits()
        assert [
            (each.name, each.camera, each.first, each.last, each.checked) for each in visits
        ] == [(who, *each) for each in cards[0].visits]
        assert len(workspace.inbox.evidence(*(each.id for each in visits))) == 2
        assert workspace.inbox.cards() == cards[1:]
        workspace.undo()
        assert workspace.inbox.cards() == cards and not workspace.visits()
        assert [(each.name, each.samples) for each in workspace.people] == [("Ada", 3)]
        assert sql(home, "SELECT * FROM evidence") == []
        workspace.redo()


def test_a_redo_leaves_no_card_without_a_picture(workspace, home):
    (card,) = filed(workspace, tracklet(1, count=8))
    workspace.dismiss(card.id)
    workspace.undo()
    poorer = tracklet(1, 50)
    shots = [replace(each, sample=replace(each.sample, quality=0.1)) for each in poorer.shots]
    filed(workspace, replace(poorer, shots=shots))
    workspace.redo()
    assert workspace.inbox.cards() == [] and count_cards(workspace.gallery) == 0


def test_a_face_that_never_leaves_expires_all_the_same(workspace, home):
    filed(workspace, tracklet(1, 15 * DAY, seconds=15 * DAY))
    with Workspace(home) as later:
        assert later.inbox.cards() == []


def test_a_card_that_another_program_has_dealt_with_enrols_nobody(workspace, other):
    (card,) = filed(workspace, tracklet(1))
    other.dismiss(card.id)
    with pytest.raises(CardGone):
        name(workspace, card, "Ben")
    assert not workspace.gallery.people()


def test_an_export_holds_nothing_of_it(workspace, tmp_path):
    ada = add(workspace, "Ada", made_up(0))
    kept = [tracklet(1, camera="Side gate"), tracklet(2, person=ada, camera="Side gate")]
    filed(workspace, *kept)
    _, picture = pictured_visit(workspace, ada)
    workspace.export(tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"Ada" in content and not any(each in content for each in [*traces(*kept), picture])
