import io
import sys
from contextlib import ExitStack
from subprocess import PIPE, Popen

import pytest

from benchmarks.waiting import eventually
from stableface.app.cameras.saved import change_camera, rename_camera, source_of
from stableface.app.demo.generated import Appearance, generate, write_clip
from stableface.app.settings.file import load_settings
from stableface.app.sources.feed import State
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from tests.helpers import all_bytes

URL = "rtsp://ann:hunter2@127.0.0.1:554/live"


def saved(home):
    return load_settings(home).cameras


def test_cameras_are_added_listed_and_removed(webcam, stableface, home, secrets):
    webcam.devices = {0: "Front camera", 2: "Desk camera"}
    stableface("cameras", "add", "Desk", "2", "--rotate", "90", "--no-liveness")
    assert not stableface("cameras", "add", "门", URL).err
    assert stableface("cameras").out.splitlines() == [
        "0  Front camera",
        "2  Desk camera",
        "Desk: Desk camera, turned 90°, no liveness check",
        "门: rtsp://127.0.0.1:554/live, with a password",
    ]
    assert source_of(saved(home)[1]).address() == URL and b"hunter2" not in all_bytes(home)
    door = source_of(saved(home)[1])
    stableface("cameras", "remove", "门")
    assert [each.name for each in saved(home)] == ["Desk"]
    with pytest.raises(StablefaceError, match="no password"):
        door.address()
    assert "No camera is saved as" in stableface("cameras", "remove", "门", status=1).err


def test_a_saved_camera_is_replaced_only_after_a_question(stableface, home, secrets, monkeypatch):
    stableface("cameras", "add", "Door", URL)
    monkeypatch.setattr("sys.stdin", io.StringIO("n"))
    stableface("cameras", "add", "door", "rtsp://127.0.0.1/yard", status=1)
    stableface("cameras", "add", "Door", URL.replace("hunter2", "new"), "--yes")
    (door,) = saved(home)
    assert "ann:new@" in source_of(door).address()


@pytest.mark.parametrize("given", [("Door", "ann:hunter2@127.0.0.1/live"), (URL, "0"), (" ", "0")])
def test_what_is_no_camera_or_no_name_is_refused(stableface, home, given):
    assert "hunter2" not in stableface("cameras", "add", *given, status=1).err
    assert not saved(home)


def test_without_a_keyring_the_environment_gives_the_password(stableface, home, monkeypatch, feeds):
    assert "STABLEFACE_CAMERA_DOOR" in stableface("cameras", "add", "Door", URL).err
    assert b"hunter2" not in all_bytes(home)
    feed = feeds(source_of(saved(home)[0]))
    eventually(lambda: "STABLEFACE_CAMERA_DOOR" in feed.message)
    feed.stop(wait=10)
    monkeypatch.setenv("STABLEFACE_CAMERA_DOOR", URL)
    assert feed.source.address() == URL


def test_a_new_name_keeps_the_place_the_choices_and_the_password(stableface, home, secrets):
    stableface("cameras", "add", "Door", URL)
    stableface("cameras", "add", "Yard", "rtsp://127.0.0.1/yard")
    with Workspace(home) as workspace:
        change_camera(workspace, "Door", rotate=180)
        with pytest.raises(StablefaceError, match="Another camera"):
            rename_camera(workspace, "Door", "yard")
        rename_camera(workspace, "Door", "Porch")
    porch, yard = saved(home)
    assert (porch.name, porch.rotate, source_of(porch).address()) == ("Porch", 180, URL)
    assert not yard.locked


def test_the_saved_choice_follows_the_device(webcam, stableface, home, feeds):
    webcam.devices = {0: "Front camera", 2: "Desk camera"}
    stableface("cameras", "add", "Desk", "2")
    webcam.devices = {0: "Front camera"}
    feed = feeds(source_of(saved(home)[0]))
    eventually(lambda: feed.state is State.UNAVAILABLE)
    webcam.devices = {1: "Desk camera", 2: "Front camera"}
    eventually(lambda: feed.state is State.LIVE)
    assert webcam.opened == [1]


ADDING = """
import sys
from stableface.app.cli.main import run
import stableface.app.cameras.saved
print(flush=True)
input()
for number in range(5):
    assert run(["cameras", "add", f"{sys.argv[1]} {number}", "rtsp://127.0.0.1/live"]) == 0
"""


def test_processes_that_add_cameras_at_once_lose_none(home):
    with ExitStack() as stack:
        commands = ([sys.executable, "-c", ADDING, name] for name in "ABCD")
        adding = [stack.enter_context(Popen(each, stdin=PIPE, stdout=PIPE)) for each in commands]
        for process in adding:
            process.stdout.readline()
        for process in adding:
            process.stdin.write(b"\n")
            process.stdin.flush()
        assert [process.wait(60) for process in adding] == [0] * 4
    assert len(saved(home)) == 20


def test_zones_are_saved_listed_changed_and_turned_with_the_picture(stableface, home):
    zones = "--ignore", "0.5,0,0.5,0.25", "--ignore", " 0, .9, 1, .1"
    stableface("cameras", "add", "Door", "rtsp://127.0.0.1/door", *zones)
    assert saved(home)[0].ignore == ((0.5, 0, 0.5, 0.25), (0, 0.9, 1, 0.1))
    assert "2 zones ignored" in stableface("cameras").out
    assert stableface("settings", "cameras.Door.ignore").out == "0.5,0,0.5,0.25; 0,0.9,1,0.1\n"
    stableface("settings", "cameras.Door.rotate", "90")
    assert saved(home)[0].ignore == ((0.75, 0.5, 0.25, 0.5), (0, 0, 0.1, 1))
    stableface("settings", "cameras.Door.rotate", "0")
    assert saved(home)[0].ignore == ((0.5, 0, 0.5, 0.25), (0, 0.9, 1, 0.1))
    stableface("settings", "cameras.Door.ignore", "0.667,0,0.334,1")
    assert saved(home)[0].ignore == ((0.667, 0, 0.334, 1),)
    stableface("settings", "cameras.Door.ignore", "")
    assert not saved(home)[0].ignore


@pytest.mark.parametrize(
    "zone",
    [
        "860,60,320,240",
        "0.5,0.5",
        "0,5,0,0,5,1",
        "0.8,0,0.5,1",
        "0,0,0,1",
        "-0.1,0,1,1",
        "nan,0,1,1",
        "",
        "tv",
    ],
)
def test_a_bad_zone_is_refused_with_the_right_form(stableface, home, zone):
    refused = stableface("cameras", "add", "Door", "0", "--ignore", zone, status=1)
    assert "fractions of the picture" in refused.err and not saved(home)


def test_a_zone_in_pixels_in_the_file_is_explained(stableface, home):
    stableface("cameras", "add", "Door", "rtsp://127.0.0.1/door", "--ignore", "0.5,0,0.25,1")
    path = home / "settings.json"
    path.write_text(path.read_text().replace("0.25", "320"))
    with pytest.raises(StablefaceError, match="fractions of the picture"):
        saved(home)


def test_a_saved_videos_zone_holds_for_naming_and_enrolling(demo, stableface, tmp_path):
    clip = write_clip(
        tmp_path / "two.mp4", generate([Appearance(0, 0.25), Appearance(3, 0.75)], 2), 25
    )
    stableface("cameras", "add", "Left", clip, "--ignore", "0.5,0,0.5,1")
    stableface("cameras", "add", "Right", clip, "--ignore", "0,0,0.5,1")
    assert stableface("identify", "Left").out.startswith("Left: Sample A from")
    assert "Unknown" not in stableface("identify", "Left").out
    stableface("enroll", "New", "Right")
    assert stableface("identify", "Right").out.startswith("Right: New from")
