import re
import sys
from itertools import islice
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks.waiting import eventually
from stableface.app.sources import devices as cameras
from stableface.app.sources.cadence import FEWEST
from stableface.app.sources.feed import BACKLOG_SECONDS, Feed, State
from stableface.app.sources.kinds import Camera, Video
from stableface.core.errors import StablefaceError
from stableface.models.faces.pictures import grey
from tests.clips import counting, number
from tests.helpers import live_frames
from tests.webcam import Mode


def live(feed):
    eventually(lambda: feed.state is State.LIVE)
    return feed


def after(feed, count):
    """A frame that comes at least `count` frames from now."""
    index = feed.newest.index
    eventually(lambda: feed.newest.index >= index + count)
    return feed.newest


@pytest.mark.parametrize("fault", ["failing", "frozen", "blocked"])
def test_an_unplugged_camera_is_noticed_and_comes_back(webcam, feeds, fault):
    feed = live(feeds(Camera(0)))
    after(feed, 2)
    webcam.fault = fault
    eventually(lambda: feed.state is State.LOST)
    assert feed.down and "stopped sending" in feed.message
    if fault == "frozen":  # opening it again doesn't pass for recovery
        last = feed.newest
        opened = len(webcam.opened)
        eventually(lambda: len(webcam.opened) > opened + 1)
        assert feed.newest is last
    webcam.recover()
    live(feed)


def test_a_slow_camera_is_not_lost_between_its_pictures(webcam, feeds):
    webcam.rate = 0.8 / cameras.STALL_SECONDS
    feed = live(feeds(Camera(0)))
    states = set()
    eventually(lambda: states.add(feed.state) or feed.newest.index > FEWEST)
    assert states == {State.LIVE} and webcam.opened == [0]


def test_stopping_releases_the_device(webcam, feeds):
    feed = live(feeds(Camera(0)))
    assert webcam.in_use == 1
    feed.stop(wait=10)
    assert webcam.in_use == 0


@pytest.mark.parametrize(
    ("offered", "taken"),
    [
        ([("YUYV", 640, 480, 30), ("YUYV", 1280, 720, 10), ("MJPG", 1280, 720, 30)], 2),
        ([("YUYV", 640, 480, 30), ("MJPG", 1920, 1080, 30), ("MJPG", 1280, 720, 30)], 2),
        ([("YUYV", 640, 480, 30), ("YUYV", 1280, 720, 15)], 1),
        ([("YUYV", 640, 480, 30), ("YUYV", 1280, 720, 5)], 0),
        ([("YUYV", 640, 480, 5), ("YUYV", 1280, 720, 5)], 1),
        ([("GREY", 340, 340, 15)], 0),
    ],
)
def test_the_best_mode_is_taken_by_its_measured_rate(webcam, feeds, monkeypatch, offered, taken):
    monkeypatch.setattr(cameras, "TRIAL_SECONDS", 0.5)
    webcam.modes = [Mode(*each) for each in offered]
    feed = live(feeds(Camera(0), rotation=90))
    after(feed, 30 if webcam.modes[taken].rate > 5 else 10)
    assert webcam.mode == webcam.modes[taken]
    assert feed.size == (webcam.mode.height, webcam.mode.width)


def test_a_command_says_what_the_camera_really_gives(webcam):
    webcam.rate = 20
    webcam.claimed_rate = 30
    said = []
    for _ in live_frames(Camera(0), 30, said.append):
        if mode := re.search(r"camera 0 gives 640 × 360 at (\d+) fps", " ".join(said)):
            break
    assert 0 < int(mode[1]) <= 20


def test_this_opencv_has_the_back_end_that_cameras_are_opened_with():
    assert cv2.videoio_registry.hasBackend(cameras.BACKEND)


def test_a_camera_that_is_slow_to_start_is_not_given_up(webcam, feeds):
    webcam.fault = "failing"
    feed = feeds(Camera(0))
    eventually(lambda: feed.now > 2 * cameras.STALL_SECONDS)
    assert not feed.down and "slow to open" in feed.message
    webcam.recover()
    live(feed)
    assert webcam.opened == [0]


def test_a_camera_that_never_sends_a_picture_is_given_up(webcam, monkeypatch):
    monkeypatch.setattr(cameras, "FIRST_FRAME_SECONDS", 0.1)
    webcam.fault = "failing"
    with pytest.raises(StablefaceError, match="Can't open camera 0"):
        next(live_frames(Camera(0)))


@pytest.mark.parametrize("noise", [0, 12])
def test_a_closed_shutter_is_a_dark_picture(webcam, feeds, noise):
    feed = live(feeds(Camera(0)))
    scene = webcam.pictures
    shape = (3, *scene[0].shape)
    webcam.pictures = list(np.random.default_rng(0).integers(0, noise + 1, shape, np.uint8))
    eventually(lambda: "privacy shutter" in feed.message)
    after(feed, 25)
    assert webcam.opened == [0]
    webcam.pictures = scene
    eventually(lambda: not feed.message)


@pytest.mark.parametrize("moved_before", [False, True])
def test_a_virtual_cameras_still_picture_is_shown(webcam, feeds, moved_before):
    slide = 255 - webcam.pictures[0]
    webcam.pictures = webcam.pictures if moved_before else [slide]
    feed = live(feeds(Camera(0)))
    after(feed, 2)
    webcam.pictures = [slide]
    assert np.array_equal(after(feed, 25).picture, slide) and webcam.opened == [0]


def test_an_infrared_cameras_unlit_frames_are_left_out(webcam):
    lit = [grey(picture) for picture in webcam.pictures]
    webcam.pictures = [each for picture in lit for each in (picture * 0, picture)]
    for frame in islice(live_frames(Camera(0)), 1, 6):
        assert frame.picture.shape == (360, 640, 3) and frame.picture.max() > 100


def test_on_macos_a_command_waits_for_the_answer_to_the_prompt(webcam, monkeypatch):
    monkeypatch.setattr(cameras, "NEEDS_PERMISSION", True)
    status = ["undecided"]
    prompts = []
    said = []
    device = SimpleNamespace(
        authorizationStatusForMediaType_=lambda kind: status[-1],
        requestAccessForMediaType_completionHandler_=lambda kind, then: prompts.append(kind),
    )
    system = SimpleNamespace(
        AVCaptureDevice=device,
        AVMediaTypeVideo="video",
        AVAuthorizationStatusNotDetermined="undecided",
        AVAuthorizationStatusAuthorized="given",
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", system)

    def answer(message):
        said.append(message)
        if "Waiting for permission" in message:
            assert not webcam.opened  # OpenCV would print errors
            status.append("given")

    assert next(live_frames(Camera(0), tell=answer)).size == (640, 360)
    assert set(prompts) == {"video"} and "given" in status and webcam.opened == [0]
    with pytest.raises(StablefaceError, match="Can't open camera 5"):
        next(live_frames(Camera(5)))


def test_a_slow_reader_gets_the_newest_frame(webcam, feeds):
    feed = live(feeds(Camera(0)))
    first = feed.newest
    after(feed, 4)
    assert feed.take(1).index >= first.index + 4


def test_a_reader_who_asks_for_it_gets_every_frame_but_none_that_is_old(webcam, feeds):
    feed = live(feeds(Camera(0)))
    feed.keeps_backlog = True
    eventually(lambda: feed.now > 3 * BACKLOG_SECONDS)
    feed.stop(wait=5)
    frames = list(iter(lambda: feed.take(0), None))
    indices = [frame.index for frame in frames]
    assert len(frames) > 1 and indices == [*range(indices[0], feed.newest.index + 1)]
    assert frames[0].time >= feed.newest.time - BACKLOG_SECONDS


@pytest.mark.parametrize("claimed", [0, -1, 1000, 30])
def test_times_come_from_the_clock(webcam, claimed):
    webcam.rate = 12
    webcam.claimed_rate = claimed
    first, *_, last = islice(live_frames(Camera(0)), 5)
    assert first.time == 0
    assert last.time >= 0.9 * (last.index - first.index) / 12


def test_an_unexpected_error_is_shown_each_time_and_never_ends_the_feed(webcam, feeds, home):
    feed = live(feeds(Camera(0)))
    for _ in range(2):
        webcam.fault = "raising"
        opened = len(webcam.opened)
        eventually(lambda: len(webcam.opened) > opened + 1)  # noqa: B023
        assert feed.down and "Something unexpected went wrong" in feed.message
        webcam.recover()
        live(feed)
    assert (home / "errors.log").read_text().count("Stableface") == 1 and webcam.in_use == 1


def test_a_video_plays_in_a_loop_and_its_time_goes_on(tmp_path):
    seen = []
    feed = Feed(Video(str(counting(tmp_path / "a.mp4", 0.4))), lambda: seen.append(feed.newest))
    eventually(lambda: len(seen) > 20)
    feed.stop(wait=10)
    assert [number(frame) for frame in seen[:21]] == [*range(10), *range(10), 0]
    assert min(np.diff([each.time for each in seen])) > 0


def test_a_video_pauses_and_seeks(tmp_path, feeds):
    feed = live(feeds(Video(str(counting(tmp_path / "a.mp4", 4)))))
    assert feed.player.duration == pytest.approx(4)
    feed.player.pause(True)
    for position, shown in ((3.01, 75), (0.5, 12), (99, 99), (1, 25)):
        feed.player.seek(position)
        eventually(lambda: number(feed.newest) == shown)  # noqa: B023
        assert number(after(feed, 1)) == shown and feed.player.position == pytest.approx(shown / 25)
    feed.player.pause(False)
    eventually(lambda: feed.player.position > 1.1)
    assert not feed.player.paused and not feed.message


def test_a_video_that_is_not_there_says_so(tmp_path, feeds):
    feed = feeds(Video(str(tmp_path / "gone.mp4")))
    eventually(lambda: feed.down)
    assert "gone.mp4: there is no such file" in feed.message
