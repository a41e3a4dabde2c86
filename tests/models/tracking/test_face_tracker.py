"""What following spares, counted in calls, and what it must not miss for it."""

import gc
import weakref
from collections import Counter

import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.scenes import RATE, at, bust, stage
from benchmarks.video import names, watch
from stableface.enrollment.recorder import Recorder


@pytest.fixture
def calls(deep, monkeypatch):
    counts = Counter()
    front_end = type(deep.front_end)

    def count(name, real):
        def counted(*given, **options):
            counts[name] += 1
            counts[f"{name}, pixels"] += given[1].size // 3
            return real(*given, **options)

        monkeypatch.setattr(front_end, name, counted)

    for name in ("embed", "redetect", "propose"):
        count(name, getattr(front_end, name))
    return counts


def test_a_face_tracked_by_its_template_stays_where_the_detector_would_put_it(
    deep, enrolled, calls
):
    walker = bust("speakers/01", 300, seconds=1), lambda time: (40 + 150 * time, 60 + 20 * time)
    pictures = list(stage(640, 480, RATE, walker))
    frames = watch(enrolled, pictures)
    assert calls["redetect"] <= len(frames) / 2
    for picture, (face,) in zip(pictures, frames, strict=True):
        assert face.box.iou(deep.front_end.detect(picture)[0].box) > 0.8


def test_a_still_faces_box_stays_still_after_a_step(enrolled):
    still = bust("speakers/01", 300, seconds=0.04), lambda time: (100 + 40 * (time > 0.3), 60)
    boxes = [face.box for (face,) in watch(enrolled, stage(640, 480, 2 * RATE, still))]
    assert np.ptp([box.centre for box in boxes[RATE:]], axis=0).max() < 3


def test_a_settled_face_is_seldom_embedded(enrolled, calls):
    frames = watch(enrolled, scenes.looped(scenes.clip("speakers/01", seconds=1), 6 * RATE))
    assert names(frames) == [{"01"}] * len(frames) and calls["embed"] <= 10


def test_an_empty_still_scene_is_hardly_looked_at_yet_a_face_in_the_dark_is_found_at_once(
    enrolled, calls
):
    actor = bust("fadg0-day2", 200, seconds=0.1), at(60, 20, since=60)
    frames = watch(enrolled, (each // 12 for each in stage(320, 240, round(60.3 * RATE), actor)))
    assert len(frames[-1]) == 1 and calls["propose"] <= 12


def test_a_small_change_is_searched_by_itself_and_every_way_up_costs_a_moving_scene_little(
    enrolled, calls
):
    thing = [np.full((30, 30, 3), 255, np.uint8)], lambda time: (20 + 20 * np.sin(9 * time), 20)
    seconds = 60
    assert not any(watch(enrolled, stage(640, 480, seconds * RATE, thing)))
    assert calls["propose, pixels"] / seconds < 320 * 240 / 0.3


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (3, 200), (200, 3), (64, 48)])
def test_frames_of_any_size_are_searched_and_may_change_their_size(enrolled, size):
    random = np.random.default_rng(0)
    pictures = [next(scenes.clip("speakers/01"))] * 3
    for _ in range(2 * RATE):
        pictures.append(np.zeros((*size, 3), np.uint8))
        pictures[-1][random.integers(size[0]), random.integers(size[1])] = 255
    frames = watch(enrolled, pictures + pictures[:1] * RATE)
    assert not frames[2 * RATE] and names(frames)[-1] == {"01"}


def test_a_finished_videos_frames_are_freed_at_once(enrolled):
    """The garbage collector comes too seldom for a folder of videos."""
    picture = next(scenes.clip("speakers/01")).copy()
    held = weakref.ref(picture)
    gc.disable()
    try:
        watch(enrolled, [picture])
        Recorder(enrolled.engine, "a video").see(picture, 0)
        del picture
        assert held() is None
    finally:
        gc.enable()
