from dataclasses import replace

import numpy as np
import pytest

from stableface.core.detection import Box, Detection
from stableface.enrollment import cluster as cluster
from stableface.enrollment.cluster import DOMINANT, Cluster, prominence
from stableface.enrollment.clustering import Clustering, SeveralPeople, joined
from stableface.enrollment.takes import takes_of_each, takes_of_one
from tests.enrollment.made_up import (
    SPEC,
    YEARS,
    around,
    centre,
    faces,
    in_photo,
    in_video,
    shot,
    who,
)

NOBODY = faces(0, 0)
GUESSING = replace(
    SPEC,
    tuning=replace(SPEC.tuning, calibration=replace(SPEC.calibration, judges_photos=False)),
)


def video(*clusters):
    return Clustering("clip", SPEC, clusters)


def photos(*clusters, spec=SPEC):
    names = sorted({photo for each in clusters for photo, _ in each.moments})
    return Clustering("photos", spec, joined(clusters, spec), names)


def portraits(*people, **options):
    return photos(*(in_photo(each, f"{n}.jpg") for n, each in enumerate(people)), **options)


def test_a_video_is_of_whoever_stays_clearly_longest_however_small():
    assert who(video(in_video(0, 0, 30, 0.1), in_video(1, 0, 10, 0.5)).take().faces) == {0}


def test_of_two_who_stay_together_it_is_of_the_one_in_front():
    assert who(video(in_video(0, 0, 30, 0.1), in_video(1, 0, 30, 0.3)).take().faces) == {1}


@pytest.mark.parametrize(
    "clustering",
    [
        video(in_video(0, 0, 30), in_video(1, 0, 30, 0.25)),
        video(in_video(0, 0, 20, 0.6), in_video(1, 20, 38, 0.2)),
        video(in_video(0, 0, 30, 0.2), in_video(1, 0, 24, 0.6)),
        portraits(0, 1),
        portraits(*[0, 1] * 5),
        portraits(*[0] * 6, *[1] * 4),
        portraits(0, 1, 2, 3, 4),
        photos(in_photo(0, "a"), in_photo(1, "a"), in_photo(2, "a")),
        photos(*(in_photo(person, photo) for person in (0, 1) for photo in "abc")),
    ],
)
def test_with_no_evident_person_it_is_refused_unless_one_is_known(clustering):
    with pytest.raises(SeveralPeople, match="isn't clear whom"):
        clustering.take()
    assert who(clustering.take(faces(1, 5)).faces) == {1}


def test_a_faint_likeness_is_joined_only_on_the_users_word():
    faint = Cluster([shot(around(0.28 * centre(0) + 0.96 * centre(9)))], [("faint", 0)])
    pair = photos(in_photo(0, "a"), faint)
    assert len(pair.subject().shots) == 1 and len(pair.subject(trusting=True).shots) == 2
    with pytest.raises(SeveralPeople):
        photos(faint, *(in_photo(each, f"{each}") for each in range(4))).take()


def test_a_stray_photo_is_left_out_and_named():
    notes = []
    (take,) = takes_of_one([portraits(0, 0, 1, 0)], NOBODY, notes.append)
    assert (take.source, who(take.faces)) == ("3 photos", {0})
    assert len(notes) == 1 and "2.jpg" in notes[0]


@pytest.mark.parametrize(("stay", "said"), [(3, []), (15, ["Skipped: someone else in clip."])])
def test_someone_else_in_a_video_is_mentioned_unless_they_only_pass(stay, said):
    notes = []
    takes_of_one([video(in_video(0, 0, 30), in_video(1, 30, 30 + stay))], NOBODY, notes.append)
    assert notes == said


def test_the_users_word_keeps_photos_years_apart_but_no_vague_likeness_beside_another():
    mine = [in_photo(0, photo, noise=YEARS) for photo in "abc"]
    others = in_photo(1, "d"), in_photo(0, "d", 0.1, 2 * YEARS, beside=True)
    clustering = photos(*mine, *others)
    assert clustering.subject().moments < {(photo, 0) for photo in "abc"}
    kept = clustering.subject(trusting=True).shots
    assert {each.shots[0] for each in mine} <= set(kept) and others[1].shots[0] not in kept


def test_an_engine_that_is_no_judge_of_photos_keeps_what_it_can_confirm():
    scattered = portraits(0, 0, 1, 1, 2, 3, spec=GUESSING)
    assert len(who(scattered.take().faces)) == 1
    assert len(scattered.subject(trusting=True).shots) == 6
    with pytest.raises(SeveralPeople):
        portraits(*[0, 1] * 5, spec=GUESSING).take()


@pytest.mark.parametrize("order", [1, -1])
def test_a_clear_source_settles_an_ambiguous_one(order):
    clusterings = [video(in_video(1, 0, 9)), photos(in_photo(0, "a"), in_photo(1, "a"))][::order]
    takes = takes_of_one(clusterings, NOBODY, print)
    assert [who(each.faces) for each in takes] == [{1}, {1}]


def test_an_ambiguous_photo_does_not_discard_a_good_video():
    notes = []
    clusterings = [photos(in_photo(0, "a"), in_photo(1, "a")), video(in_video(2, 0, 9))]
    assert [each.source for each in takes_of_one(clusterings, NOBODY, notes.append)] == ["clip"]
    assert "Skipped: photos shows 2 people" in notes[0]


def test_everyone_is_gathered_across_files_without_those_hardly_seen():
    party = video(in_video(0, 0, 9), in_video(1, 0, 5), in_video(3, 0, 2))
    everyone = takes_of_each([party, photos(in_photo(1, "a"), in_photo(2, "a"))])
    found = [[(take.source, *who(take.faces)) for take in takes] for takes in everyone]
    assert found == [[("clip", 0)], [("clip", 1), ("a", 1)], [("a", 2)]]


def test_when_full_the_poorer_of_the_two_most_alike_samples_goes(monkeypatch):
    monkeypatch.setattr(cluster, "MOST_SAMPLES", 4)
    varied = [shot(y, quality=0.2) for y in faces(0, 3, YEARS)]
    poor, good = shot(faces(0)[0], quality=0.5), shot(faces(0)[0], quality=0.9)
    kept = Cluster.joining([Cluster([poor, *varied]), Cluster([good])])
    assert kept.shots == [*varied, good]


@pytest.mark.parametrize(
    ("size", "subject", "other", "is_evident"),
    [
        ((900, 300), Box(400, 100, 100, 100), Box(100, 100, 100, 100), False),
        ((900, 300), Box(370, 70, 160, 160), Box(100, 100, 100, 100), True),
        ((250, 250), Box(75, 75, 100, 100), Box(-20, 60, 100, 100), True),
        ((200, 200), Box(20, 20, 160, 160), Box(150, 20, 40, 40), True),
    ],
    ids=["the middle of a row", "in front", "beside one at the edge", "a tight crop"],
)
def test_a_photos_subject(size, subject, other, is_evident):
    picture = np.zeros((*size[::-1], 3), np.uint8)
    ratio = prominence(picture, Detection(subject)) / prominence(picture, Detection(other))
    assert (ratio >= DOMINANT) == is_evident
