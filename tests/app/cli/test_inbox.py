"""The inbox, as commands and as the API."""

import json
from datetime import datetime, timedelta

import pytest

import stableface as api
from benchmarks import scenes
from benchmarks.replay import replay
from benchmarks.studio import Studio, film
from benchmarks.waiting import eventually
from stableface.app.sources.photos import read_photo
from tests.app.cli.test_watch import watching
from tests.helpers import all_bytes, people, spawn


def listed(stableface):
    return json.loads(stableface("inbox", "list", "--json").out)


def comes(workspace, number, ago=600):
    replay(workspace, scenes.clip(f"speakers/{number:02}", seconds=2), ago=ago)


@pytest.fixture
def club(enrolled, workspace):
    workspace.change_settings(inbox=True, sightings=True)
    return workspace


def test_a_stranger_comes_twice_around_a_restart_is_named_and_is_then_named_live(
    enrolled, stableface
):
    def watch_until(event, start):
        pictures = scenes.clip("speakers/06", start, seconds=1)
        with Studio(film(pictures)) as door, watching(door.source.url) as process:
            eventually(lambda: any(each["event"] == event for each in process.events), 120)
            process.terminate()
        return process.events[0]

    assert "14 days" in stableface("inbox", "--on").out
    watch_until("stranger", start=0)
    (first,) = listed(stableface)
    watch_until("stranger", start=1)
    (card,) = listed(stableface)
    assert (card["id"], card["kind"], card["visits"]) == (first["id"], "visitor", 2)
    assert card["first_seen"] == first["first_seen"] < card["last_seen"]
    assert "and 2 visits" in stableface("inbox", "name", card["id"], "Zoë").out
    assert listed(stableface) == []
    assert len(stableface("sightings", "--person", "Zoë").out.splitlines()) == 2
    assert watch_until("arrived", start=2)["name"] == "Zoë"


def test_a_card_is_looked_at_and_dismissed_without_a_trace(club, stableface, home, tmp_path):
    comes(club, 6)
    (card,) = club.inbox.cards()
    traces = [each.jpeg[-300:-200] for each in club.inbox.pictures(card)] + [card.id.encode()]
    assert f"{card.id}  " in stableface("inbox").out
    assert "(Door)" in stableface("inbox", "show", card.id, tmp_path / "card.png").out
    assert read_photo(tmp_path / "card.png").shape == (224, 224 * len(card.pictures), 3)
    stableface("inbox", "dismiss", card.id)
    assert not any(each in all_bytes(home) for each in traces)
    for command in (["dismiss", card.id], ["name", card.id, "Ben"]):
        assert f"no card {card.id}" in stableface("inbox", *command, status=1).err


def test_a_visitor_goes_to_somebody_else_only_on_the_users_word(club, stableface):
    comes(club, 6)
    (card,) = listed(stableface)
    before = people(stableface)
    assert "empty" in stableface("inbox", "name", card["id"], " ", status=1).err
    refusal = spawn("inbox", "name", card["id"], "Ada")
    assert refusal.status == 1 and "--yes" in refusal.err
    assert people(stableface) == before and listed(stableface) == [card]
    assert "1 visit to Ada" in stableface("inbox", "name", card["id"], "Ada", "--yes").out


def test_turning_it_off_empties_it(club, stableface):
    comes(club, 6)
    stableface("inbox", "--off")
    outcome = stableface("inbox", "list", "--json")
    assert outcome.out == "[]\n" and "inbox --on" in outcome.err


def test_a_wrong_visit_is_seen_and_reassigned(club, stableface, tmp_path):
    assert "has a picture" in stableface("sightings", "--pictures", tmp_path / "seen").err
    comes(club, 1)
    line = stableface("sightings", "--pictures", tmp_path / "seen").out
    (file,) = (tmp_path / "seen").iterdir()
    assert f"01  (Door)  {file}" in line and read_photo(file).shape == (112, 112, 3)
    stableface("sightings", "--reassign", file.stem, "Ada")
    assert "Ada" in stableface("sightings").out


def test_the_api_does_the_same(enrolled, workspace, stableface):
    told = []
    with api.open(on_message=told.append) as gallery:
        assert not gallery.inbox.is_on
        gallery.inbox.turn_on()
        gallery.log_visits()
        assert gallery.inbox.is_on and "14 days" in told[0]
        workspace.read_settings()
        for number, ago in ((6, 900), (7, 800), (8, 700), (1, 600)):
            comes(workspace, number, ago)
        eight, seven, six = gallery.inbox.cards
        assert [each["id"] for each in listed(stableface)] == [eight.id, seven.id, six.id]
        assert (six.kind, six.visits, six.name, six.cameras) == ("visitor", 1, None, ["Door"])
        assert abs(datetime.now().astimezone() - six.first_seen) < timedelta(minutes=20)
        red, _, blue = six.pictures[0][100:130, 100:130].mean(axis=(0, 1))
        assert red > blue
        with pytest.raises(api.DifferentPeople, match="force=True"):
            gallery.inbox.name(six, "Ada")
        gallery.inbox.name(six, "Ben")
        gallery.inbox.dismiss(seven.id)
        assert gallery.inbox.cards == [eight]
        bens, other = gallery.visits("yesterday", "today")
        assert (bens.name, other.name, other.picture.shape) == ("Ben", "01", (112, 112, 3))
        gallery.reassign(other, "Ada")
        assert [each.id for each in gallery.visits(name="Ada")] == [other.id]
        gallery.inbox.turn_off()
        assert (gallery.inbox.cards, eight.pictures, bens.picture) == ([], [], None)
