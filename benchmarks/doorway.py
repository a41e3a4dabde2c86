"""A real crowd: 24 people who walk through a door, with reflections in its glass.

doorway.csv has the middle and size of each face in about every tenth frame. It is model-labelled:
detections were linked by overlap, and the pieces joined by a model that looked at their pictures.
"""

import csv
import math
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.data import VIDEO
from benchmarks.video import ENROLLED_CLIPS, enrol, snapshot_of
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.sources.videos import VideoFile
from stableface.app.sources.writing import write_clip
from stableface.app.workspace.workspace import Workspace
from stableface.core.detection import Box
from stableface.core.errors import StablefaceError
from stableface.core.tracks.reasons import Reason

RATE = 30
LARGE_ENOUGH = 32  # pixels: a person's first second is counted from this size


@cache
def _labels():
    """For each person, the x, y and size in every frame that they are in."""
    rows = defaultdict(list)
    with Path(__file__).with_suffix(".csv").open() as file:
        for person, *numbers in list(csv.reader(file))[1:]:
            rows[person].append([*map(int, numbers)])
    labels = {}
    for person, known in rows.items():
        frames, *columns = np.transpose(known)
        labels[person] = {
            frame: [np.interp(frame, frames, column) for column in columns]
            for frame in range(frames[0], frames[-1] + 1)
            if np.abs(frames - frame).min() <= 5
        }
    return labels


def _frames(step=1):
    return (each for each in VideoFile(VIDEO / "doorway.mp4").frames() if each.index % step == 0)


def _who(face, index):
    """The label whose middle is nearest, in widths of the smaller of the two."""
    distances = {
        person: math.dist(face.box.centre, places[index][:2]) / min(places[index][2], face.box.size)
        for person, places in _labels().items()
        if index in places
    }
    nearest = min(distances, key=distances.get, default=None)
    return nearest if nearest and distances[nearest] < 0.6 else None


def _first_second(person):
    start = min(frame for frame, (*_, size) in _labels()[person].items() if size >= LARGE_ENOUGH)
    return range(start, start + RATE)


def _alone(frame, person):
    """With everybody else's face blanked."""
    picture = frame.picture.copy()
    for other, places in _labels().items():
        if other != person and frame.index in places:
            *middle, size = places[frame.index]
            picture[Box.around(middle, size, size).slices()] = 128
    return picture


def enrol_first_seconds(workspace, people):
    """Each from a window that follows their face. It may show no usable view."""
    films = defaultdict(list)
    for frame in _frames():
        for person in people:
            if frame.index in _first_second(person) and frame.index in _labels()[person]:
                *middle, size = _labels()[person][frame.index]
                cut = cv2.getRectSubPix(_alone(frame, person), (160, 160), middle)
                beyond = np.abs(np.arange(160) - 80) > 0.9 * size
                cut[beyond] = cut[:, beyond] = 128
                films[person].append(cut)
    with TemporaryDirectory() as scratch:
        for person, film in films.items():
            with suppress(StablefaceError):
                enrol(workspace, {person: write_clip(Path(scratch, "first.mp4"), film, RATE)})
    return workspace.snapshot


def _gallery_of(people):
    with TemporaryDirectory() as scratch, Workspace(Path(scratch)) as workspace:
        workspace.start()
        return enrol_first_seconds(workspace, people)


def passage(snapshot, step=1):
    """What becomes of everyone, with the check for photos on, in every `step`th frame."""
    recogniser = Recogniser(snapshot, liveness=True)
    owners = defaultdict(Counter)  # of each track
    seen = []
    passers = []
    for frame in _frames(step):
        for face in recogniser.frame(frame):
            person = _who(face, frame.index)
            owners[face.track][person] += 1
            seen.append((face, person, frame.index))
        passers += recogniser.passers_by()
    passers += recogniser.passers_by(is_over=True)
    told = [(face, person) for face, person, _ in seen]
    told += [(face, owners[face.track].most_common(1)[0][0]) for face in passers]
    enrolled = set(snapshot.names) & set(_labels())
    rest = [
        face.name == person
        for face, person, index in seen
        if person in enrolled and index >= _first_second(person).stop
    ]
    first_told = {face.stranger: person for face, person in reversed(told) if face.stranger}
    strangers = Counter(first_told.values())
    others = set(_labels()) - enrolled
    return {
        "tracks": len(owners),
        "enrolled": len(enrolled),
        "of them named": len({person for face, person in told if person and face.name == person}),
        "the rest of their frames named, %": round(100 * np.mean(rest), 1) if rest else "",
        "wrong names": sum(
            bool(face.name and person not in (None, face.name)) for face, person in told
        ),
        "enrolled, as a stranger": sum(strangers[person] for person in enrolled),
        "others with one stranger event": sum(strangers[person] == 1 for person in others),
        "with none": sum(not strangers[person] for person in others),
        "with several": sum(strangers[person] > 1 for person in others),
        "events of reflections": strangers[None],
        "frames as a photo": sum(face.reason is Reason.SPOOF for face, _ in told),
    }


def doorway(options):
    people = list(_labels())
    galleries = {
        "six other people": snapshot_of(ENROLLED_CLIPS),
        "every second person": _gallery_of(people[::2]),
        "the others": _gallery_of(people[1::2]),
    }
    return {
        f"{name}, {RATE // step} fps": passage(snapshot, step)
        for name, snapshot in galleries.items()
        for step in (1, 6)
    }
