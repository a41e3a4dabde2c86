"""Which card a face goes on, and how much the inbox holds."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from benchmarks import inbox as measured
from benchmarks.photo_sets import our_set
from stableface.models.inbox import evidence, filing
from stableface.models.inbox.evidence import Evidence
from stableface.models.inbox.filing import Withdrawal
from tests.galleries import add, filed, locked, made_up, seen, sql, started, tracklet

HOUR, DAY = 3600, 86_400


@pytest.fixture(autouse=True)
def on(workspace):
    workspace.change_settings(inbox=True)


def visits(cards):
    return [[visit.camera for visit in card.visits] for card in cards]


def test_one_card_a_person_over_days_cameras_and_restarts(workspace, home):
    filed(workspace, tracklet(1, 2 * DAY), tracklet(2, DAY + HOUR))
    with started(home) as later:
        cards = filed(later, tracklet(1, DAY, "Garden"), tracklet(1, HOUR), tracklet(3, 60))
    assert visits(cards) == [["Door"], ["Door", "Garden", "Door"], ["Door"]]
    span = cards[1].last_seen - cards[1].first_seen
    assert round(span.total_seconds() / HOUR) == 47


def test_looking_away_and_back_is_one_visit(workspace):
    (card,) = filed(workspace, tracklet(1, 200), tracklet(1, 180), tracklet(1, 100))
    lengths = [(each.last - each.first).seconds for each in card.visits]
    assert lengths == pytest.approx([25, 5], abs=3)  # the clock runs between the tracklets


def test_twins_who_come_together_share_no_card(workspace):
    first = tracklet(1)
    assert len(filed(workspace, first, tracklet(1, beside=[first.id]))) == 2


def test_a_track_that_slips_onto_another_face_adds_none_of_its_pictures(workspace):
    first = tracklet(1)
    (before,) = filed(workspace, first)
    slipped = [replace(each, sample=replace(each.sample, time=9.0)) for each in tracklet(2).shots]
    (after,) = filed(workspace, replace(first, shots=slipped, revision=2, last=first.last + 9))
    assert after.pictures == before.pictures and after.last_seen > before.last_seen


def test_a_better_shot_takes_the_place_of_a_poorer_one(workspace):
    first = tracklet(1)
    (before,) = filed(workspace, first)
    better = tracklet(1, count=4).shots[3]
    (after,) = filed(workspace, replace(first, shots=[better, *first.shots[:2]], revision=2))
    assert len(after.pictures) == 3 and len({*after.pictures} & {*before.pictures}) == 2


def test_a_first_glimpse_that_matched_nobody_joins_its_card_with_a_better_view(workspace):
    (theirs,) = filed(workspace, earlier := tracklet(1, DAY))
    glimpse = tracklet(2)
    assert len(filed(workspace, glimpse)) == 2
    clearer = replace(glimpse, shots=tracklet(1).shots, revision=2)
    assert len(filed(workspace, replace(clearer, beside=[earlier.id]))) == 2
    (card,) = filed(workspace, replace(clearer, revision=3))
    assert (card.id, len(card.visits), len(card.pictures)) == (theirs.id, 2, 6)


def test_a_new_look_shares_no_card_with_a_visitor_or_another_persons(workspace):
    ada, ben = (add(workspace, name, made_up(0)) for name in ("Ada", "Ben"))
    looks = [tracklet(1, HOUR * ago, person=who) for ago, who in enumerate([ada, ben, ada], 1)]
    cards = filed(workspace, tracklet(1), *looks, tracklet(1, person="deleted"))
    assert [(each.person, len(each.visits)) for each in cards] == [(None, 1), (ada, 2), (ben, 1)]


def test_a_card_keeps_a_picture_of_each_of_its_latest_visits(workspace, home):
    (card,) = filed(workspace, *(tracklet(1, HOUR * ago) for ago in range(12, 0, -1)))
    assert (len(card.visits), len(card.pictures)) == (12, filing.VISITOR_PICTURES)
    pictured = "SELECT arrived FROM tracklets WHERE id IN (SELECT tracklet FROM card_pictures)"
    latest = {each.first.timestamp() for each in card.visits[-filing.VISITOR_PICTURES :]}
    assert {arrived for (arrived,) in sql(home, pictured)} == latest


def test_a_withdrawn_track_takes_only_its_own_visit(workspace):
    wrong, alone = tracklet(1), tracklet(2)
    filed(workspace, tracklet(1, DAY, "Garden"), wrong, alone)
    assert visits(filed(workspace, Withdrawal(wrong.id), Withdrawal(alone.id))) == [["Garden"]]


def test_a_busy_street_fills_no_disk_and_pushes_out_no_regular(workspace, home, monkeypatch):
    monkeypatch.setattr(filing, "MOST_PICTURES", 60)
    monkeypatch.setattr(filing, "MOST_TRACKLETS", 30)
    filed(workspace, tracklet(0, 3 * HOUR, "Hall"), tracklet(0, 2 * HOUR, "Hall"))
    began = datetime.now().timestamp()
    sizes = []
    for start in range(1, 200, 20):
        cards = filed(workspace, *(tracklet(face, 300 - face) for face in range(start, start + 20)))
        sizes.append((home / "gallery.db").stat().st_size)
    assert sum(len(each.pictures) for each in cards) == 60 and sizes[-1] < 1.05 * sizes[2]
    assert visits(cards)[-1] == ["Hall", "Hall"]
    assert began - cards[-2].first_seen.timestamp() < 150
    filed(workspace, *(tracklet(0, 90 - turn, "Hall") for turn in range(40)))
    unpictured = "FROM tracklets WHERE id NOT IN (SELECT tracklet FROM card_pictures)"
    assert sql(home, f"SELECT COUNT(*) {unpictured}") == [(30,)]


def test_only_the_latest_visits_keep_their_pictures(workspace, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_PICTURES", 3)
    ada = add(workspace, "Ada", made_up(0))
    ids = [seen(workspace, ada, datetime.now() - timedelta(hours=ago)).id for ago in range(5)]
    filed(workspace, *(Evidence(each, made_up(0).samples[0]) for each in [*ids, "unlogged"]))
    assert set(workspace.inbox.evidence(*ids, "unlogged")) == set(ids[:3])


def test_a_locked_gallery_holds_up_nobody_and_loses_nothing(workspace, home):
    with locked(home):
        workspace.inbox.put(tracklet(1))
        with pytest.raises(Exception, match="busy"):
            workspace.inbox.flush()
    assert len(filed(workspace)) == 1


@pytest.mark.parametrize("name", ["children", "webcam"])
def test_real_people_share_no_card(deep, name):
    shared, splits = measured.filed(measured.visits_in(our_set(name, "deep"), 4), deep.spec)
    assert shared.startswith("0 of") and splits < {"children": 40, "webcam": 10}[name]
