"""Putting a live face right, and taking that back."""

import pytest
from PySide6.QtCore import QPoint, Qt

from benchmarks.data import SPEAKERS
from stableface.app.demo.generated import Appearance, generate
from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.people_dialogs import Portraits
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.kinds import Video
from tests.helpers import change_settings, generated, save, video_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def door(demo, webcam, home):
    """Sample A is before it, and visits are logged."""
    camera = SavedCamera("Door", "camera", "0", liveness=False)
    change_settings(home, sightings=True, cameras=(camera,))
    return webcam


def click_face(user, place):
    """Once it has been in view long enough to have some pictures."""
    camera = user.session.selected
    here = user.window.live.here
    video = user.window.live.grid.tiles[camera].video

    def clicked():
        faces = user.faces()
        if len(faces) <= place or len(user.session.samples(camera, faces[place].track)) < 3:
            return False
        user.qtbot.mouseClick(video, LEFT, pos=video.on_screen(faces[place].box).center().toPoint())
        return here.chosen and here.chosen.face.track == faces[place].track

    user.until(clicked)


def test_this_is_shows_its_pictures_and_the_likeliest_first(demo, launch, tmp_path, stableface):
    half_lit = generated(3)
    half_lit[:, :320] //= 3
    stableface("enroll", "Z", save(tmp_path / "z.jpg", half_lit))
    user = launch(video_of(tmp_path, 0, 3))
    user.sees("Sample A", None)
    click_face(user, 1)
    user.click("This is…")
    user.until(lambda: user.dialog)
    shown = len(user.dialog.findChild(FaceStrip).pictures)
    assert user.dialog.findChild(Portraits).people[0].name == "Z"
    user.shot("this-is")
    user.pick("Z", "Add")
    user.until(lambda: user.session.idle)
    if user.dialog:  # `classic` is so poor in other light that it may take Z for somebody else
        user.click("Add anyway")
    user.sees("Sample A", "Z")
    assert user.session.people[-1].samples == 1 + shown
    user.click("Undo")
    user.sees("Sample A", None)


def test_this_is_shows_both_faces_before_it_joins_two_people(demo, launch, tmp_path):
    user = launch(video_of(tmp_path, 3))
    user.sees(None)
    for answer in ("Cancel", "Add anyway"):
        click_face(user, 0)
        user.click("This is…")
        user.pick("Sample A", "Add")
        user.until(lambda: user.button("Add anyway"))
        assert [bool(each.pictures) for each in user.dialog.findChildren(FaceStrip)] == [True, True]
        assert user.session.people[0].recordings == 1
        user.shot("different")
        user.click(answer)
    user.until(lambda: user.session.people[0].recordings == 2)


def test_not_ben_takes_the_name_and_the_visit_and_shows_the_cause(door, launch):
    user = launch()
    user.until(lambda: user.session.opened and user.session.workspace.visits())
    click_face(user, 0)
    user.click("Not Sample A")
    user.sees(None)
    user.until(lambda: not user.session.workspace.visits())
    user.until(lambda: user.button("Enrol this person") and user.button("This is…") and user.dialog)
    assert [bool(each.pictures) for each in user.dialog.findChildren(FaceStrip)] == [True, True]
    user.shot("not-ben")
    user.click("Review them")
    user.until(user.window.person.samples.grid.selected_samples)
    user.click("Live")
    user.click("This is…")
    user.pick("Sample A", "Add")  # who it is after all, so nothing is asked
    user.until(lambda: user.session.people[0].recordings == 2)


@pytest.mark.parametrize("meanwhile", ["nothing", "Camera off"])
def test_not_ben_is_undone_and_redone(door, launch, meanwhile):
    user = launch()
    visits = user.session.workspace.visits
    user.until(lambda: user.session.opened and visits())
    (visit,) = visits()
    click_face(user, 0)
    user.click("Not Sample A")
    user.click("Leave it unknown")
    user.until(lambda: not visits())
    if meanwhile != "nothing":
        user.click(meanwhile)
        user.until(lambda: not door.in_use)
    user.click("Undo")
    user.until(lambda: (visit.id, visit.first) in [(each.id, each.first) for each in visits()])
    user.sees(*["Sample A"] * (meanwhile == "nothing"))
    user.click("Redo")
    user.until(lambda: not visits())
    user.sees(*[None] * (meanwhile == "nothing"))


def with_b_beside(door, user):
    """Sample A is chosen. Returns how to make them leave."""
    user.sees("Sample A")
    door.pictures = list(generate([Appearance(0, 0.5), Appearance(1, 0.8)], 1))
    user.sees("Sample A", "Sample B")
    user.until(lambda: user.button("Not Sample A"))
    return lambda: setattr(door, "pictures", list(generate([Appearance(1, 0.8)], 1)))


def test_the_chosen_face_stays_under_the_pointer_after_it_has_left(door, launch):
    user = launch()
    leave = with_b_beside(door, user)
    user.qtbot.mouseMove(user.button("Not Sample A"), QPoint(5, 5))
    leave()
    user.sees("Sample B")
    user.qtbot.wait(1500)
    assert not user.button("Not Sample B")
    user.click("Not Sample A")
    user.until(lambda: [each.name for each in user.session.workspace.visits()] == ["Sample B"])


def test_a_click_does_nothing_to_a_face_that_has_only_just_taken_the_place(door, launch):
    user = launch()
    user.qtbot.mouseMove(user.window.footer)
    with_b_beside(door, user)()
    user.click("Not Sample B")
    user.is_told("nothing was done")
    assert [face.name for face in user.faces()] == ["Sample B"]


def test_this_is_gives_back_a_name_that_was_taken(door, launch):
    user = launch()
    user.sees("Sample A")
    click_face(user, 0)
    user.click("Not Sample A")
    user.click("Leave it unknown")
    user.click("This is…")
    user.pick("Sample A", "Add")
    user.sees("Sample A")


@pytest.mark.parametrize(("name", "is_enough"), [("Ada", False), ("Z", True)])
def test_add_anyway_says_whether_the_face_will_get_the_name(
    enrolled, launch, stableface, tmp_path, name, is_enough
):
    stableface("enroll", "Z", save(tmp_path / "z.jpg", generated(3)))
    user = launch(Video(str(SPEAKERS[5])))
    user.sees(None)
    click_face(user, 0)
    user.click("This is…")
    user.pick(name, "Add")
    user.until(lambda: user.button("Add anyway"))
    assert ("won't" not in user.dialog.text.text()) is is_enough
    assert bool(user.button("Record more…")) is not is_enough
    user.shot("add-anyway")
    user.click("Add anyway")
    user.is_told("Added")
    user.qtbot.wait(1500)
    user.sees(name if is_enough else None)


def test_this_is_takes_a_new_name_once_they_agree(demo, launch, tmp_path):
    user = launch(video_of(tmp_path, 3))
    user.sees(None)
    click_face(user, 0)
    user.click("This is…")
    user.type("Search people", "Dee")
    user.press(Qt.Key.Key_Return)
    user.until(lambda: user.button("This person agrees to be enrolled and recognised"))
    assert not user.button("Enrol")
    user.click("This person agrees to be enrolled and recognised")
    user.click("Enrol")
    user.sees("Dee")
    assert user.session.workspace.named("Dee").consented
