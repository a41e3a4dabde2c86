import configparser
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QWidget

from app.demo.generated import Appearance, generate
from app.gui import system
from app.gui.pages.settings import RATES
from app.gui.widgets.overlay import annotated
from app.live.recogniser import Recogniser, SeenFace
from app.sources.kinds import Camera
from benchmarks.data import ROOT
from core.faces import Box
from models.faces.quality import Flaw
from models.gallery.gallery import add_person, add_recording, add_sample
from tests.downloads import makers
from tests.helpers import PROGRAM, all_bytes, eventually, mjpeg, serving, take_of


def test_no_camera_offers_a_file_or_the_demo(demo, webcam, launch):
    webcam.devices = {}
    user = launch()
    user.until(lambda: user.window.live.placeholder.title.text() == "No camera found")
    assert user.button("Open a video…") and user.button("Try the demo")
    webcam.devices = {0: "Front camera"}
    user.click("Turn the camera on")
    user.sees("Sample A")


def test_a_slow_or_denied_camera_is_explained_and_the_window_can_quit(demo, webcam, launch):
    webcam.may_open.clear()
    user = launch()
    said = user.window.live.placeholder.text
    user.until(lambda: "Front camera is slow to open" in said.text())
    user.session.close()
    webcam.fault = "denied"
    webcam.may_open.set()
    user = launch()
    user.until(lambda: "Can't open Front camera" in user.window.live.placeholder.text.text())


def test_camera_off_releases_the_device_and_is_remembered(demo, webcam, launch):
    user = launch()
    user.sees("Sample A")
    user.click("Camera off")
    user.until(lambda: not webcam.in_use)
    user.session.close()
    user = launch()
    user.until(lambda: user.session.engine and user.button("Turn the camera on"))
    assert not webcam.in_use


def test_the_picture_goes_on_while_recognition_is_stuck(demo, webcam, launch, monkeypatch):
    release, painted = threading.Event(), set()
    user = launch(Camera(0))
    user.until(lambda: user.session.faces)
    monkeypatch.setattr(Recogniser, "frame", lambda *_: release.wait() and [])
    user.window.live.video.painted.connect(lambda frame: painted.add(frame.index))
    user.until(lambda: len(painted) > 20)
    user.until(lambda: not user.session.faces)
    release.set()


def test_a_camera_is_mirrored_with_its_boxes(demo, webcam, launch):
    webcam.pictures = list(generate([Appearance(0, 0.2)], 1))
    user = launch(Camera(0))
    user.sees("Sample A")
    video, box = user.window.live.video, user.session.view.faces[0].box

    def face_is_on_the_right():
        spot = video.on_screen(box).center().toPoint()
        colour = video.grab().toImage().pixelColor(spot)
        assert colour.red() > colour.blue()  # skin, not the blue room
        return spot.x() > video.width() / 2

    assert face_is_on_the_right()
    user.session.change_settings(mirror=False)
    assert not face_is_on_the_right()


def test_a_streams_password_is_not_remembered(demo, launch, home):
    with serving(mjpeg(generate([Appearance(0, 0.5)], 1))) as host:
        user = launch()
        user.window.live.menu.choose_stream()
        user.qtbot.keyClicks(user.dialog.findChild(QLineEdit), f"http://ann:hunter2@{host}/v")
        user.click("Open")
        user.sees("Sample A")
        assert not any("hunter2" in each.text() for each in user.window.findChildren(QLabel))
        user.session.close()
    assert b"hunter2" not in all_bytes(home)
    user = launch()
    user.click("Enter the address…")
    assert user.dialog.findChild(QLineEdit).text() == f"http://ann@{host}/v"


def test_a_dropped_video_plays_and_is_remembered(demo, launch):
    user, data = launch(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(demo / "Sample B (generated).mp4")])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))
    user.sees("Sample B")
    user.click("Full screen")
    assert user.window.isFullScreen() and not user.button("People")
    user.session.close()
    launch().sees("Sample B")


def test_the_first_run_can_cancel_the_download_and_use_a_folder(
    shared, launch, choosing, monkeypatch, tmp_path, webcam
):
    def slowly(name):
        return (shared / "models" / name).read_bytes()

    with makers(monkeypatch, tmp_path / "cache", slowly, pause=0.2):
        user = launch()
        user.until(lambda: user.button("Use a folder instead…") and user.window.work.bar.value())
        assert user.window.live.video.isVisible()
        user.click("Cancel")
        user.until(lambda: user.button("Use the built-in engine"))
        choosing(tmp_path)
        user.click("Use a folder…")
        user.until(lambda: "Can't read" in user.window.setup.text.text())
        choosing(shared / "models")
        user.click("Use a folder…")
        user.until(lambda: "deep engine" in user.window.status.text())


def test_the_first_run_offline_falls_back_and_offers_the_upgrade(launch, monkeypatch, tmp_path):
    with makers(monkeypatch, tmp_path / "cache", lambda name: None):
        user = launch()
        user.until(lambda: "classic engine" in user.window.status.text())
        assert "less accurate" in user.window.setup.text.text() and user.button("Try again")


def test_a_damaged_gallery_is_explained(launch, home):
    home.mkdir()
    (home / "gallery.db").write_bytes(b"no database" * 99)
    user = launch()
    user.until(lambda: "is damaged" in user.window.setup.text.text())


def test_a_thousand_people_load_only_the_portraits_in_view(gallery, launch, monkeypatch):
    monkeypatch.setattr("app.gui.session.Session.start", lambda session: session.refresh())
    with gallery.changing() as change:
        for number in range(1000):
            recording = add_recording(change, add_person(change, f"Person {number:03}"), "clip")
            add_sample(change, recording, take_of(0).samples[0])
    user = launch()
    user.click("People")
    tiles = user.window.people.grid.tiles
    user.until(lambda: user.window.thumbnails.images and user.session.reads.idle)
    assert tiles.rowCount() == 1000 and len(user.window.thumbnails.images) <= 30
    assert tiles.tiles[0].badge == "record more"
    user.qtbot.keyClicks(user.window.people.search, "SON 99")
    assert tiles.rowCount() == 10


def test_every_control_has_a_name_takes_the_keyboard_and_fits(demo, launch):
    user = launch()
    user.open_person("Sample A")
    window = user.window
    assert window.minimumSizeHint().width() <= 1024 and window.minimumSizeHint().height() <= 640
    assert {each.textFormat() for each in window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    for widget in window.findChildren(QWidget):
        is_part = widget.parent().inherits("QAbstractSpinBox") or widget.window() is not window
        if isinstance(widget, QAbstractButton) and widget.text():
            assert is_part or widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget.text()
        elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not is_part:
            assert widget.accessibleName() or widget.inherits("QTableCornerButton"), widget


def test_the_overlay_tells_its_kinds_apart_without_colour_and_draws_any_name(styled):
    def ink(name=None, flaw=None):
        face = SeenFace(1, Box(100, 20, 100, 100), flaw, name=name, confidence=0.9)
        return annotated(np.zeros((200, 300, 3), np.uint8), [face]).max(axis=2) > 128

    named, unknown, unclear = (
        each[20, 130:170].mean() for each in (ink("Unknown"), ink(), ink(flaw=Flaw.TOO_DARK))
    )
    assert named == 1 and 0.3 < unknown < 0.9 and unclear == 0
    assert ink("<b>x").sum() > ink("x").sum()
    assert (ink("محمد") != ink("دمحم")).any()


def test_the_menu_entry(demo, launch, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    user = launch()
    user.click("Settings")
    user.click("Add to the application menu")
    user.is_told("application menu")
    entry = configparser.RawConfigParser()
    entry.read(tmp_path / "applications" / "stableface.desktop")
    started = subprocess.check_output(f"{entry['Desktop Entry']['Exec']} --version", shell=True)
    assert started.startswith(b"stableface") and list(tmp_path.rglob("stableface.svg"))


def test_a_missing_system_library_gets_a_line_not_an_abort(stableface, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setitem(system.FOR_X11, "libnot-here.so.0", "libnot-here0")
    assert stableface(status=1).err.endswith("sudo apt-get install libnot-here0\n")


@pytest.fixture
def xvfb(monkeypatch):
    if sys.platform != "linux":
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        yield
        server.terminate()


def test_the_installed_program_runs_on_xcb_and_quits(demo, xvfb, stableface):
    stableface("sightings", "--on")
    command = [PROGRAM.with_name("stableface-window"), "--source", demo / "generated faces.mp4"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            eventually(lambda: "Sample A" in stableface("sightings").out, 90)
            find = ["search", "--sync", "--onlyvisible", "--name", "^Stableface$"]
            subprocess.run(["xdotool", *find, "windowfocus", "--sync"], check=True, timeout=30)
            subprocess.run(["xdotool", "key", "ctrl+q"], check=True)
            assert process.wait(30) == 0
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()


def test_the_rates_in_settings_are_the_documented_ones():
    page = (ROOT / "docs" / "accuracy.md").read_text()
    for engine, levels in RATES.items():
        for level, (right, strangers) in levels.items():
            (line,) = [each for each in page.splitlines() if f"| {engine}, {level} |" in each]
            assert f"| {right:.1f} / {strangers:.2f} |" in line
