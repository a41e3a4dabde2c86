"""The pipeline's own rules, on a still picture with made-up stabilities."""

from types import SimpleNamespace

import numpy as np
import pytest

from stableface.app.recognition.recogniser import Recogniser
from stableface.core.arrays import floats
from stableface.core.quality import Flaw
from stableface.core.tracks.presence import LEAVE_AFTER
from stableface.core.tracks.reasons import Reason
from stableface.models.faces.frames import Frame
from stableface.models.gallery.snapshot import Snapshot
from tests.helpers import generated

RATE = 25
FACE = generated(0)
NOBODY = generated()


@pytest.fixture
def gallery_of(classic):
    """Every face has these stabilities, by name. Under `classic`, a name needs 0.4."""

    def snapshot(engine=classic, **stabilities):
        row = floats([*stabilities.values()])
        isnn = SimpleNamespace(stability=lambda ys: np.tile(row, (len(ys), 1)))
        return Snapshot(engine, [*stabilities], [*stabilities], isnn, [])

    return snapshot


class Scene:
    def __init__(self, snapshot, **options):
        self.recogniser = Recogniser(snapshot, **options)
        self.time = 0

    def show(self, picture=FACE, frames=1):
        """The faces of the last frame."""
        for _ in range(frames):
            self.time += 1 / RATE
            faces = self.recogniser.frame(Frame(picture, time=self.time))
        return faces

    def name(self, frames=1):
        (face,) = self.show(FACE, frames)
        return face.name


@pytest.mark.parametrize(
    ("edited", "name"),
    [({"Ben": 0, "Ada": 0.9}, "Ada"), ({"Ben": 0}, None), ({"Ada": 0, "Ben": 0.9}, "Ben")],
    ids=["reordered", "deleted", "her samples moved"],
)
def test_the_next_frame_after_an_edit_is_judged_by_the_new_gallery_alone(gallery_of, edited, name):
    scene = Scene(gallery_of(Ada=0.9, Ben=0))
    assert scene.name() == "Ada"  # just embedded, so no other look is due
    scene.recogniser.use(gallery_of(**edited), "balanced")
    assert scene.name() == name


def test_a_name_must_be_earned_again_at_a_stricter_setting(gallery_of):
    snapshot = gallery_of(Ada=0.44)
    scene = Scene(snapshot)
    assert scene.name(RATE) == "Ada"
    scene.recogniser.use(snapshot, "strict")
    assert scene.name() is None


def test_a_rejected_name_is_gone_in_the_next_frame(gallery_of):
    scene = Scene(gallery_of(Ada=0.9))
    (face,) = scene.show(frames=RATE)
    scene.recogniser.reject(face.track, face.person)
    assert scene.name() is None


def test_a_name_does_not_hang_in_the_air_where_someone_was(gallery_of):
    scene = Scene(gallery_of(Ada=0.9))
    assert scene.name(RATE) == "Ada"
    assert not scene.show(NOBODY, RATE // 4)


def test_a_stranger_who_was_told_of_in_view_is_no_news_on_leaving(gallery_of):
    scene = Scene(gallery_of(Ada=0))
    assert scene.show(frames=3 * RATE)[0].stranger
    assert not scene.recogniser.passers_by(is_over=True)


def test_a_stranger_who_has_been_away_is_news_again(gallery_of):
    scene = Scene(gallery_of(Ada=0))
    numbers = []
    for absence in (0, 2, LEAVE_AFTER + 1):
        scene.time += absence
        (face,) = scene.show(frames=3 * RATE)
        numbers.append(face.stranger)
    assert numbers == [1, 1, 2]


@pytest.mark.parametrize(
    ("stability", "others", "name"), [(0.41, 0, "Ada"), (0.39, 0, None), (0.41, 300, None)]
)
def test_a_photo_needs_the_threshold_for_the_gallerys_size(gallery_of, stability, others, name):
    snapshot = gallery_of(Ada=stability, **{f"Other {each}": 0 for each in range(others)})
    assert [face.name for face in Recogniser(snapshot).photo(FACE)] == [name]


def test_a_photo_of_which_the_engine_makes_nothing_is_not_named(gallery_of, classic, monkeypatch):
    monkeypatch.setattr(type(classic.spec), "is_clear", lambda *_: False)
    (face,) = Recogniser(gallery_of(Ada=0.9)).photo(FACE)
    assert (face.name, face.reason) == (None, Flaw.UNCLEAR)


def test_a_face_that_has_not_passed_as_real_leaves_no_samples(gallery_of, network):
    network.chance = network.UNSURE
    scene = Scene(gallery_of(Ada=0.9), liveness=True, keep_samples=True)
    (face,) = scene.show(frames=RATE)
    assert not scene.recogniser.samples(face.track)


def test_a_face_that_turns_out_a_print_loses_its_samples(gallery_of, network, moving):
    scene = Scene(gallery_of(Ada=0.9), liveness=True, keep_samples=True)
    (face,) = scene.show(frames=RATE)
    assert scene.recogniser.samples(face.track)
    network.chance = network.PRINT
    (face,) = scene.show(frames=RATE)
    assert face.reason is Reason.SPOOF
    assert not scene.recogniser.samples(face.track)


def test_faces_that_touch_leave_no_samples(gallery_of, deep):
    cheek_to_cheek = np.hstack([generated(0)[:, :362], generated(1)[:, 278:]])
    scene = Scene(gallery_of(deep, Ada=0), keep_samples=True)
    faces = scene.show(cheek_to_cheek, 2)
    assert [scene.recogniser.samples(face.track) for face in faces] == [[], []]
