import signal
import subprocess
import time

import numpy as np
import pytest

from app.demo.generated import Appearance, generate
from app.sources.cameras import list_cameras
from app.sources.feed import Feed, State, live_frames
from app.sources.kinds import Camera, Stream, without_password
from app.sources.media import VideoFile
from app.sources.recall import recall, remember
from app.workspace.settings import load_settings
from models.faces.pictures import grey
from tests.helpers import PROGRAM, all_bytes, eventually, mjpeg, serving, spawn


@pytest.fixture
def feed(webcam):
    opened = Feed(Camera(0))
    eventually(lambda: opened.state is State.LIVE)
    yield opened
    opened.stop()


def test_cameras_are_listed_by_name(webcam, stableface):
    webcam.devices = {0: "Front camera", 2: "Desk camera"}
    assert stableface("cameras").out == "0  Front camera\n2  Desk camera\n"


def test_the_saved_choice_follows_the_device(webcam, home):
    webcam.devices = {0: "Front camera", 2: "Desk camera"}
    remember(home, list_cameras()[1])
    webcam.devices = {0: "Front camera"}
    feed = Feed(recall(load_settings(home)))
    eventually(lambda: feed.state is State.UNAVAILABLE)
    webcam.devices = {1: "Desk camera", 2: "Front camera"}
    eventually(lambda: feed.state is State.LIVE)
    feed.stop()
    assert webcam.opened == [1]


@pytest.mark.parametrize("fault", ["failing", "frozen", "blocked"])
def test_an_unplugged_camera_is_noticed_and_comes_back(webcam, feed, fault):
    webcam.fault = fault
    eventually(lambda: feed.state is State.LOST)
    assert "stopped sending" in feed.message
    webcam.recover()
    eventually(lambda: feed.state is State.LIVE)


def test_stopping_releases_the_device(webcam, feed):
    assert webcam.in_use == 1
    feed.stop(wait=10)
    assert webcam.in_use == 0


def test_a_slow_reader_gets_the_newest_frame(webcam):
    indices = []
    for frame in live_frames(Camera(0), 1.5, print):
        indices.append(frame.index)
        time.sleep(0.4)
    assert np.diff(indices).min() > 1


@pytest.mark.parametrize("claimed", [0, -1, 1000, 30])
def test_times_come_from_the_clock(webcam, claimed):
    webcam.rate, webcam.claimed_rate = 12, claimed
    first, *_, last = live_frames(Camera(0), 0.8, print)
    assert first.time == 0
    assert last.time >= 0.9 * (last.index - first.index) / 12


def test_an_infrared_camera_works(demo, webcam, stableface):
    lit = [grey(picture) for picture in webcam.pictures]
    webcam.pictures = [each for picture in lit for each in (picture, picture * 0)]
    names = stableface("identify", "--json", "0", "--seconds", "1").names
    assert len(names) > 2 and all(each == ["Sample A"] for each in names)


def test_a_denied_camera_is_one_line(demo, webcam, stableface):
    webcam.fault = "denied"
    (line,) = stableface("enroll", "D", "0", status=1).err.splitlines()[-1:]
    assert "Can't open camera 0" in line


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://ann:secret@cam:554/live", "rtsp://ann@cam:554/live"),
        ("rtsp://ann:se@c/r#e:t@cam/live", "rtsp://ann@cam/live"),
        ("http://cam/v.cgi?user=ann&pwd=secret&rate=5", "http://cam/v.cgi?user=ann&pwd=&rate=5"),
        ("rtsp://cam/user=a_password=secret_ch=1", "rtsp://cam/user=a_password="),
        ("http://cam:8080/video?fps=5", "http://cam:8080/video?fps=5"),
    ],
)
def test_passwords_are_taken_out(url, shown, home):
    assert without_password(url) == Stream(url).label == shown
    assert "secret" not in repr(Stream(url))
    assert (recall(remember(home, Stream(url))) is None) == (url != shown)


def test_a_stream_is_enrolled_watched_and_logged_without_its_password(
    demo, home, tmp_path, stableface
):
    with serving(mjpeg(generate([Appearance(3, 0.5)], 2))) as host:
        url, copy = f"http://ann:hunter2@{host}/video", tmp_path / "copy.mp4"
        said = stableface("enroll", "D", url, "--seconds", "1.5")
        stableface("identify", url, "--seconds", "0.3")
        assert not stableface("sightings").out
        stableface("sightings", "--on")
        command = [PROGRAM, "identify", "--json", url, "--annotate", copy]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            lines = [process.stdout.readline() for _ in range(10)]
            process.send_signal(signal.SIGINT)
            lines.append(process.stdout.read())
    assert process.returncode == 0 and VideoFile(copy).seconds
    assert b'"name": "D"' in lines[9] and f"http://ann@{host}/video".encode() in lines[0]
    (visit,) = stableface("sightings").out.splitlines()
    refused, mistyped = spawn("identify", url), stableface("people", "list", url, status=2)
    assert refused.status == 1 and "Can't open" in refused.err
    everything = "".join([said.out, said.err, visit, refused.err, mistyped.err]).encode()
    assert b"hunter2" not in everything + b"".join(lines) + all_bytes(home)
