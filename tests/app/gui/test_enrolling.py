import threading
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QLabel

from benchmarks import liveness
from benchmarks.studio import Studio, film
from stableface.app.demo.generated import Appearance, generate
from stableface.app.gui.widgets import chime
from stableface.app.gui.widgets.ring import GuideView
from stableface.app.sources.kinds import Camera, Video
from stableface.app.sources.writing import write_clip
from stableface.core.detection import Box
from stableface.core.errors import StablefaceError
from stableface.enrollment import guide
from stableface.enrollment.guide import Guidance
from stableface.enrollment.steps import Enrolment
from stableface.enrollment.verdict import HIGHLIGHTS
from tests.galleries import contents
from tests.helpers import STRANGERS, all_bytes, generated, save

CONSENT = "This person agrees to be enrolled and recognised"
ALL_AGREE = "Everyone named here agrees to be enrolled and recognised"
SAMPLES = "Sample A", "Sample B", "Sample C"


@pytest.fixture(autouse=True)
def chimes(monkeypatch):
    rung = []
    monkeypatch.setattr("stableface.app.gui.pages.enrol.recording.chime", lambda: rung.append(1))
    return rung


@pytest.fixture(autouse=True)
def short_recordings(monkeypatch):
    for name, value in {"COUNTDOWN": 1, "THIN": 8, "FEWEST_PARTS": 1}.items():
        monkeypatch.setattr(guide, name, value)


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    clip = tmp_path_factory.mktemp("clips") / "stranger.mp4"
    return Video(str(write_clip(clip, generate([Appearance(3, 0.5)], 8))))


@pytest.fixture
def party(tmp_path):
    appearances = [Appearance(0, 0.18), Appearance(3, 0.5), Appearance(1, 0.82)]
    return write_clip(tmp_path / "party.mp4", generate(appearances, 1.5, start=5))


def begin(user, name="", via="Enrol a person"):
    user.click(via)
    user.until(user.window.enrol.isVisible)
    user.qtbot.keyClicks(user.window.enrol.naming.name, name)
    user.click(CONSENT)
    return user.window.enrol


def record(user, name="", via="Enrol a person", samples=3):
    page = begin(user, name, via)
    user.click("Start recording")
    user.until(lambda: page.recording.view.guidance.samples >= samples)
    return page


def review(user, choosing, name, *paths, via="Enrol a person"):
    choosing(*paths)
    page = begin(user, name, via)
    user.click("Use videos or photos…")
    user.until(page.reviewing.isVisible)
    return page


def person(user, name):
    return user.session.workspace.named(name)


def test_record_leave_a_sample_out_save_and_be_named(demo, launch, stranger, chimes):
    user = launch(stranger)
    user.sees(None)
    page = begin(user, "Dee")
    assert page.naming.preview.isVisible()
    user.click("Start recording")
    user.reads("Look at the camera: 1")
    assert not user.button("Finish")
    user.until(lambda: page.recording.view.guidance.prompts_met)
    assert len(chimes) >= 2
    user.until(lambda: page.recording.view.guidance.samples > HIGHLIGHTS)
    user.click("Finish")
    user.until(page.reviewing.highlights.isVisible)
    assert 1 < len(page.reviewing.highlights.pictures) <= HIGHLIGHTS
    assert not page.reviewing.samples.isVisible()
    user.click(f"See all {len(page.reviewing.samples.samples)} samples")
    others = page.reviewing.samples.samples[1:]
    user.click_item(page.reviewing.samples, 0)
    user.reads(f"{len(others)} samples of Dee")
    user.click("Save and try it")
    user.sees("Dee")
    assert contents(user.session.workspace)["Dee"] == [[each.jpeg for each in others]]


def test_a_short_recording_is_finished_with_its_weakness_stated(demo, launch, stranger):
    user = launch(stranger)
    record(user, "Dee", samples=1)
    user.reads("It would be weak if you finished now. It needs")
    user.click("Finish")
    user.reads("Weak: ")
    user.click("Save and try it")
    user.has("Dee", *SAMPLES)


@pytest.mark.parametrize("size", [(960, 500), (1024, 640), (1920, 1040)])
@pytest.mark.parametrize("across", [0.18, 0.5, 0.82])
def test_the_one_prompt_is_beside_the_face(demo, webcam, launch, across, size):
    webcam.pictures = list(generate([Appearance(3, across)], 2))
    user = launch()
    user.window.resize(*size)
    page = record(user, "Dee", samples=2)
    view = page.recording.view
    for _ in range(10):  # the ring moves with the face
        user.qtbot.wait(50)
        view.grab()
        view.show_guidance(view.guidance)
        prompt = QRectF(view.prompt.geometry())
        assert prompt.intersects(view.circle.adjusted(-40, -40, 40, 40))
        assert not prompt.intersects(view.circle.adjusted(-18, -18, 18, 18))
    texts = [each.text() for each in page.findChildren(QLabel) if each.isVisible()]
    assert sum(view.prompt.text() in each for each in texts) == 1


def test_a_recording_pauses_with_the_camera_and_ends_itself(
    demo, webcam, launch, home, monkeypatch
):
    user = launch(Camera(0))
    user.sees("Sample A")
    before = all_bytes(home).count(b"JFIF")
    page = record(user, "Sample A")
    webcam.fault = "failing"
    user.until(lambda: user.session.feed(user.session.selected).down)
    left = page.enrolment.guidance.seconds_left
    webcam.recover()
    user.until(lambda: page.enrolment.guidance.seconds_left < left)
    assert page.enrolment.guidance.seconds_left > left - 2
    monkeypatch.setattr(Guidance, "complete", True)
    user.until(page.reviewing.isVisible)
    user.click("Cancel")
    user.click("Discard")
    user.sees("Sample A")
    assert all_bytes(home).count(b"JFIF") == before


def test_enrol_this_person_with_another_in_view(demo, launch, tmp_path):
    appearances = [Appearance(0, 0.25), Appearance(3, 0.8)]
    user = launch(Video(str(write_clip(tmp_path / "two.mp4", generate(appearances, 8)))))
    user.sees("Sample A", None)
    video = user.window.live.grid.tiles[user.session.selected].video
    spot = video.on_screen(user.faces()[1].box).center().toPoint()
    user.qtbot.mouseClick(video, Qt.MouseButton.LeftButton, pos=spot)
    view = record(user, "Dee", via="Enrol this person").recording.view
    user.until(lambda: view.circle.contains(view.on_screen(Box(480, 150, 60, 60))))
    user.click("Finish")
    user.click("Save and try it")
    user.sees("Sample A", "Dee")


def test_the_ring_stays_inside_the_picture(demo, launch, stranger):
    user = launch(stranger)
    page = record(user, "Dee", samples=1)
    user.session.worker(user.session.selected).diversion = None
    view = page.recording.view
    for face in (Box(-20, -20, 150, 190), Box(560, 250, 300, 400)):
        for shown in (None, face):
            view.guidance = Guidance(face=shown)
            view.grab()
        assert view.on_screen(Box(0, 0, 640, 360)).contains(view.circle.adjusted(-18, -18, 18, 18))


def test_a_print_before_a_stream_is_not_recorded(deep, launch):
    printed = liveness.pictures(liveness.TAKES / "print/0001_00_03_03")
    with Studio(film(printed[:3])) as studio:
        user = launch(studio.source)
        page = begin(user, "Dee")
        user.click("Start recording")
        user.reads("This looks like a photo or screen")
        assert not page.has_unsaved_work


def test_turning_the_camera_off_leads_to_the_review(demo, launch, stranger):
    user = launch(stranger)
    record(user, "Dee")
    user.session.cameras.close(user.session.selected)
    user.session.cameras_changed.emit()
    user.click("Save and try it")
    user.has("Dee", *SAMPLES)


def test_an_import_and_a_switch_of_engine_lose_no_recording(demo, deep, launch, stranger, tmp_path):
    user = launch(stranger)
    page = record(user, "Dee")
    workspace = user.session.workspace
    workspace.export(tmp_path / "all.zip")
    workspace.delete(person(user, "Sample A").id)
    workspace.import_file(tmp_path / "all.zip", restore=True)
    for name in SAMPLES:  # or they would all be embedded again
        workspace.delete(person(user, name).id)
    workspace.switch_engine("deep")
    assert page.recording.isVisible()
    user.click("Finish")
    user.click("Save and try it")
    user.sees("Dee")


def test_closing_between_finish_and_the_review_offers_to_save(demo, launch, stranger, monkeypatch):
    user = launch(stranger)
    may_finish = threading.Event()
    finish = Enrolment.finish
    monkeypatch.setattr(Enrolment, "finish", lambda self: (may_finish.wait(40), finish(self)))
    page = record(user, "Dee")
    user.click("Finish")
    assert not user.window.close() and not page.reviewing.isVisible()
    user.click("Save and close")
    may_finish.set()
    user.until(user.window.isHidden)
    assert person(user, "Dee").samples >= 3


def test_a_likely_duplicate_is_added_to_the_enrolled_person(demo, launch, choosing, tmp_path):
    user = launch()
    page = review(user, choosing, "Twin", save(tmp_path / "b.jpg", generated(1)))
    user.reads("This looks like Sample B")
    assert page.reviewing.main.text() == "Add to Sample B" and user.button("Save as a new person")
    user.click("Add to Sample B")
    user.is_told("Added 1 sample to Sample B.")
    user.has(*SAMPLES)


def test_the_review_says_what_to_record_again(deep, launch, choosing, tmp_path):
    user = launch()
    review(user, choosing, "Dee", write_clip(tmp_path / "still.mp4", [generated(3)] * 10))
    user.reads("Weak: 0 of 8 poses")
    user.reads("Record again, for longer, turning to both sides, looking up and looking down")


def test_another_face_under_a_name_is_shown_beside_theirs_first(demo, launch, choosing, tmp_path):
    user = launch()
    review(user, choosing, "sample a", save(tmp_path / "d.jpg", generated(3)))
    user.reads("This may not be Sample A.")
    user.click("Save anyway…")
    user.reads("Are both Sample A?")
    user.click("Cancel")
    assert person(user, "Sample A").recordings == 1
    user.click("Save anyway…")
    user.click("Yes, both are Sample A")
    user.until(lambda: person(user, "Sample A").recordings == 2)


def test_the_review_follows_a_rename_and_a_delete(demo, launch, choosing, tmp_path, stableface):
    user = launch()
    user.open_person("Sample A")
    review(user, choosing, "", save(tmp_path / "a.jpg", generated(0)), via="Record more")
    stableface("people", "rename", "Sample A", "<b>Ada")
    user.reads("1 sample of <b>Ada")
    stableface("people", "delete", "<b>Ada", "--yes")
    user.reads("was deleted meanwhile")
    user.has(*SAMPLES[1:])
    user.click("Save as a new person")
    user.until(lambda: len(user.session.people) == 3)


def test_a_failed_save_keeps_the_samples(demo, launch, choosing, tmp_path, monkeypatch):
    def refuse(drafts):
        raise StablefaceError("The disk is full.")

    user = launch()
    review(user, choosing, "Dee", save(tmp_path / "d.jpg", generated(3)))
    with monkeypatch.context() as patch:
        patch.setattr(user.session.workspace, "save_all", refuse)
        user.click("Save and try it")
        user.reads("The disk is full. The samples are kept")
    user.click("Save and try it")
    user.has("Dee", *SAMPLES)


def test_a_party_is_named_added_to_and_skipped_in_one_pass(demo, launch, choosing, party, home):
    user = launch()
    choosing(party)
    page = begin(user)
    user.click("Use videos or photos…")
    user.reads("3 people found")
    cards = {
        card.group.lookalike and card.group.lookalike.name: card for card in page.grouping.cards
    }
    first, second, _ = page.grouping.cards
    user.qtbot.keyClick(first.name, Qt.Key.Key_Return)
    assert user.window.focusWidget() is second.name
    user.click("Add to Sample A")
    user.click("Add to Sample B")
    user.qtbot.mouseClick(cards["Sample B"].skip, Qt.MouseButton.LeftButton)
    user.qtbot.keyClicks(cards[None].name, "Dee")
    user.click_item(cards[None].samples, 0)
    unwanted = [cards[None].samples.samples[0], *cards["Sample B"].samples.samples]
    assert not user.button("Save 2 of 3")
    user.click(ALL_AGREE)
    user.click("Save 2 of 3")
    user.has("Dee", *SAMPLES)
    assert [each.recordings for each in user.session.people] == [1, 2, 1, 1]
    stored = all_bytes(home)
    assert not any(each.jpeg[1000:1100] in stored for each in unwanted)
    user.click("Undo")
    user.has(*SAMPLES)


def test_tab_leads_from_name_to_name_and_loses_none(demo, launch, choosing, party):
    user = launch()
    choosing(party)
    page = begin(user)
    user.click("Use videos or photos…")
    user.reads("3 people found")
    page.grouping.cards[0].name.setFocus()
    user.write("Ann Lee\tBo Li\tCy Ng\t ")
    assert [card.name.text() for card in page.grouping.cards] == ["Ann Lee", "Bo Li", "Cy Ng"]
    assert user.button("Save 3 of 3")


@pytest.mark.parametrize("way_back", ["Cancel", "Start again"])
def test_leaving_unsaved_samples_asks_first(demo, launch, choosing, tmp_path, way_back):
    user = launch()
    page = review(user, choosing, "Dee", save(tmp_path / "d.jpg", generated(3)))
    for answer, is_kept in (("Keep them", True), ("Discard", False)):
        user.click(way_back)
        user.click(answer)
        assert page.has_unsaved_work is is_kept


def test_the_others_in_one_persons_files_can_be_named_too(demo, launch, choosing, tmp_path):
    user = launch()
    alone = save(tmp_path / "alone.jpg", generated(3))
    page = review(user, choosing, "Dee", alone, save(tmp_path / "with.jpg", generated(3, 1)))
    user.reads("2 samples of Dee")
    user.click("Name all 2 people…")
    assert [card.name.text() for card in page.grouping.cards] == ["Dee", ""]


@pytest.mark.parametrize("whose", ["the same person's", "another's"])
def test_a_photo_that_is_not_confirmed_is_crossed_out_until_a_click(deep, launch, choosing, whose):
    user = launch()
    own = sorted(STRANGERS[0].parent.iterdir())[:2]
    page = review(user, choosing, "Dee", *own, STRANGERS[1])
    user.reads("2 samples of Dee")
    user.reads("The crossed-out photos may be someone else")
    user.shot("crossed-out")
    if whose == "another's":
        user.click("Name all 2 people…")
        user.qtbot.keyClicks(page.grouping.cards[1].name, "Eve")
        assert [card.kept for card in page.grouping.cards] == [2, 1]
    else:
        (doubted,) = page.enrolment.left_out
        user.click_item(page.reviewing.samples, page.reviewing.samples.samples.index(doubted))
        user.reads("3 samples of Dee")
        user.click("Save and try it")
        user.has("Dee")
        assert person(user, "Dee").samples == 3


def test_the_chime_is_handed_to_the_sound_device(monkeypatch):
    played = []

    @contextmanager
    def device(**_):
        yield SimpleNamespace(start=lambda stream: played.extend(map(stream.send, [1000] * 20)))

    monkeypatch.setattr("miniaudio.PlaybackDevice", device)
    chime._play()
    sound = np.frombuffer(b"".join(played), np.int16)
    assert np.array_equal(sound, chime.waveform()) and sound.max() > 5000


def test_the_prompt_keeps_its_side_while_the_head_sways(demo, launch):
    user = launch()
    view = GuideView(user.session)
    user.qtbot.addWidget(view)
    view.resize(992, 530)
    places = []
    for left in [*np.linspace(290, 310, 30), *np.linspace(310, 290, 30)]:
        view.circle = QRectF(left, 35, 390, 460)
        view.show_guidance(Guidance())
        places.append(view.prompt.geometry().left())
    assert min(places) > 700
