"""What following spares, counted in calls, and what it must not miss for it."""

from collections import Counter

import numpy as np
import pytest

from benchmarks import scenes
from benchmarks.scenes import RATE, at, bust, stage
from benchmarks.video import names, watch
from stableface.models.faces.frames import Frame
from stableface.models.tracking.face_tracker import FaceTracker


@pytest.fixture
def calls(deep, monkeypatch):
    counts = Counter()
    front_end = type(deep.front_end)

    def count(name, real):
        def counted(*given, **options):
            counts[name] += 1
            return real(*given, **options)

        monkeypatch.setattr(front_end, name, counted)

    for name in ("embed", "redetect", "detect"):
        count(name, getattr(front_end, name))
    return counts


def test_a_face_tracked_by_its_template_stays_where_the_detector_would_put_it(deep, calls):
    walker = bust("speakers/01", 300, seconds=1), lambda time: (40 + 150 * time, 60 + 20 * time)
    frames = [Frame(each, n, n / RATE) for n, each in enumerate(stage(640, 480, RATE, walker))]
    tracker = FaceTracker(deep.front_end)
    faces = [tracker.update(frame, lambda _: True)[0].face for frame in frames]
    assert calls["redetect"] <= len(frames) / 3
    for frame, face in zip(frames, faces, strict=True):
        assert face.box.iou(deep.front_end.redetect(frame.picture, face).box) > 0.85


def test_a_settled_face_is_seldom_embedded(enrolled, calls):
    frames = watch(enrolled, scenes.looped(scenes.clip("speakers/01", seconds=1), 6 * RATE))
    assert names(frames) == [{"01"}] * len(frames) and calls["embed"] <= 10


def test_an_empty_still_scene_is_hardly_looked_at_yet_a_face_in_the_dark_is_found_at_once(
    deep, calls
):
    actor = bust("fadg0-day2", 200, seconds=0.1), at(60, 20, since=30)
    tracker = FaceTracker(deep.front_end)
    found = []
    for index, picture in enumerate(stage(320, 240, round(30.5 * RATE), actor)):
        found = tracker.update(Frame(np.uint8(picture // 12), index, index / RATE), lambda _: True)
    assert len(found) == 1 and calls["detect"] <= 8
