"""One person under one name: what is kept of honest sets, and of sets that mix two people."""

from collections import Counter
from contextlib import suppress
from functools import cache

import cv2
import numpy as np

from benchmarks import scenes
from benchmarks.data import DATA, run_parts
from stableface.app.sources.kinds import Photo
from stableface.app.sources.photos import read_photo
from stableface.app.verifying import main_face
from stableface.enrollment.clustering import Clustering, NoUsableFace, SeveralPeople, joined
from stableface.enrollment.one_person import likeness
from stableface.enrollment.photos import PhotoPicker, shots_in
from stableface.enrollment.recorder import Recorder
from stableface.models.engines.engine import load_engine
from stableface.models.engines.table import ENGINES

SETS = "vidtimit", "georgia-tech", "lfw", "profiles", "masks", "children"
PEOPLE, PHOTOS = 27, 5  # at most, of a set and of a person
PARTNERS = 3  # each person is paired with so many before them


@cache
def _photos(engine, people):
    """For each person, the clusters in each of their usable photos."""
    everyone = []
    for folder in sorted((people / "enroll").iterdir())[:PEOPLE]:
        everyone.append({})
        for path in sorted(folder.iterdir())[:PHOTOS]:
            picker = PhotoPicker(load_engine(engine))
            with suppress(NoUsableFace):
                picker.add(shots_in(load_engine(engine), read_photo(path), str(path)), str(path))
                everyone[-1][str(path)] = picker.finish().clusters
    return [each for each in everyone if each]


def _kept(engine, photos):
    spec = load_engine(engine).spec
    clusters = joined([each for found in photos.values() for each in found], spec)
    with suppress(SeveralPeople):
        return {photo for photo, _ in Clustering("", spec, clusters, [*photos]).subject().moments}
    return set()


def _percent(flags):
    return round(100 * float(np.mean(flags)), 1)


def _both_kept(engine, everyone, first, second, partners=PARTNERS):
    """Over pairs of people, given so many photos of each."""
    flags = []
    for place, one in enumerate(everyone):
        for other in everyone[max(0, place - partners) : place]:
            kept = _kept(engine, dict([*one.items()][:first] + [*other.items()][:second]))
            flags.append(bool(kept & one.keys() and kept & other.keys()))
    return _percent(flags)


def photos(options):
    table = {}
    for engine in ENGINES:
        for name in SETS:
            everyone = _photos(engine, DATA / "people" / name)
            kept = [_kept(engine, each) for each in everyone]
            table[f"{engine}, {name}"] = {
                "people": len(everyone),
                "accepted %": _percent([bool(each) for each in kept]),
                "photos kept %": round(100 * sum(map(len, kept)) / sum(map(len, everyone)), 1),
            } | {
                f"both kept of {a} + {b} %": _both_kept(engine, everyone, a, b)
                for a, b in ((PHOTOS, PHOTOS), (PHOTOS, 1), (1, 1))
            }
    return table


def groups(options):
    """Strangers of one sex and origin, or children, who have one photo each: every pair."""
    table = {}
    for folder in sorted((DATA / "groups").iterdir()):
        table[folder.name] = {
            f"{engine}, both kept of 1 + 1 %": _both_kept(
                engine, _photos(engine, folder), 1, 1, PEOPLE
            )
            for engine in ENGINES
        }
    return table


def _dissolve(first, second, fade):
    """Six seconds of one speaker, the fade, and three of another."""
    count = (9 + fade) * scenes.RATE
    films = (scenes.looped(scenes.clip(f"speakers/{each:02}"), count) for each in (first, second))
    shares = np.interp(np.arange(count) / scenes.RATE, [6, 6 + fade], [0, 1])
    return (cv2.addWeighted(a, 1 - w, b, w, 0) for a, b, w in zip(*films, shares, strict=True))


def _outcome(engine, first, second, fade):
    recorder = Recorder(load_engine(engine), "")
    for index, picture in enumerate(_dissolve(first, second, fade)):
        recorder.see(picture, index / scenes.RATE)
    try:
        times = [sample.time for sample in recorder.finish().take().samples]
    except SeveralPeople:
        return "refused"
    both = min(times) < 6 + fade / 3 and max(times) > 6 + 2 * fade / 3
    return "both kept" if both else "one kept"


def dissolves(options):
    table = {}
    for engine in ENGINES:
        for fade in (1, 5):
            tally = Counter(_outcome(engine, n, n + 1, fade) for n in range(1, 11, 2))
            outcomes = "one kept", "refused", "both kept"
            table[f"{engine}, a fade of {fade} s"] = {each: tally[each] for each in outcomes}
    return table


def _main_faces(paths):
    """Of the photos that `verify` doesn't refuse."""
    faces = {}
    for path in paths:
        with suppress(NoUsableFace, SeveralPeople):
            faces[path] = main_face(load_engine("deep"), Photo(str(path)), print)
    return faces


def _verified(first, second):
    """For each pair of photos, whether `verify` says that they show one person."""
    spec = load_engine("deep").spec
    return likeness([*first.values()], [*second.values()], spec) > spec.calibration.threshold


def verify(options):
    """Each of a person's enrolment photos against each of everyone's probes, and groups' pairs."""
    table = {}
    for people in sorted((DATA / "people").iterdir()):
        enrolled, probes = (
            [path for each in sorted(part.iterdir()) for path in sorted(each.iterdir())[:PHOTOS]]
            for part in (people / "enroll", people / "probe")
        )
        first, second = _main_faces(enrolled), _main_faces(probes)
        said = _verified(first, second)
        truth = np.equal.outer(*([path.parent.name for path in side] for side in (first, second)))
        table[people.name] = {
            "refused %": round(100 - 100 * len(first | second) / len(enrolled + probes), 1),
            "one person's pairs": int(truth.sum()),
            "called the same %": _percent(said[truth]),
            "two people's pairs": int((~truth).sum()),
            "wrongly called the same %": round(100 * float(said[~truth].mean()), 3),
        }
    for group in sorted((DATA / "groups").iterdir()):
        paths = sorted(group.rglob("*.jpg"))
        faces = _main_faces(paths)
        said = _verified(faces, faces)[np.triu_indices(len(faces), 1)]
        table[f"group {group.name}"] = {
            "refused %": round(100 - 100 * len(faces) / len(paths), 1),
            "two people's pairs": len(said),
            "wrongly called the same %": round(100 * float(said.mean()), 3),
        }
    return table


def measure(options):
    return run_parts([photos, groups, dissolves, verify], options)
