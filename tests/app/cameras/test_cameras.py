"""Cameras on real threads and loopback streams. The time of day is the test's to set."""

import math
import shutil
import sqlite3
import time
from contextlib import closing
from functools import partial

import pytest

from benchmarks.data import VIDEO
from benchmarks.program import start_program
from benchmarks.rig import Rig, short_films
from benchmarks.studio import Studio, empty_room
from benchmarks.waiting import eventually
from stableface.app.cameras import worker
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.sources.kinds import NamedSource, Video
from stableface.app.sources.streams import StreamReader
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.reasons import Reason
from stableface.core.zones import Zone
from tests.galleries import locked

EMPTY = empty_room()


@pytest.fixture(scope="module")
def films(shared):
    return short_films()


@pytest.fixture
def rig(enrolled, home, monkeypatch):
    monkeypatch.setattr(worker, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr("stableface.app.sources.feed.RETRY_SECONDS", 0.1)
    with Workspace(home) as workspace:
        workspace.start()
        workspace.follow()
        workspace.change_settings(sightings=True)
        with Rig(workspace) as rig:
            yield rig


def test_one_arrival_and_departure_a_visit_and_camera_while_another_is_down(rig, films):
    garden = rig.camera("Garden", None)
    door = rig.camera("Door", films["Ada"])
    rig.camera("Hall", films["01"])
    (face,) = rig.sees("Door", "Ada")
    assert face.live is True
    rig.sees("Hall", "01")
    for showing, names in ((EMPTY, []), (films["Ada"], ["Ada"]), (EMPTY, []), (EMPTY, [])):
        door.showing = showing
        rig.sees("Door", *names)
        rig.now += 14
        rig.sees("Door", *names)
        rig.sees("Hall", "01")
    assert rig.told("Door") == [("arrived", "Ada")]
    rig.now += 14
    eventually(lambda: rig.told("Door") == [("arrived", "Ada"), ("left", "Ada")])
    eventually(lambda: sorted(rig.visits()) == [("01", "Hall", 70), ("Ada", "Door", 28)])
    eventually(lambda: rig.told("Garden") == [("camera_lost", None)])
    garden.showing = EMPTY
    eventually(lambda: rig.told("Garden") == [("camera_lost", None), ("camera_back", None)])
    rig.cameras.close("Hall")
    eventually(lambda: rig.told("Hall") == [("arrived", "01"), ("left", "01")])


def test_a_visit_outlasts_a_short_drop_and_ends_in_a_long_one(rig, films):
    door = rig.camera("Door", films["Ada"])
    rig.sees("Door", "Ada")
    door.showing = None
    eventually(lambda: len(rig.events) == 2)
    door.showing = films["Ada"]
    rig.sees("Door", "Ada")
    door.showing = None
    eventually(lambda: len(rig.events) == 4)
    rig.now += 31
    eventually(lambda: len(rig.events) == 5)
    kinds = [event.kind for event in rig.events]
    assert kinds == ["arrived", "camera_lost", "camera_back", "camera_lost", "left"]


def test_a_stranger_and_a_print_are_each_told_of_once_and_log_nothing(rig, films):
    door = rig.camera("Door", EMPTY)
    for who, mark in [("stranger", "stranger")] * 2 + [("print", "exposed")] * 2:
        door.showing = films[who]
        eventually(lambda mark=mark: getattr(rig.sees("Door", None)[0], mark))
        door.showing = EMPTY
        rig.sees("Door")
    assert rig.told("Door") == [("stranger", None), ("spoof", None)] and not rig.visits()
    assert [event.live for event in rig.events] == [True, False]


@pytest.mark.parametrize("then", [EMPTY, None], ids=["walks on", "stops the camera"])
def test_a_stranger_who_is_gone_at_once_is_told_of(rig, films, monkeypatch, then):
    patient = partial(Parameters, verdict_seconds=math.inf, slow_verdict_seconds=math.inf)
    monkeypatch.setattr("stableface.app.recognition.recogniser.Parameters", patient)
    door = rig.camera("Door", films["stranger"])
    for _ in range(4):
        rig.sees("Door", None)
    assert not rig.events
    door.showing = then
    eventually(lambda: ("stranger", None) in rig.told("Door"))


def test_nobody_leaves_between_a_slow_cameras_frames(rig, films):
    rig.workspace.change_settings(leave_after=5)
    rig.camera("Door", films["Ada"], rate=1.5)
    for _ in range(2):
        rig.sees("Door", "Ada")
        rig.now += 10
    rig.sees("Door", "Ada")
    assert rig.told("Door") == [("arrived", "Ada")]


def test_a_frame_has_a_budget_only_once_the_next_one_waits(rig, films, monkeypatch):
    answers = []

    def frame(recogniser, frame, budget):
        feed = rig.cameras.workers["Door"].feed
        time.sleep(Parameters.budget_seconds)
        answers.append(budget.has_time())
        eventually(lambda: feed.newest is not frame or rig.cameras.workers == {})
        answers.append(budget.has_time())
        return []

    monkeypatch.setattr(Recogniser, "frame", frame)
    rig.camera("Door", EMPTY, rate=1)
    eventually(lambda: len(answers) >= 6)
    assert answers[4:6] == [True, False]


def test_a_video_file_logs_nothing_and_sends_nothing(rig):
    rig.open("File", Video(str(VIDEO / "speakers/01.mp4")))
    assert rig.sees("File", "01")[0].live is None
    rig.cameras.close_all(wait=30)
    rig.workspace.close()
    with Workspace(rig.workspace.home) as again:
        assert not rig.events and not again.visits()


def test_not_ada_takes_the_name_and_the_visit(rig, films):
    rig.camera("Door", films["Ada"])
    (face,) = rig.sees("Door", "Ada")
    eventually(rig.visits)
    rig.cameras.workers["Door"].reject(face.track, face.person)
    assert rig.sees("Door", None)[0].reason is Reason.REJECTED
    eventually(lambda: not rig.visits())
    assert rig.told("Door") == [("arrived", "Ada"), ("left", "Ada")]
    assert rig.cameras.workers["Door"].samples(face.track)


def test_every_source_follows_the_gallery_the_strictness_and_the_engine(rig, films, home):
    def both(*names):
        return [rig.sees(camera, *names)[0] for camera in ("Door", "Hall")]

    def is_square(view):
        """As the cascade's boxes are, and the network's are not."""
        return any(face.box.width == pytest.approx(face.box.height) for face in view.faces)

    for camera in ("Door", "Hall"):
        rig.camera(camera, films["01"])
    before = both("01")
    with Workspace(home) as other:
        other.change_settings(strictness="strict")
        eventually(
            lambda: all(a.threshold > b.threshold for a, b in zip(both("01"), before, strict=True))
        )
        for person in other.people[1:]:
            other.delete(person.id)
        other.rename(other.people[0].id, "Ben")
        both("Ben")
        assert not any(map(is_square, rig.views.copy().values()))
        other.switch_engine("classic")
        eventually(lambda: all(map(is_square, rig.views.copy().values())))


def test_nobody_is_named_once_the_data_folder_is_erased(rig, films, home):
    for camera in ("Door", "Hall"):
        rig.camera(camera, films["Ada"])
        rig.sees(camera, "Ada")
    shutil.rmtree(home)
    for camera in ("Door", "Hall"):
        assert not rig.sees(camera, None)[0].closest


def test_a_locked_gallery_holds_up_no_name_and_loses_no_visit(rig, films, home):
    with closing(sqlite3.connect(home / "gallery.db")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        rig.camera("Door", films["Ada"])
        rig.sees("Door", "Ada")
        rig.now += 5
        rig.sees("Door", "Ada")
    eventually(lambda: rig.visits() == [("Ada", "Door", 5)])


def test_a_locked_gallery_holds_up_no_event_and_loses_no_card(rig, films, home):
    rig.workspace.change_settings(inbox=True)
    with locked(home, "IMMEDIATE"):
        door = rig.camera("Door", films["stranger"])
        eventually(lambda: rig.told("Door") == [("stranger", None)])
        door.showing = films["Ada"]
        rig.sees("Door", "Ada")
        assert not rig.workspace.inbox.cards()
    eventually(lambda: len(rig.workspace.inbox.cards()) == 1)
    eventually(lambda: rig.workspace.inbox.evidence(*(each.id for each in rig.workspace.visits())))


def test_an_error_is_told_once_while_it_lasts_and_again_when_it_recurs(rig, films, monkeypatch):
    failures = []
    see = Recogniser.frame

    def frame(*given):
        if failures:
            raise failures.pop()
        return see(*given)

    monkeypatch.setattr(Recogniser, "frame", frame)
    rig.camera("Door", films["Ada"])
    for _ in range(2):
        failures.extend([StablefaceError("It broke.")] * 3)
        eventually(lambda: not failures)
        for _ in range(worker.CLEAN_FRAMES):
            rig.sees("Door", "Ada")
        assert rig.take_troubles() == [("Door", "It broke.")]
    assert rig.told("Door") == [("arrived", "Ada")]


@pytest.mark.parametrize("where", [(Recogniser, "frame"), (StreamReader, "frames")])
def test_an_error_that_no_test_expects_fails_it(workspace, monkeypatch, where):
    calls = []

    def fail(*_):
        calls.append(1)
        raise StablefaceError("It broke.") if where[0] is Recogniser else ZeroDivisionError

    monkeypatch.setattr(*where, fail)
    with pytest.raises(AssertionError, match=r"It broke|ZeroDivisionError"), Rig(workspace) as rig:
        studio = rig.enter_context(Studio(EMPTY))
        rig.cameras.run([NamedSource("Door", studio.source, liveness=False)])
        eventually(lambda: len(calls) > 1)


def test_diverted_frames_are_not_named(rig, films):
    frames = []
    door = rig.camera("Door", EMPTY)
    rig.cameras.workers["Door"].diversion = frames.append
    door.showing = films["Ada"]
    eventually(lambda: len(frames) > 10)
    assert not rig.events
    rig.cameras.workers["Door"].diversion = None
    rig.sees("Door", "Ada")


def test_a_kill_loses_only_the_last_seconds_of_a_visit(enrolled, home, films):
    with Workspace(home) as workspace, Studio(films["Ada"], rate=10) as door:
        workspace.change_settings(sightings=True)
        with start_program("watch", door.source.url) as watching:
            try:
                eventually(
                    lambda: any(
                        (each.last - each.first).total_seconds() > 2
                        and time.time() - each.last.timestamp() < 3
                        for each in workspace.visits()
                    ),
                    seconds=120,
                )
                written = workspace.visits()[0]
            finally:
                watching.kill()
        (kept,) = workspace.visits()
        assert kept.id == written.id and kept.last >= written.last


def test_a_new_zone_holds_at_once_and_ends_no_visit_elsewhere(rig, films):
    rig.camera("Door", films["Ada"])
    rig.sees("Door", "Ada")
    door = rig.cameras.workers["Door"]
    for zones, names in [
        ((Zone(0, 0, 0.2, 1),), ["Ada"]),
        ((Zone(0.3, 0, 0.5, 1),), []),
        ((), ["Ada"]),
    ]:
        rig.cameras.run([door.named._replace(zones=zones)])
        rig.sees("Door", *names)
    assert rig.cameras.workers["Door"] is door and rig.told("Door") == [("arrived", "Ada")]
