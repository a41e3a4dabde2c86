"""Watching, correcting and undoing, from the first click to the name in the picture."""

import cv2
import pytest
from PySide6.QtCore import Qt

from benchmarks.data import SPEAKERS, VIDEO
from stableface.app.demo.generated import Appearance, generate, write_clip
from stableface.app.sources.kinds import Video
from tests.helpers import all_bytes, video_of

LEFT = Qt.MouseButton.LeftButton


def test_see_names_live_and_why(enrolled, launch, choosing, tmp_path):
    user = launch(Video(str(VIDEO / "fadg0-day2.mp4")))
    here = user.window.live.here
    user.until(lambda: "Ada: Strong match" in here.bars.accessibleDescription())
    assert here.list.item(0).text().startswith("\u200eAda") and len(here.bars.closest) == 3
    user.shot("live-real")
    user.click("Show the numbers")
    assert here.bars.accessibleDescription().startswith("Ada: 0.")
    choosing(tmp_path / "snapshot")
    user.click("Snapshot…")
    user.until((tmp_path / "snapshot.png").exists)

    choosing(SPEAKERS[5])
    user.click("Open a video…")
    user.until(lambda: user.button("Enrol this person") and "matches nobody" in here.reason.text())
    choosing(VIDEO / "classroom.mp4")
    user.click("Open a video…")
    user.until(lambda: "too small" in here.reason.text())


def test_a_print_is_marked_and_the_check_can_be_turned_off_there(
    shared, webcam, launch, stableface, home
):
    take = next(each for each in sorted((shared / "data/liveness/print").iterdir()))
    stableface("enroll", "Pat", take)
    webcam.pictures = [cv2.imread(str(each)) for each in sorted(take.iterdir())]
    webcam.rate = 6
    user = launch()
    here = user.window.live.here
    user.until(lambda: here.list.count() and "Photo or screen" in here.list.item(0).text())
    assert "turn the check off" in here.reason.text() and not user.button("This is…")
    user.shot("spoof")
    user.click("Turn the check off for this camera")
    user.sees("Pat")
    assert [each.liveness for each in user.session.settings.cameras] == [False]


def test_a_face_before_a_grey_camera_is_named_and_marked_unchecked(demo, webcam, launch):
    webcam.pictures = [cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in webcam.pictures]
    user = launch()
    user.sees("Sample A")
    user.until(lambda: "could be a photo" in user.window.live.here.reason.text())
    user.shot("unchecked")


def test_undo_says_what_it_will_undo_and_redo_does_it_again(demo, launch, tmp_path):
    user = launch(video_of(tmp_path, 0))
    history = user.window.history
    user.sees("Sample A")
    assert not user.button("Undo") and not user.button("Redo")
    user.open_person("Sample A")
    user.click("Rename…")
    user.type("Rename", "A&B")
    user.click("Rename")
    user.sees("A&B")
    user.until(lambda: history.undo.text() == "Undo: Renamed Sample A to A&&B")
    user.shot("undo")
    user.click("Undo")
    user.sees("Sample A")
    user.click("Redo")
    user.sees("A&B")


def test_a_video_pauses_and_its_timeline_jumps_to_a_person(demo, launch, tmp_path):
    turns = [*generate([Appearance(0, 0.5)], 3), *generate([Appearance(1, 0.5)], 3)]
    user = launch(Video(str(write_clip(tmp_path / "turns.mp4", turns))))
    timeline = user.window.live.playback.timeline
    user.click("Pause")
    user.until(lambda: timeline.lanes.get("Sample B", [(0, 0)])[0][1] > 5.5)
    (early,), (late,) = timeline.lanes.values()
    assert early == pytest.approx((0, 3), abs=0.5) and late == pytest.approx((3, 6), abs=0.5)
    feed = user.session.feed("turns.mp4")
    for seconds, lane, name in ((4.5, 2, "Sample B"), (1, 1, "Sample A")):
        user.qtbot.mouseClick(timeline, LEFT, pos=timeline.spot(seconds, lane).toPoint())
        user.sees(name)
        assert feed.player.position == pytest.approx(seconds, abs=0.1)
    user.shot("timeline")
    user.click("Play")
    user.until(lambda: feed.player.position > 1.5)
    user.click("Close the video")
    user.until(lambda: not user.session.cameras.workers and not timeline.isVisible())


def test_a_dropped_video_plays_and_is_remembered(demo, launch):
    user = launch()
    user.drop(demo / "Sample B (generated).mp4")
    user.sees("Sample B")
    user.click("Full screen")
    assert user.window.isFullScreen() and not user.button("People")
    user.quits()
    user = launch()
    user.sees("Sample B")
    assert not user.window.isFullScreen()


def test_erasing_leaves_nothing_also_after_the_window_has_closed(demo, webcam, launch, home):
    user = launch()
    user.until(lambda: webcam.in_use and user.session.engine)
    user.click("Settings")
    user.click("Erase everything…")
    user.click("Erase everything")
    user.is_told("Erased")
    user.until(lambda: not webcam.in_use and not user.session.people)
    user.quits()
    assert b"Sample" not in all_bytes(home) and b"Front camera" not in all_bytes(home)


def test_a_shorter_retention_is_asked_about_first(demo, launch):
    user = launch()
    user.until(lambda: user.session.engine)
    user.click("Settings")
    for answer, days in (("Cancel", None), ("Delete older visits", 7)):
        user.qtbot.keyClick(user.window.settings.retention, Qt.Key.Key_Down)
        user.click(answer)
        user.until(lambda: user.session.idle)
        assert user.session.settings.retention_days == days
    user.until(lambda: user.window.settings.retention.currentText() == "for 7 days")


@pytest.mark.usefixtures("deep")
def test_the_window_shows_the_engine_and_settings_that_it_runs(demo, launch, tmp_path, stableface):
    user = launch(video_of(tmp_path, 0))
    status = user.window.footer.status
    engines = user.window.settings.engine.buttons
    user.sees("Sample A")
    stableface("people", "rename", "Sample A", "Z")
    user.sees("Z")
    stableface("engine", "deep")
    user.until(lambda: "deep engine" in status.text())
    assert user.session.workspace.snapshot.engine.name == "deep" and engines["deep"].isChecked()
    user.click("Settings")
    user.click("Classic")
    user.until(lambda: "classic engine" in status.text())
    user.sees("Z")
    balanced = user.faces()[0].threshold
    user.click("Strict")
    user.until(lambda: any(face.name and face.threshold > balanced for face in user.faces()))


def test_here_now_shows_each_face(demo, launch, tmp_path):
    user = launch(video_of(tmp_path, 0, 3))
    user.sees("Sample A", None)
    faces = user.window.live.here.list
    user.until(lambda: faces.count() == 2)
    pictures = [faces.item(place).icon().pixmap(30).toImage() for place in range(2)]
    middles = [each.pixelColor(15, 15) for each in pictures]
    assert pictures[0] != pictures[1] and all(each.red() > each.blue() for each in middles)  # skin
