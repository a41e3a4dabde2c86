import itertools

import numpy as np
import pytest

from benchmarks import liveness
from benchmarks.data import VIDEO
from benchmarks.studio import Studio, film
from stableface.app.demo.generated import Appearance, generate
from stableface.app.sources.writing import write_clip
from stableface.models.engines.networks import LIVENESS
from tests.downloads import makers
from tests.helpers import AWKWARD_NAMES, STRANGERS, generated, people, save


def test_one_photo_is_enough_and_names_stay_text(workspace, stableface, photos):
    for name in AWKWARD_NAMES[:3]:
        assert stableface("enroll", name, photos[0]).out == f"Enrolled {name} with 1 sample.\n"
    assert sorted(people(stableface)) == sorted(AWKWARD_NAMES[:3])


def test_enrolling_folders_saves_the_others_and_then_fails(workspace, stableface, tmp_path):
    save(tmp_path / "people" / "A" / "1.jpg", generated(0))
    save(tmp_path / "people" / "A" / "2.jpg", generated())
    save(tmp_path / "people" / "B" / "1.jpg", generated())
    save(tmp_path / "people" / "C" / "1.jpg", generated(2))
    save(tmp_path / "people" / "D" / "1.jpg", generated(1, 3))
    errors = stableface("enroll", "--people", tmp_path / "people", status=1).err
    assert "2.jpg" in errors and "B was not enrolled" in errors and "shows 2 people" in errors
    assert list(people(stableface)) == ["A", "C"]


def test_loose_files_are_enrolled_by_their_names(workspace, stableface, tmp_path):
    faces = {"Zoë Müller.jpg": 0, "Andy_Moss_1.JPG": 1, "Andy_Moss_2.jpg": 1, "Li Na (2).jpg": 2}
    for moment, (file, face) in enumerate((faces | {"Dee/1.jpg": 3, "IMG_2041.jpg": 3}).items()):
        save(tmp_path / "people" / file, generated(face, moment=20 + moment / 4))
    errors = stableface("enroll", "--people", tmp_path / "people").err
    assert "IMG_2041.jpg is nobody's name" in errors
    samples = {name: each["samples"] for name, each in people(stableface).items()}
    assert samples == {"Andy Moss": 2, "Dee": 1, "Li Na": 1, "Zoë Müller": 1}
    assert {each["consented"] for each in people(stableface).values()} == {None}


def test_a_foreign_face_needs_yes_and_a_double_gets_a_warning(demo, stableface, photos):
    assert "--yes" in stableface("enroll", "sample a", photos[3], status=1).err
    assert people(stableface)["Sample A"]["recordings"] == 1
    assert stableface("enroll", "sample a", photos[0]).out == "Added 1 sample to Sample A.\n"
    stableface("enroll", "Sample A", photos[3], "--yes")
    assert people(stableface)["Sample A"]["recordings"] == 3
    assert "looks like Sample B" in stableface("enroll", "Twin", photos[1]).err


def test_two_files_of_two_people_are_refused_for_a_new_name(
    workspace, stableface, photos, tmp_path
):
    clip = write_clip(tmp_path / "a.mp4", generate([Appearance(0, 0.5)], 1))
    assert "3.jpg doesn't look like A" in stableface("enroll", "A", clip, photos[3], status=1).err
    assert not people(stableface)


def test_an_ambiguous_photo_does_not_discard_a_good_video(workspace, stableface, tmp_path):
    clip = write_clip(tmp_path / "a.mp4", generate([Appearance(0, 0.5)], 1))
    outcome = stableface("enroll", "A", save(tmp_path / "two.jpg", generated(1, 3)), clip, clip)
    assert "two.jpg shows 2 people" in outcome.err
    assert people(stableface)["A"]["recordings"] == 1


def test_classic_keeps_a_photo_that_it_cannot_confirm_only_with_yes(workspace, stableface, photos):
    again = save(photos[0].with_name("again.jpg"), generated(0, moment=20.1))
    outcome = stableface("enroll", "A", photos[0], photos[3], again)
    assert "2 samples" in outcome.out and "3.jpg may be someone else" in outcome.err
    assert "3 samples" in stableface("enroll", "B", photos[0], photos[3], again, "--yes").out


def test_a_strangers_clip_is_refused_for_an_enrolled_name(enrolled, stableface):
    for name, clip in (("Ada", "06"), ("01", "07")):
        assert "--yes" in stableface("enroll", name, VIDEO / f"speakers/{clip}.mp4", status=1).err


def test_a_stream_is_checked_for_liveness_unless_its_camera_says_not(deep, stableface):
    printed = liveness.pictures(liveness.TAKES / "print/0001_00_03_03")
    with Studio(film(itertools.islice(printed, 3))) as studio:
        url = studio.source.url
        briefly = ("--seconds", 2)
        assert "photo or screen" in stableface("enroll", "A", url, *briefly, status=1).err
        assert not people(stableface)
        stableface("cameras", "add", "Door", url, "--no-liveness")
        stableface("enroll", "A", "door", *briefly)
        stableface("enroll", "A", url, "--no-liveness", *briefly)
    assert people(stableface)["A"]["recordings"] == 2


@pytest.mark.parametrize("has_the_others", [False, True], ids=["first run", "after an upgrade"])
def test_a_print_is_not_enrolled_before_the_liveness_network_has_come(
    shared, stableface, tmp_path, monkeypatch, has_the_others
):
    printed = liveness.pictures(liveness.TAKES / "print/0001_00_03_03")
    served = {each.name: each.read_bytes() for each in (shared / "models").iterdir()}
    with makers(monkeypatch, tmp_path, served.get), Studio(film(printed[:3])) as studio:
        enrol = "enroll", "A", studio.source.url, "--seconds", 2
        if has_the_others:
            network = served.pop(LIVENESS.file_name)
            refusal = stableface(*enrol, status=1).err
            assert "404" in refusal and "--no-liveness" in refusal
            served[LIVENESS.file_name] = network
        assert "photo or screen" in stableface(*enrol, status=1).err
    assert not people(stableface)


def test_one_photo_each_of_two_strangers_gives_one_unless_yes(deep, stableface):
    outcome = stableface("enroll", "A", *STRANGERS)
    assert "1 sample" in outcome.out and "--yes" in outcome.err
    assert sum(str(each) in outcome.err for each in STRANGERS) == 1
    assert "2 samples" in stableface("enroll", "B", *STRANGERS, "--yes").out


def test_a_photo_that_is_not_confirmed_is_left_out_by_name_or_put_back(deep, stableface):
    own = sorted(STRANGERS[0].parent.iterdir())[:2]
    other = STRANGERS[1]
    outcome = stableface("enroll", "A", *own, other)
    assert "2 samples" in outcome.out and f"{other} may be someone else" in outcome.err
    assert "--yes" in stableface("enroll", "A", other, status=1).err
    assert "3 samples" in stableface("enroll", "B", *own, other, "--yes").out


def test_a_saved_video_is_turned_before_it_is_enrolled(stableface, tmp_path):
    on_its_side = (np.rot90(each).copy() for each in generate([Appearance(0, 0.5)], 1))
    clip = write_clip(tmp_path / "side.mp4", on_its_side)
    stableface("engine", "classic")
    stableface("cameras", "add", "Side", clip, "--rotate", "90")
    stableface("enroll", "Ada", "Side")
    assert stableface("identify", "--json", save(tmp_path / "a.jpg", generated(0))).names == [
        ["Ada"]
    ]
