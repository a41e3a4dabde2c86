"""Cameras on the Live page: adding, arranging, and what is said when they misbehave."""

import socket
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from benchmarks.loopback import serving
from benchmarks.studio import Studio, film, mjpeg
from benchmarks.waiting import eventually
from stableface.app.cameras.cameras import Cameras
from stableface.app.cameras.worker import CameraOptions
from stableface.app.demo.generated import Appearance, generate
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.kinds import Camera, NamedSource, Stream
from tests.helpers import all_bytes, change_settings
from tests.stream_servers import LOGIN, behind_login, noting


@pytest.fixture
def door(demo, webcam, home):
    """The stand-in camera, saved. Its generated face is a picture, so nothing checks it."""
    change_settings(home, cameras=(SavedCamera("Door", "camera", "0", liveness=False),))
    return webcam


def test_no_camera_offers_a_file_or_the_demo(demo, webcam, launch):
    webcam.devices = {}
    user = launch()
    user.until(lambda: user.window.live.placeholder.title.text() == "No camera found")
    assert user.button("Open a video…") and user.button("Try the demo")
    user.shot("no-camera")
    webcam.devices = {0: "Front camera"}
    user.click("Turn the camera on")
    user.until(lambda: "640 × 360" in user.tile("Front camera").details.text())


def test_a_slow_cameras_name_stays_until_its_next_picture(demo, launch, home):
    with Studio(film(generate([Appearance(0, 0.5)], 0.04)), rate=0.3) as studio:
        change_settings(
            home, cameras=(SavedCamera("Door", "stream", studio.source.url, liveness=False),)
        )
        user = launch()
        user.sees("Sample A", on="Door")
        feed = user.session.feed("Door")
        user.until(lambda: feed.now - feed.newest.time > 2)
        assert [face.name for face in user.session.faces("Door")] == ["Sample A"]
        user.until(lambda: "0.3 fps" in user.tile("Door").details.text())


def test_a_first_run_takes_the_first_camera_but_not_after_it_was_removed(demo, webcam, launch):
    user = launch()
    user.until(lambda: webcam.in_use)
    user.click_in_menu(user.tile("Front camera").menu, "Remove…")
    user.click("Remove")
    user.until(lambda: not webcam.in_use)
    user.quits()
    user = launch()
    user.until(lambda: user.session.engine and user.button("Turn the camera on"))
    assert not webcam.in_use


def test_a_slow_or_denied_camera_is_explained_and_the_window_can_quit(door, launch):
    door.may_open.clear()
    user = launch()
    user.until(lambda: "slow to open" in user.tile("Door").video.accessibleDescription())
    user.quits()
    door.fault = "denied"
    door.may_open.set()
    user = launch()
    user.until(lambda: "Can't open" in user.tile("Door").video.accessibleDescription())
    user.shot("denied")


def test_camera_off_releases_the_device_and_is_remembered(door, launch):
    user = launch()
    user.sees("Sample A")
    user.click("Camera off")
    user.until(lambda: not door.in_use)
    user.quits()
    user = launch()
    user.until(lambda: user.session.engine and user.button("Turn the camera on"))
    assert not door.in_use and "No camera is on" in user.window.footer.status.text()
    user.click("Turn the camera on")
    user.sees("Sample A")


def test_a_camera_goes_off_even_if_that_cannot_be_saved(door, launch, home):
    user = launch()
    user.until(lambda: door.in_use)
    (home / "settings.json").write_text("{")
    user.click("Camera off")
    user.is_told("has a mistake")
    user.until(lambda: not door.in_use)


def test_the_picture_goes_on_while_recognition_is_stuck(door, launch, monkeypatch):
    release = threading.Event()
    painted = set()
    user = launch()
    user.until(user.faces)
    monkeypatch.setattr(Recogniser, "frame", lambda *_: release.wait() and [])
    user.tile("Door").video.painted.connect(lambda frame: painted.add(frame.index))
    user.until(lambda: len(painted) > 20)
    user.until(lambda: not user.faces())
    release.set()


def test_a_camera_is_mirrored_with_its_boxes(door, launch):
    door.pictures = list(generate([Appearance(0, 0.2)], 1))
    user = launch()
    user.sees("Sample A")
    video = user.tile("Door").video
    box = user.faces()[0].box

    def face_is_on_the_right():
        picture = video.grab().toImage()
        spot = video.on_screen(box).center().toPoint()
        assert picture.pixelColor(spot).red() > picture.pixelColor(spot).blue()  # not the room
        return spot.x() > video.width() / 2

    assert face_is_on_the_right()
    user.click("Settings")
    user.click("Show cameras as a mirror")
    user.click("Live")
    user.until(lambda: not face_is_on_the_right())


def test_cameras_are_added_turned_renamed_and_shown_in_a_grid(door, launch, secrets, home):
    sideways = [each.transpose(1, 0, 2)[::-1].copy() for each in generate([Appearance(1, 0.5)], 1)]
    with serving(mjpeg(sideways)) as host:
        user = launch()
        user.click("Add a camera…")
        user.type("Name", "door")
        user.type("Stream address", f"http://ann:hunter2@{host}/v")
        assert not user.button("Add")
        user.shot("add-camera")
        user.type("Name", "Hall")
        user.click("Add")
        user.until(lambda: "360 × 640" in user.tile("Hall").details.text())
        user.click_in_menu(user.tile("Hall").menu, "Rotate 90° right")
        user.click_in_menu(user.tile("Hall").menu, "Check for photos and screens")
        user.click_in_menu(user.tile("Hall").menu, "Rename…")
        user.type("Rename the camera", "Porch")
        user.click("Rename")
        user.sees("Sample B", on="Porch")
        user.sees("Sample A", on="Door")
        tiles = user.tile("Door"), user.tile("Porch")
        assert not tiles[0].geometry().intersects(tiles[1].geometry())
        user.shot("grid")
        user.qtbot.mouseDClick(tiles[1].video, Qt.MouseButton.LeftButton)
        assert tiles[0].isHidden() and user.session.selected == "Porch"
        user.click("Show all 2")
        assert tiles[0].isVisible()
        assert not any("hunter2" in each.text() for each in user.window.findChildren(QLabel))
        user.quits()
        assert b"hunter2" not in all_bytes(home)
        launch().sees("Sample B", on="Porch")


def test_without_a_keyring_a_password_lasts_for_the_run_and_is_asked_for_again(demo, launch, home):
    with serving(mjpeg(generate([Appearance(0, 0.5)], 1))) as host:
        for ask, save in (("Add a camera…", "Add"), ("Enter the address…", "Save")):
            user = launch()
            user.click(ask)
            if save == "Add":
                user.type("Name", "Hall")
            user.type("Stream address", f"http://ann:hunter2@{host}/v")
            user.click(save)
            user.is_told("No keyring")
            user.until(lambda user=user: "fps" in user.tile("Hall").details.text())
            user.quits()
    assert b"hunter2" not in all_bytes(home)


def test_a_camera_that_another_process_adds_or_removes_comes_and_goes(door, launch, stableface):
    user = launch()
    user.until(lambda: door.in_use)
    stableface("cameras", "remove", "Door")
    user.until(lambda: not door.in_use and not user.window.live.grid.tiles)
    stableface("cameras", "add", "Hall", "0", "--no-liveness")
    user.sees("Sample A", on="Hall")


def test_a_saved_stream_asked_for_by_its_shown_address_keeps_its_password(
    demo, launch, secrets, stableface
):
    with serving(mjpeg(generate([Appearance(0, 0.5)], 1))) as host:
        stableface("cameras", "add", "Hall", f"http://ann:hunter2@{host}/v", "--no-liveness")
        user = launch(Stream(f"http://{host}/v"))
        user.sees("Sample A", on="Hall")
        user.until(lambda: user.session.idle)
        assert [(each.name, each.locked) for each in user.session.settings.cameras] == [
            ("Hall", True)
        ]
        user.quits()


def test_a_cameras_own_certificate_is_asked_about_once(
    demo, launch, secrets, stableface, authority
):
    heard = []
    camera = behind_login(mjpeg(generate([Appearance(0, 0.5)], 1)))
    with serving(noting(heard, camera), authority[1]) as host:
        stableface("cameras", "add", "Hall", f"https://{LOGIN}@{host}/v", "--no-liveness")
        user = launch()
        user.until(lambda: user.button("Trust it"))
        user.shot("certificate")
        user.click("Cancel")
        user.shot("certificate-declined")
        user.click("See its certificate…")
        assert not heard
        user.click("Trust it")
        user.sees("Sample A", on="Hall")
        user.quits()
        user = launch()
        user.sees("Sample A", on="Hall")
        assert not user.dialog
        user.quits()


@pytest.fixture
def lacking(demo, webcam, launch, tmp_path, monkeypatch):
    """A user whose computer lacks the liveness network."""
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path / "networks"))
    user = launch()
    user.until(lambda: user.button("Go on without the check"))
    assert not user.faces()
    return user


def test_without_its_network_the_check_holds_up_a_camera_until_one_click(lacking):
    lacking.shot("no-liveness-network")
    lacking.click("Enrol a person")
    lacking.qtbot.keyClicks(lacking.window.enrol.naming.name, "Dee")
    lacking.click("This person agrees to be enrolled and recognised")
    lacking.until(lambda: lacking.button("Go on without the check"))
    assert not lacking.button("Start recording")
    lacking.shot("no-liveness-network-enrolling")
    lacking.click("Go on without the check")
    lacking.until(lambda: lacking.button("Start recording"))
    lacking.sees("Sample A")


def test_the_check_begins_once_its_network_is_fetched_from_a_folder(lacking, shared, choosing):
    choosing(shared / "models")
    lacking.click("Get the network…")
    lacking.shot("get-the-network")
    lacking.click("Use a folder…")
    lacking.until(lambda: any(face.live is not None for face in lacking.faces()))
    lacking.until(lambda: not lacking.button("Go on without the check"))


def test_a_camera_that_another_process_owns_is_shown_and_says_so(door, other, launch):
    with Cameras(other, CameraOptions(on_event=print)) as cameras:
        cameras.run([NamedSource("Door", Camera(0), liveness=False)])
        eventually(lambda: cameras.working["Door"])
        user = launch()
        user.is_told("Another Stableface is watching")
        user.sees("Sample A")
        user.shot("owned-elsewhere")
    user.until(lambda: user.session.cameras.working["Door"])


def test_a_portrait_is_not_here_until_it_is_clicked(demo, network, launch, home):
    with Studio(film(generate([Appearance(0, 0.5)], 0.04))) as studio:
        change_settings(home, cameras=(SavedCamera("Door", "stream", studio.source.url),))
        user = launch()
        here = user.window.live.here
        user.until(lambda: [face.reason for face in user.faces("Door")] == ["never moves"])
        user.until(lambda: not here.list.count())
        here.select("Door", user.faces("Door")[0].track)
        user.shot("portrait-clicked")
        assert "like a portrait" in here.reason.text() and not user.button("Enrol this person")


@pytest.fixture
def down():
    """The address of a camera that refuses every connection."""
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{taken.getsockname()[1]}/v"


def test_an_address_is_tried_before_it_is_saved(door, launch, down):
    user = launch()
    with serving(behind_login(mjpeg(generate([Appearance(0, 0.5)], 1)))) as host:
        user.click("Add a camera…")
        user.type("Name", "Hall")
        for address, cause in ((down, "Can't open"), (f"http://a:b@{host}/v", "password")):
            user.type("Stream address", address)
            user.click("Add")
            user.until(lambda: user.button("Save anyway"))
            assert cause in user.dialog.problem.text() and len(user.session.settings.cameras) == 1
            user.shot("address-failed")
        user.type("Stream address", f"http://{LOGIN}@{host}/v")
        user.click("Add")
        user.until(lambda: "fps" in user.tile("Hall").details.text())
        user.click_in_menu(user.tile("Hall").menu, "Change the address…")
        user.type("Stream address", down)
        user.click("Save")
        user.click("Save anyway")
        user.until(lambda: user.session.settings.cameras[1].source == down)
        user.quits()


def test_a_camera_that_has_failed_does_not_count_as_on(door, launch):
    user = launch()
    status = user.window.footer.status
    user.sees("Sample A")
    assert status.text().startswith("1 camera on ")
    door.fault = "failing"
    user.until(lambda: status.text().startswith("No camera is on, 1 not working"))
    assert "not working" in user.window.tray.toolTip()
    door.recover()
    user.until(lambda: status.text().startswith("1 camera on "))
