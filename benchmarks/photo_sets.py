"""The four photo sets as vectors, and the protocol of ../shared/score.py on those vectors."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from app.cli.evaluation import STRANGER, main_face
from app.sources.kinds import expand_source
from app.sources.media import read_photo
from app.workspace.gathering import gather
from benchmarks.data import DATA, cached
from benchmarks.peer import ask_peer
from core.iss.naming import choose
from core.progress import unwatched
from enrollment.enrolment import Enrolment
from models.engines.engine import load_engine
from models.gallery.gallery import Gallery


@dataclass
class PhotoSet:
    people: list  # for each person, the x (views, n) of each sample
    probes: np.ndarray  # (photos, n)
    found: np.ndarray  # (photos,): False where the row is a filler
    truth: np.ndarray  # (photos,)


def _layout(name):
    folder = DATA / "people" / name
    people = sorted((folder / "enroll").iterdir())
    probes = [
        (path, place)
        for place, person in enumerate(people)
        for path in sorted((folder / "probe" / person.name).iterdir())
    ]
    probes += [(path, STRANGER) for path in sorted(folder.glob("strangers/*"))]
    return people, *zip(*probes, strict=True)


def _photo_set(people, probes, truth):
    filler = people[0][0][0]
    found = np.array([len(each) > 0 for each in probes])
    rows = np.array([each[0] if len(each) else filler for each in probes], np.float32)
    return PhotoSet(people, rows, found, np.array(truth))


def our_set(name, engine_name):
    def work():
        engine, (folders, probes, truth) = load_engine(engine_name), _layout(name)
        people = []
        with TemporaryDirectory() as scratch, Gallery(Path(scratch)) as gallery:
            for folder in folders:
                enrolment = Enrolment(gallery, engine, folder.name)
                gather(enrolment, expand_source(str(folder)), unwatched, lambda message: None)
                people.append([engine.inputs(sample) for sample in enrolment.takes[0].samples])
        return _photo_set(people, [main_face(read_photo(each), engine) for each in probes], truth)

    return cached(name, engine_name, work)


def peer_set(name, options):
    def describe(paths):
        return [np.array([x] if x else []) for x in ask_peer(options, "describe", *paths)]

    def work():
        folders, probes, truth = _layout(name)
        people = [[x for x in describe(sorted(each.iterdir())) if len(x)] for each in folders]
        return _photo_set(people, describe(probes), truth)

    return cached(name, "peer", work)


def folds(photo_set, scores):
    """Three galleries, each without a third of the people.

    Yields for each probe its scores (people,) and its person's place among them, or STRANGER.
    """
    truth = photo_set.truth
    scores = np.where(photo_set.found[:, None], scores, -np.inf).astype(np.float32)
    outsider_number = np.cumsum(truth == STRANGER) - 1
    for fold in range(3):
        present = [place for place in range(len(photo_set.people)) if place % 3 != fold]
        for row, place, number in zip(scores[:, present], truth, outsider_number, strict=True):
            if (number if place == STRANGER else place) % 3 == fold:
                yield row, STRANGER
            elif place != STRANGER and place % 3 == (fold + 1) % 3:
                yield row, present.index(place)


def as_shipped(calibration, strictness="balanced"):
    def decide(row):
        return choose(row[None], np.float32([calibration.threshold_for(len(row), strictness)]))[0]

    return decide


def above(threshold):
    return lambda row: row.argmax() if row.max() > threshold else None


def rates(trials, decide):
    """Percent named right, named wrong, and of strangers named."""
    verdicts = [(decide(row), place) for row, place in trials]
    known = [(given, place) for given, place in verdicts if place != STRANGER]
    return (
        100 * np.mean([given == place for given, place in known]),
        100 * np.mean([given not in (None, place) for given, place in known]),
        100 * np.mean([given is not None for given, place in verdicts if place == STRANGER]),
    )
