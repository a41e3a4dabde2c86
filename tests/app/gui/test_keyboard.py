"""Whole journeys, from an empty data folder and with the keyboard alone."""

import itertools
import zipfile

import pytest
from PySide6.QtCore import QProcess, Qt

from benchmarks import scenes
from benchmarks.data import DATA, VIDEO
from benchmarks.studio import Studio, film
from stableface.app.gui.pages.live.here_panel import REACTION_SECONDS
from tests.helpers import all_bytes

Key = Qt.Key
CTRL = Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier
AGREES = "This person agrees to be enrolled and recognised"
ALL_AGREE = "Everyone named here agrees to be enrolled and recognised"

pytestmark = pytest.mark.usefixtures("deep")


@pytest.fixture
def newcomer(launch, webcam):
    def start():
        user = launch()
        user.reads("Faces stay on this computer")
        user.until(lambda: user.session.engine)
        return user

    return start


@pytest.fixture
def club(tmp_path):
    """Li Na is in the videos of fadg0."""
    folder = tmp_path / "club"
    folder.mkdir()
    for file, person in (("Zoë Müller", "fjre0"), ("Andy_Moss_1", "mpgl0"), ("Li Na (2)", "fadg0")):
        photo = min((DATA / "people/vidtimit/enroll" / person).iterdir())
        (folder / f"{file}.jpg").write_bytes(photo.read_bytes())
    return folder


def add_the_club(user):
    user.choose("Add a folder of people…")
    user.choose(ALL_AGREE)
    user.press(Key.Key_Return)
    user.reads("Enrolled 3 of 3 people")
    user.press(Key.Key_Return)
    user.has("Andy Moss", "Li Na", "Zoë Müller")


def test_from_the_welcome_to_the_first_name(newcomer, webcam):
    webcam.pictures = list(scenes.clip("fadg0-day1", seconds=6))
    user = newcomer()
    user.shot("welcome")
    user.choose("Enrol the first person")
    user.until(user.window.enrol.naming.preview.isVisible)
    user.write("Ada\n ")
    user.choose("Start recording")
    user.until(lambda: user.window.enrol.recording.view.guidance.samples >= 4, seconds=60)
    user.choose("Finish")
    user.until(lambda: user.button("Save and try it"))
    user.press(Key.Key_Return)
    user.sees("Ada")
    assert user.window.live.here.isVisible() and not user.window.live.welcome.isVisible()
    assert user.session.workspace.named("Ada").consented


def test_with_no_camera_a_video_leads_to_the_first_name(newcomer, webcam, choosing):
    webcam.devices = {}
    choosing(VIDEO / "fadg0-day2.mp4")
    user = newcomer()
    user.reads("No camera found")
    user.shot("no-camera")
    user.choose("Use videos or photos…")
    user.write("Ada\n ")
    user.choose("Use videos or photos…")
    user.reads("Good: ")
    user.shot("verdict")
    user.press(Key.Key_Return)
    user.sees("Ada")


def test_with_no_camera_the_demo_is_offered(newcomer, webcam, monkeypatch):
    started = []
    monkeypatch.setattr(QProcess, "startDetached", lambda _, arguments: started.append(arguments))
    webcam.devices = {}
    newcomer().choose("Try the demo")
    assert [each[-1] for each in started] == ["demo"]


def test_a_club_is_brought_in_grouped_exported_and_deleted(
    newcomer, club, choosing, tmp_path, home
):
    user = newcomer()
    choosing(club)
    add_the_club(user)
    page = user.window.people
    user.choose("List")
    user.tab_to(page.table)
    user.press(Key.Key_Down)
    user.press(Key.Key_Down, SHIFT)
    user.choose("Groups…")
    user.until(lambda: user.dialog)
    user.write("Choir\n")
    user.until(lambda: [each.groups for each in user.session.people] == [(), *[("Choir",)] * 2])
    choosing(tmp_path / "choir.zip")
    user.choose("Export…")
    user.is_told("Exported 2 people")
    assert b"Andy" not in zipfile.ZipFile(tmp_path / "choir.zip").read("manifest.json")

    user.press(Key.Key_F, CTRL)
    user.write("zoe")
    user.tab_to(page.table)
    user.press(Key.Key_Return)
    user.reads("They agreed on")
    user.reads("Choir")
    user.choose("Delete…")
    user.choose("Delete")
    user.has("Andy Moss", "Li Na")
    user.press(Key.Key_Z, CTRL)
    user.until(lambda: user.session.people[-1].name == "Zoë Müller")
    assert user.session.people[-1].groups == ("Choir",)
    user.choose("Redo")
    user.has("Andy Moss", "Li Na")
    assert "Zoë".encode() not in all_bytes(home)


def test_a_stream_is_added_and_tells_who_came(newcomer, webcam, club, choosing):
    webcam.devices = {}
    user = newcomer()
    choosing(club)
    add_the_club(user)
    user.press(Key.Key_3, CTRL)
    user.choose("Turn on the log")
    user.press(Key.Key_1, CTRL)
    with Studio(film(itertools.islice(scenes.clip("fadg0-day1"), 60))) as studio:
        user.choose("Add a stream…")
        user.write(f"{studio.source.url}\tDoor\n")
        user.sees("Li Na")
        user.until(user.session.workspace.visits)
        user.qtbot.wait(round(2000 * REACTION_SECONDS))
        user.choose("Not Li Na")
        user.until(lambda: not user.session.workspace.visits())
        user.choose("Undo")
        user.sees("Li Na")
        user.choose("Camera off")
    user.press(Key.Key_2, CTRL)
    user.tab_to(user.window.people.grid)
    user.press(Key.Key_Right)
    user.press(Key.Key_Return)
    user.reads("Today, ")
    user.shot("visits")
    user.choose(f"See all {len(user.session.workspace.visits())}")
    attendance = user.window.attendance
    user.until(lambda: [each.total.name for each in attendance.table.rows.lines] == ["Li Na"])
    assert attendance.person.currentText() == "Li Na"
