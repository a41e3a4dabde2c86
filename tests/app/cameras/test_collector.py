"""What real faces before a camera give the inbox."""

import itertools
import json

import numpy as np
import pytest

from benchmarks import liveness, scenes
from benchmarks.replay import disguised, replay
from benchmarks.video import names, watch
from stableface.app.cards import card_draft
from stableface.app.demo.generated import STRANGER, Appearance, generate
from stableface.app.demo.show import prepare_demo
from stableface.app.recognition.recogniser import Recogniser
from stableface.core.progress import ignore
from stableface.core.tracks.liveness import NOT_SOUGHT
from stableface.models.tracking.face_tracker import FaceTracker
from tests.galleries import contents, started
from tests.helpers import all_bytes

HOUR = 3600


@pytest.fixture
def club(enrolled, workspace):
    workspace.change_settings(inbox=True, sightings=True)
    return workspace


def speaker(number, seconds=2):
    return list(scenes.clip(f"speakers/{number:02}", seconds=seconds))


def in_sunglasses(workspace, day, since=0, seconds=8):
    pictures = scenes.clip(f"fadg0-day{day}", seconds=seconds)
    return list(disguised(pictures, workspace.engine, "sunglasses", 0, since))


def test_while_it_is_off_a_stranger_changes_no_byte(enrolled, workspace, home):
    workspace.change_settings(sightings=True)
    before = all_bytes(home)
    events, _ = replay(workspace, speaker(6))
    assert [each.kind for each in events] == ["stranger"] and all_bytes(home) == before


def test_each_stranger_has_one_card_and_the_event_tells_nothing_of_it(club):
    for ago, (number, camera) in enumerate([(7, "Door"), (6, "Hall"), (8, "Door"), (6, "Door")]):
        (event,), _ = replay(club, speaker(number, 3)[ago * 5 :], camera, (9 - ago) * HOUR)
    assert [each.cameras for each in club.inbox.cards()] == [["Hall", "Door"], ["Door"], ["Door"]]
    assert event.tracklet and event.tracklet not in event.json
    assert list(json.loads(event.json)) == ["event", "time", "name", "camera", "confidence", "live"]


def test_a_restart_ends_a_visit_and_looking_away_does_not(club):
    away = [np.zeros_like(speaker(6)[0])] * 5 * scenes.RATE
    replay(club, speaker(6) + away + speaker(6), ago=15)
    assert [len(each.visits) for each in club.inbox.cards()] == [1]
    replay(club, speaker(6), ago=3)
    assert [len(each.visits) for each in club.inbox.cards()] == [2]


def test_an_unknown_face_that_is_too_like_somebody_for_an_alarm_gets_a_card(deep, home):
    prepare_demo(home, "deep", ignore, ignore)
    with started(home) as workspace:
        workspace.change_settings(inbox=True)
        events, _ = replay(workspace, generate([Appearance(STRANGER, 0.5)], 4), liveness=False)
        assert events == [] and len(workspace.inbox.cards()) == 1
        (visit,) = workspace.inbox.cards()[0].visits
        assert visit.first < visit.last  # so it had the card before it left


def test_a_card_is_joined_after_the_engine_has_changed(club):
    replay(club, speaker(6), ago=HOUR)
    club.switch_engine("classic")
    replay(club, speaker(6), liveness=False)
    (card,) = club.inbox.cards()
    assert [each.checked for each in card.visits] == [True, False]


def test_a_stranger_who_walks_past_gets_a_card(club):
    events, _ = replay(club, scenes.walking_by("speakers/06", 10), rate=10)
    assert [bool(each.tracklet) for each in events] == [True] and len(club.inbox.cards()) == 1


@pytest.mark.parametrize("scene", [scenes.cut, scenes.crossing, scenes.dissolve])
def test_one_stranger_who_takes_anothers_place_is_not_on_their_card(club, scene):
    replay(club, scene("speakers/06", "speakers/07"), liveness=False)
    spec = club.engine.spec
    faces = [club.inbox.draft(each).faces for each in club.inbox.cards()]
    assert faces and all(spec.cohort.likeness(each, each).min() > 0.3 for each in faces)


def test_twins_side_by_side_share_no_card_though_one_leaves_first(club):
    twin = scenes.bust("speakers/06", 360)
    places = scenes.at(20, 60, until=2.5), scenes.at(360, 60, since=0.3)
    replay(
        club,
        scenes.stage(640, 480, 4 * scenes.RATE, *((twin, at) for at in places)),
        liveness=False,
    )
    assert len(club.inbox.cards()) == 2


def test_prints_and_screens_make_no_card(club):
    for take in liveness.takes("print")[::8]:
        replay(club, liveness.pictures(take), rate=liveness.RATE)
    for take in liveness.screen_takes("screen")[::6]:
        replay(club, scenes.looped(take, 40), rate=liveness.SCREENS_RATE)
    assert club.inbox.cards() == []


def test_a_screen_that_passes_at_first_loses_its_card(club, monkeypatch):
    def chance_real(tracker, view, is_proven):
        return 0.99 if view.time < 2.5 else 0.001

    monkeypatch.setattr(FaceTracker, "chance_real", chance_real)
    monkeypatch.setattr(FaceTracker, "screen_signs", lambda *_: NOT_SOUGHT)
    events, _ = replay(club, scenes.looped(speaker(6, 3), 7 * scenes.RATE))
    assert [each.kind for each in events] == ["stranger", "spoof"] and club.inbox.cards() == []


def test_a_stranger_cannot_erase_their_card_by_holding_up_a_print(club):
    held_up = scenes.resized(liveness.pictures(liveness.takes("print")[0]), 360, 288)
    events, _ = replay(club, itertools.chain(speaker(6, 3), scenes.looped(held_up, 75)))
    assert [each.kind for each in events] == ["stranger", "spoof"] and len(club.inbox.cards()) == 1


def test_each_logged_visit_gets_a_picture_and_a_usual_look_no_card(club):
    replay(club, scenes.clip("fadg0-day2", seconds=12))
    (visit,) = club.visits()
    assert 1000 < len(club.inbox.evidence(visit.id)[visit.id]) < 6000
    assert club.inbox.cards() == []


def test_a_new_look_is_learnt_only_once_it_is_approved(club):
    def share_named(pictures):
        return sum("Ada" in each for each in names(watch(club.snapshot, pictures))) / len(pictures)

    later = in_sunglasses(club, 3, seconds=12)
    before = contents(club), club.snapshot, share_named(later)
    replay(club, in_sunglasses(club, 2, since=50))
    (card,) = club.inbox.cards()
    assert card.person == club.named("Ada").id and (contents(club), club.snapshot) == before[:2]
    space = club.engine.spec.space.basis.copy()
    assert club.save(card_draft(club, card, "ada")) == f"Added {len(card.pictures)} samples to Ada."
    assert (club.named("Ada").recordings, len(club.visits()), club.inbox.cards()) == (2, 1, [])
    assert share_named(later) > before[2] + 0.2 and (club.engine.spec.space.basis == space).all()
    club.undo()
    assert contents(club) == before[0] and club.inbox.cards() == [card]


def test_an_unchecked_track_offers_no_look(club):
    replay(club, in_sunglasses(club, 2, since=50), liveness=False)
    assert club.visits() and club.inbox.cards() == []


def test_not_ada_takes_back_the_look_of_that_track(club, monkeypatch):
    see = Recogniser.frame
    had_card = []

    def frame(recogniser, frame):
        if frame.time == 7:
            club.inbox.flush()
            had_card.extend(club.inbox.cards())
            recogniser.reject(recogniser.tracks[-1].id, club.named("Ada").id)
        return see(recogniser, frame)

    monkeypatch.setattr(Recogniser, "frame", frame)
    replay(club, in_sunglasses(club, 2, since=50))
    assert had_card and club.inbox.cards() == []
