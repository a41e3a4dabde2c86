"""Photos are not people. `scripts/bench liveness` is the long form."""

import os
import pickle

import cv2
import pytest

from benchmarks import scenes
from benchmarks.data import DATA
from benchmarks.liveness import RATE, SCREENS_RATE, owner, pictures, screen_takes, takes, verdicts
from benchmarks.video import lingering, names, snapshot_of, watch
from stableface.app.recognition.recogniser import Recogniser
from stableface.core.errors import StablefaceError
from stableface.core.tracks.reasons import Reason
from stableface.models.engines.conversion import minifasnet as liveness_to_onnx
from stableface.models.engines.networks import LIVENESS

PERSON = "0001"


@pytest.fixture(scope="module")
def snapshot(shared):
    return snapshot_of({PERSON: DATA / "people/webcam/enroll" / PERSON})


@pytest.fixture(scope="module")
def seen(snapshot):
    return lambda film, check=True: watch(snapshot, film, RATE, check)


@pytest.fixture(scope="module")
def real(shared):
    return pictures(takes("real")[0])[:6]


@pytest.fixture(scope="module")
def printed(shared):
    return pictures(takes("print")[0])


def grey(film):
    return list(scenes.changed(film, "grey"))


def test_prints_that_would_be_named_are_marked_instead(seen):
    for take in [take for take in takes("print") if owner(take) == PERSON]:
        film = pictures(take)[:6]
        assert any(names(seen(film, check=False)))
        frames = seen(film)
        assert not any(names(frames))
        assert (Reason.SPOOF, False) in {
            (face.reason, face.live) for faces in frames for face in faces
        }


@pytest.mark.parametrize("light", ["colour cast", "warm light"])
def test_coloured_light_lets_no_print_pass(seen, printed, real, light):
    assert not any(names(seen(scenes.changed(printed[:6], light))))
    assert names(seen(scenes.changed(real, light)))[-1] == {PERSON}


def test_a_real_face_is_named_at_once(seen, real):
    assert [(face.name, face.live, face.unchecked) for face in seen(real)[1]] == [
        (PERSON, True, False)
    ]


def test_screens_fail_and_the_person_before_the_same_webcam_passes(shared):
    """Of these four, the usual look alone lets three pass."""
    hardest = [screen_takes("screen")[each] for each in (0, 6, 14, 15)]
    assert verdicts(hardest, SCREENS_RATE)["ever passed"] == 0
    assert verdicts(screen_takes("real"), SCREENS_RATE)["passed within 1 s"] == 8


def test_a_screen_in_a_single_photo_is_judged_by_the_other_crops_too(snapshot):
    (face,) = Recogniser(snapshot, liveness=True).photo(screen_takes("screen")[6][5])
    assert face.live is not True


@pytest.mark.parametrize("backdrop", ["a window", "a door frame", "a monitor"])
def test_straight_edges_behind_a_person_accuse_nobody(shared, backdrop):
    film = scenes.before(scenes.backdrops()[backdrop], scenes.clip("speakers/01", seconds=1))
    found = verdicts([film], scenes.RATE)
    assert (found["passed within 1 s"], found["ever marked as a photo"]) == (1, 0)


def test_a_single_photo_is_judged_when_that_is_asked(snapshot, real, printed):
    recogniser = Recogniser(snapshot, liveness=True)
    faces = [recogniser.photo(each)[0] for each in (real[0], printed[0], grey(real)[0])]
    assert [(face.name, face.reason, face.live, face.unchecked) for face in faces] == [
        (PERSON, None, True, False),
        (None, Reason.SPOOF, False, False),
        (PERSON, None, None, True),
    ]


def test_a_print_that_is_swapped_in_loses_the_name_within_a_second(seen, real, printed):
    assert lingering(seen(real + printed), PERSON, len(real) / RATE, RATE) < 1


def test_a_grey_source_is_named_and_marked_as_unchecked(seen, real):
    (face,) = seen(grey(real))[-1]
    assert (face.name, face.live, face.unchecked) == (PERSON, None, True)


def test_a_black_and_white_print_is_judged_however_much_of_the_picture_it_fills(seen, real):
    held_up = [each.copy() for each in real]
    for picture, without_colour in zip(held_up, grey(real), strict=True):
        picture[:, 40:] = without_colour[:, 40:]
    room = [cv2.resize(scenes.room(), (640, 480))]
    covered = [room[0] * 0] * 20 * RATE
    for film in (held_up, room + grey(real), room + covered + grey(real)):
        assert any(names(seen(film, check=False)))
        assert not any(names(seen(film)))


def test_a_dark_room_is_neither_a_grey_source_nor_a_black_and_white_print(seen, real, printed):
    (face,) = seen([each // 5 for each in real])[-1]
    assert face.live and face.name == PERSON
    assert not any(names(seen([each // 5 for each in printed[:6]])))


def test_a_black_and_white_print_that_is_swapped_in_is_no_nightfall(seen, real, printed):
    frames = seen(real + grey(scenes.looped(printed, 20 * RATE)))
    assert not any(names(frames)[len(real) :]) and frames[-1][0].exposed


@pytest.mark.parametrize(
    ("content", "cause"), [(None, LIVENESS.file_name), (b"version https://git-lfs", "checksum")]
)
def test_the_check_is_not_waived_for_a_missing_or_damaged_network(
    snapshot, tmp_path, monkeypatch, content, cause
):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    if content:
        (tmp_path / LIVENESS.file_name).write_bytes(content)
    with pytest.raises(StablefaceError, match=f"{cause}.*--no-liveness"):
        Recogniser(snapshot, liveness=True)


def test_the_weights_reader_calls_nothing_that_a_pickle_names():
    with pytest.raises(KeyError):
        liveness_to_onnx.read_weights(pickle.dumps(os.getcwd))
