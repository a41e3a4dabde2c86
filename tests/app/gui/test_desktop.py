"""How the window lives on a desktop: its launchers, the tray, and a second launch."""

import configparser
import os
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QRect

from benchmarks.program import PROGRAM
from benchmarks.waiting import eventually
from stableface.app.events import EventKind
from stableface.app.gui import launchers, system
from stableface.app.gui.main import open_window
from stableface.app.settings.file import load_settings
from stableface.app.settings.schema import Destinations, SavedCamera
from stableface.core.errors import StablefaceError
from tests.helpers import change_settings


def command_of(entry):
    parsed = configparser.RawConfigParser()
    parsed.read(entry)
    return parsed["Desktop Entry"]["Exec"]


def test_entries_that_started_the_old_package_are_mended_and_no_others_made(monkeypatch, tmp_path):
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    launchers.upgrade()
    assert not list(tmp_path.iterdir())
    launchers.add_to_menu()
    launchers.start_at_login(True)
    entries = {path: path.read_text() for path in tmp_path.rglob("*.desktop")}
    for path, text in entries.items():
        path.write_text(text.replace("-m stableface", "-m app"))
    launchers.upgrade()
    assert len(entries) == 2 and {path: path.read_text() for path in entries} == entries


def test_the_menu_entry_and_the_login_entry_start_the_program(demo, launch, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    user = launch()
    at_login = tmp_path / "autostart" / "stableface.desktop"
    user.click("Settings")
    user.click("Add to the application menu")
    user.is_told("application menu")
    user.click("Start in the tray when I log in")
    user.until(user.window.settings.at_login.isChecked)
    menu = command_of(tmp_path / "applications" / "stableface.desktop")
    assert command_of(at_login) == f"{menu} --hidden" and list(tmp_path.rglob("stableface.svg"))
    started = subprocess.check_output(f"{command_of(at_login)} --version", shell=True)
    assert started.startswith(b"stableface")
    user.click("Start in the tray when I log in")
    user.until(lambda: not at_login.exists())


def test_macos_starts_it_through_the_terminal_which_has_the_camera(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    launchers.start_at_login(True)
    (agent,) = (tmp_path / "Library" / "LaunchAgents").iterdir()
    fields = plistlib.loads(agent.read_bytes())
    *opener, script = fields["ProgramArguments"]
    assert fields["RunAtLoad"] and opener[-2:] == ["-a", "Terminal"]
    assert os.access(script, os.X_OK) and sys.executable in Path(script).read_text()
    assert launchers.starts_at_login()
    launchers.start_at_login(False)
    assert not agent.exists() and not Path(script).exists() and not launchers.starts_at_login()


def test_it_closes_to_a_tray_icon_that_shows_when_a_camera_is_on(demo, webcam, tray, launch, qtbot):
    user = launch()
    icon = user.window.tray
    user.click("Settings")
    user.click("Keep running in the tray when the window is closed")
    user.until(lambda: user.session.settings.close_to_tray and webcam.in_use)
    with qtbot.assertNotEmitted(user.window.left):
        user.window.close()
    assert user.window.isHidden() and icon.toolTip() == "Stableface: 1 camera on"
    watching = icon.icon().pixmap(32).toImage()
    user.click_in_menu(icon.menu, "Turn the cameras off")
    user.until(lambda: not webcam.in_use)
    assert icon.icon().pixmap(32).toImage() != watching
    user.click_in_menu(icon.menu, "Open Stableface")
    assert user.window.isVisible()
    with qtbot.waitSignal(user.window.left):
        user.click_in_menu(icon.menu, "Quit")


def test_without_a_tray_the_window_never_runs_unseen(demo, launch, home, qtbot):
    change_settings(home, close_to_tray=True)
    user = launch(hidden=True)
    assert user.window.isVisible() and user.window.isMinimized()
    with qtbot.waitSignal(user.window.left):
        user.window.close()


def test_an_arrival_is_notified_and_a_failing_destination_is_shown(
    demo, webcam, tray, launch, home, tmp_path
):
    door = SavedCamera("Door", "camera", "0", liveness=False, on=False)
    destinations = Destinations(notify=(EventKind.ARRIVED,), program=str(tmp_path / "missing"))
    change_settings(home, cameras=(door,), destinations=destinations)
    user = launch(hidden=True)
    user.until(lambda: user.session.has_tray and user.session.opened)
    user.click_in_menu(user.window.tray.menu, "Turn the cameras on")
    user.until(lambda: tray == ["Sample A arrived at Door"])
    assert user.window.isHidden()
    user.window.come_forward()
    user.click("Program failed")
    assert not user.window.settings.destinations.visibleRegion().isEmpty()


def test_the_window_opens_inside_the_screen_and_remembers_its_place(demo, launch, home):
    def reopened():
        window = open_window(home, None)
        window.session.close()
        window.deleteLater()
        return window

    window = reopened()
    screen = window.screen().availableGeometry()
    assert screen.contains(window.frameGeometry())
    user = launch()
    place = QRect(4, 60, 792, 480)
    user.until(lambda: user.session.opened)
    user.window.setGeometry(place)
    user.quits()
    assert load_settings(home).geometry and reopened().geometry() == place


def test_a_missing_system_library_gets_a_line_not_an_abort(stableface, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setitem(system.FOR_X11, "libnot-here.so.0", "libnot-here0")
    assert stableface(status=1).err.endswith("sudo apt-get install libnot-here0\n")


def test_waylands_libraries_are_checked_too_unless_x11_will_do(monkeypatch):
    def load(name):
        if "wayland-cursor" in name:
            raise OSError

    monkeypatch.setattr("ctypes.CDLL", load)
    monkeypatch.delenv("QT_QPA_PLATFORM")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("DISPLAY", ":99")
    system.check_desktop()
    monkeypatch.delenv("DISPLAY")
    with pytest.raises(StablefaceError, match=r"apt-get install libwayland-cursor0$"):
        system.check_desktop()


@pytest.fixture
def xvfb(monkeypatch, tmp_path):
    if sys.platform != "linux":
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        yield
        server.terminate()


def test_the_installed_program_runs_on_xcb_takes_a_second_launch_and_quits(demo, xvfb, home):
    program = PROGRAM.with_name("stableface-window")
    clip = demo / "generated faces.mp4"
    find = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Stableface$"]
    with subprocess.Popen([program], stderr=subprocess.PIPE, text=True) as first:
        try:
            window = subprocess.check_output(find, timeout=90)
            subprocess.run([program, "--source", clip], check=True, timeout=90)
            eventually(lambda: load_settings(home).video == str(clip))
            assert subprocess.check_output(find, timeout=30) == window
            subprocess.run([*find, "windowfocus", "--sync"], check=True, timeout=30)
            subprocess.run(["xdotool", "key", "ctrl+q"], check=True)
            assert first.wait(30) == 0
        finally:
            first.kill()
        assert "Traceback" not in first.stderr.read()
