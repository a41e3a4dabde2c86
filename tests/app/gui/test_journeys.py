import csv

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit

from app.demo.generated import Appearance, generate, write_clip
from app.sources.feed import State
from app.sources.kinds import Camera, Video
from benchmarks.data import SPEAKERS, VIDEO
from models.gallery.gallery import Gallery
from tests.helpers import all_bytes, contents, generated, save


def video_of(tmp_path, *faces):
    cast = [Appearance(face, (place + 1) / (len(faces) + 1)) for place, face in enumerate(faces)]
    return Video(str(write_clip(tmp_path / "clip.mp4", generate(cast, 3, start=30))))


def test_enrol_by_recording_and_be_named_on_another_day(shared, launch, choosing, monkeypatch):
    beeps = []
    monkeypatch.setattr(QApplication, "beep", lambda: beeps.append(True))
    user = launch(Video(str(VIDEO / "fadg0-day2.mp4")))
    user.sees(None)
    user.click("Enrol the first person")
    user.qtbot.keyClicks(user.window.enrol.naming.name, "Ada")
    assert not user.button("Start recording")
    user.click("This person agrees to be enrolled and recognised")
    user.click("Start recording")
    user.click("Finish")
    user.until(lambda: user.window.enrol.reviewing.samples.count() >= 20)
    assert beeps and not user.session.contents.people
    user.click("Save and try it")
    user.sees("Ada")
    choosing(VIDEO / "fadg0-day3.mp4")
    user.window.live.menu.choose_file()
    user.sees("Ada")
    user.until(lambda: "fadg0-day3.mp4" in user.window.status.text())


def test_see_names_live_and_why(cast, launch, choosing, tmp_path):
    user = launch(Video(str(VIDEO / "fadg0-day2.mp4")))
    here = user.window.live.here
    user.until(lambda: here.list.count() and "Ada (99%)" in here.list.item(0).text())
    assert here.bars.closest[0][0] == "Ada" and len(here.bars.closest) == 3
    user.until(lambda: "fps  ·  deep engine" in user.window.status.text())
    choosing(tmp_path / "snapshot.png")
    user.click("Snapshot…")
    user.until((tmp_path / "snapshot.png").exists)

    user.session.use_source(Video(str(SPEAKERS[5])))
    user.sees(None)
    user.until(lambda: user.button("Enrol this person") and "matches nobody" in here.reason.text())
    user.session.use_source(Video(str(VIDEO / "classroom.mp4")))
    user.until(lambda: "too small" in here.reason.text())


def test_manage_the_gallery_while_the_live_view_follows(cast, launch, home):
    user = launch(Video(str(SPEAKERS[0])))
    with Gallery(home) as gallery:
        before = contents(gallery)
    user.sees("01")
    user.open_person("01")
    user.click("Rename…")
    user.qtbot.keyClicks(user.dialog.findChild(QLineEdit), "<b>One")
    user.click("Rename")
    user.sees("<b>One")
    assert user.window.person.name.text() == "<b>One"
    assert user.window.person.name.textFormat() == Qt.TextFormat.PlainText

    user.click("Merge…")
    user.pick("02", "Merge")
    user.sees("02")
    user.open_person("02")
    user.click("Delete")
    user.sees(None)
    user.has("03", "04", "05", "Ada")
    for name in ("02", "<b>One", "01"):
        user.click("Undo")
        user.sees(name)
    with Gallery(home) as gallery:
        assert contents(gallery) == before


def test_a_persons_page(cast, launch):
    user = launch()
    user.open_person("Ada")
    page = user.window.person
    profile, count = page.profile, page.profile.person.samples
    assert len(profile.ring) >= 4 and len(profile.confused_with) == 3
    reach = {"Ada": [], "Other people": []}
    for dot in page.facts.plot.dots:
        reach[dot.group].append(abs(complex(dot.x, dot.y)))
    assert max(reach["Ada"]) < min(reach["Other people"])

    user.click("Least typical first")
    user.click_item(page.grid, 0)
    oddest = max(profile.oddness, key=profile.oddness.get)
    assert page.grid.selected_samples() == [oddest]
    user.click("Use as portrait")
    user.until(lambda: page.profile.person.portrait == oddest)
    user.click_item(page.grid, 0)
    user.click("Remove sample")
    user.until(lambda: page.profile.person.samples == count - 1)

    user.open_person("01")
    user.click("Move to…")
    user.pick("02", "Move")
    user.has("02", "03", "04", "05", "Ada")
    user.open_person("02")
    user.qtbot.keyClick(page.recording, Qt.Key.Key_Down)
    user.click("Remove recording")
    user.until(lambda: page.profile.person.recordings == 1)


def test_the_map_puts_a_double_with_their_original(demo, launch, stableface, tmp_path):
    stableface("enroll", "Twin", video_of(tmp_path, 1).label)
    user = launch()
    user.click("People")
    user.click("Map")
    plot = user.window.people.map
    user.until(lambda: plot.dots)
    places = {
        dot.group: complex(*place) for dot, place in zip(plot.dots, plot.places(), strict=True)
    }
    gaps = {name: abs(place - places["Twin"]) for name, place in places.items()}
    assert 3 * gaps["Sample B"] < min(gaps["Sample A"], gaps["Sample C"])

    spot = QPoint(*plot.places()[0].round().astype(int).tolist())
    user.qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=spot)
    user.until(lambda: user.window.person.grid.selected_samples())
    assert user.window.person.name.text() == "Sample A"


def test_this_is_adds_a_missed_face_and_can_be_undone(demo, launch, tmp_path, home, stableface):
    half_lit = generated(3)
    half_lit[:, :320] //= 3
    stableface("enroll", "D", save(tmp_path / "d.jpg", half_lit))
    user = launch(video_of(tmp_path, 0, 3))
    user.sees("Sample A", None)
    before = (home / "gallery.db").read_bytes()
    video = user.window.live.video
    user.qtbot.wait(2000)
    stranger = next(face for face in user.session.view.faces if face.name is None)
    spot = video.on_screen(stranger.box).center().toPoint()
    user.qtbot.mouseClick(video, Qt.MouseButton.LeftButton, pos=spot)
    user.click("This is…")
    assert (home / "gallery.db").read_bytes() == before
    user.pick("D", "Add")
    user.sees("Sample A", "D")
    user.click("Undo")
    user.sees("Sample A", None)


def test_files_that_match_someone_can_be_added_to_them(demo, launch, choosing, tmp_path):
    user = launch()
    choosing(video_of(tmp_path, 1).path, save(tmp_path / "b.jpg", generated(1)))
    user.begin_enrolment("Twin")
    user.click("Use videos or photos…")
    user.click("Add to Sample B instead")
    user.until(lambda: [each.recordings for each in user.session.contents.people] == [1, 3, 1])


def test_a_failed_save_keeps_the_recording(demo, launch, choosing, tmp_path):
    def allow_pages(count):
        def limit(library):
            with library.gallery.store.reading() as db:
                db.execute(f"PRAGMA max_page_count = {count}")

        user.session.jobs.submit(limit)

    user = launch()
    choosing(save(tmp_path / "d.jpg", generated(3)))
    user.begin_enrolment("D")
    user.click("Use videos or photos…")
    allow_pages(1)
    user.click("Save and try it")
    user.until(lambda: "disk is full" in user.window.enrol.reviewing.problem.text())
    assert not user.window.close()
    user.click("Cancel")
    allow_pages(1 << 20)
    user.click("Save and try it")
    user.has("D", "Sample A", "Sample B", "Sample C")


def test_recording_pauses_with_the_camera_and_cancel_leaves_nothing(demo, webcam, launch, home):
    webcam.pictures = list(generate([Appearance(3, 0.5)], 2))
    user, before = launch(Camera(0)), (home / "gallery.db").read_bytes()
    user.begin_enrolment("D")
    user.click("Start recording")
    user.until(lambda: user.session.view.guidance and user.session.view.guidance.samples > 2)
    webcam.fault = "failing"
    user.until(lambda: user.session.feed.state is State.LOST)
    left = user.session.view.guidance.seconds_left
    user.qtbot.wait(1000)
    assert user.session.view.guidance.seconds_left == left
    webcam.recover()
    user.until(lambda: user.session.view.guidance.seconds_left < left)
    user.click("Cancel")
    user.sees(None)
    assert (home / "gallery.db").read_bytes() == before


def test_a_recording_ends_by_itself(demo, launch, tmp_path, monkeypatch):
    monkeypatch.setattr("enrollment.guide.SECONDS", 1.5)
    user = launch(video_of(tmp_path, 3))
    user.sees(None)
    user.begin_enrolment("D", via="Enrol this person")
    user.click("Start recording")
    user.click("Save and try it")
    user.sees("D")


def test_export_erase_and_import(demo, launch, choosing, tmp_path, home):
    user = launch(video_of(tmp_path, 0))
    choosing(tmp_path / "all.zip")
    user.click("People")
    user.click("Export…")
    user.is_told("Exported everyone")
    user.open_person("Sample C")
    user.click("Delete")
    user.click("Settings")
    user.click("Erase everything…")
    user.click("Erase everything")
    user.is_told("Erased")
    user.sees(None)
    assert b"Sample" not in all_bytes(home) and not user.button("Undo")
    user.click("People")
    user.click("Import…")
    user.sees("Sample A")


def test_sightings_are_off_until_turned_on(demo, launch, choosing, tmp_path):
    user = launch(video_of(tmp_path, 0, 3))
    user.sees("Sample A", None)
    user.click("Sightings")
    model = user.window.sightings.model
    user.qtbot.wait(300)
    assert not model.sightings
    user.click("Turn on sightings")
    choosing(tmp_path / "visits.csv")
    user.click("Export CSV…")
    user.is_told("Saved")
    with (tmp_path / "visits.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["Sample A"]
    for _ in range(2):
        user.qtbot.keyClick(user.window.sightings.person, Qt.Key.Key_Down)
    user.until(lambda: not model.sightings)
    user.qtbot.keyClick(user.window.sightings.person, Qt.Key.Key_Home)
    user.click("Keep sightings")
    user.click("Clear all…")
    user.click("Clear")
    user.until(lambda: not model.sightings)


@pytest.mark.usefixtures("deep")
def test_settings_and_other_processes_reach_the_live_view(demo, launch, tmp_path, stableface):
    user = launch(video_of(tmp_path, 0))
    user.sees("Sample A")
    stableface("people", "rename", "Sample A", "Z")
    user.sees("Z")
    user.has("Sample B", "Sample C", "Z")
    user.click("Settings")
    user.click("Deep")
    user.until(lambda: "deep engine" in user.window.status.text())
    user.sees("Z")
    user.click("Strict")
    user.until(
        lambda: user.session.view.faces and 0.25 < user.session.view.faces[0].threshold < 0.3
    )
