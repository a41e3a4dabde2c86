from hypothesis import given
from hypothesis import strategies as st

from stableface.core.detection import Box, Detection
from stableface.core.tracks.association import IouTracker
from stableface.core.tracks.track import Track

boxes = st.builds(
    Box, st.floats(-50, 300), st.floats(-50, 300), st.floats(0, 200), st.floats(0, 200)
)


def ids(tracker, time, *lefts):
    faces = [Detection(Box(left, 0, 100, 100)) for left in lefts]
    return [track.id for track in tracker.update(faces, time)]


def test_faces_keep_their_tracks_in_any_order():
    tracker = IouTracker(Track)
    assert ids(tracker, 0, 0, 120) == [1, 2]
    assert ids(tracker, 0.1, 100, 500, 20) == [2, 3, 1]


def test_a_track_survives_a_short_gap_only():
    tracker = IouTracker(Track)
    assert [ids(tracker, time, 0) for time in (0, 0.8, 3)] == [[1], [1], [2]]


@given(st.lists(st.tuples(st.floats(0, 1.5), st.lists(boxes, max_size=5)), max_size=15))
def test_random_boxes(frames):
    tracker = IouTracker(Track)
    time = 0
    last = {}
    for step, found in frames:
        time += step
        tracks = tracker.update([Detection(box) for box in found], time)
        assert [track.face.box for track in tracks] == found
        assert len({track.id for track in tracks}) == len(found)
        for track in tracks:
            if track.id in last:
                seen_at, box = last[track.id]
                assert time - seen_at <= 1 and box.iou(track.face.box) > 0
            last[track.id] = time, track.face.box
