"""The photo sets as vectors, and the protocol of ../shared/score.py on those vectors."""

from dataclasses import dataclass, replace

import numpy as np

from benchmarks import peer_opencv
from benchmarks.data import cached
from benchmarks.layout import STRANGER, layout
from benchmarks.peer import ask_peer
from stableface.app.sources.photos import read_photo
from stableface.models.engines.engine import load_engine
from stableface.models.engines.front_end import central
from stableface.models.faces.quality import assess
from stableface.models.faces.samples import cut_sample


@dataclass
class PhotoSet:
    people: list  # for each person, the x (views, n) of each photo; no views if it was refused
    probes: list  # the same for each probe
    truth: list  # for each probe, its person's place, or STRANGER

    def from_first(self, photos):
        return replace(self, people=[each[:photos] for each in self.people])

    @property
    def accepted(self):
        return np.array([any(map(len, each)) for each in self.people])

    def scored(self, score):
        """By score(probes (count, n), [each person's x]). -inf for whatever was refused."""
        found = np.array([len(each) > 0 for each in self.probes])
        people = [
            np.vstack([x for x in each if len(x)]) for each in self.people if any(map(len, each))
        ]
        scores = np.full((len(self.probes), len(self.people)), -np.inf, np.float32)
        if people and found.any():
            probes = np.float32([each[0] for each in self.probes if len(each)])
            scores[np.ix_(found, self.accepted)] = score(probes, people)
        return scores


def taught(engine, picture):
    """The x that enrolling from the photo's central face would learn."""
    upright = engine.find_upright(picture)
    face = central(upright.picture, upright.faces)
    if face is None or assess(upright.picture, face).flaw:
        return []
    others = [each for each in upright.faces if each is not face]
    return engine.inputs(cut_sample(upright.picture, face, others, None, 1))


def our_set(name, engine_name):
    def work():
        engine = load_engine(engine_name)
        (people, probes, truth) = layout(name)
        people = [[taught(engine, read_photo(path)) for path in each] for each in people]
        return people, [engine.main_face(read_photo(path)) for path in probes], truth

    return PhotoSet(*cached(f"{name}-{engine_name}", work))


def _peer_set(name, peer, embed, pick):
    people, probes, truth = layout(name)
    paths = [path for each in (*people, probes) for path in each]
    found = map(pick, cached(f"{name}-{peer}", lambda: embed(paths)))
    xs = {path: np.float32([] if x is None else [x]) for path, x in zip(paths, found, strict=True)}
    return PhotoSet(
        [[xs[path] for path in each] for each in people], [xs[p] for p in probes], truth
    )


def face_recognition_set(name, options):
    def embed(paths):
        return ask_peer(options, "embed", *paths)

    return _peer_set(name, "face_recognition", embed, lambda x: x)


def opencv_set(name, least_score):
    return _peer_set(name, "opencv", peer_opencv.embed, lambda found: found.get(least_score))


def folds(photo_set, score):
    """Three galleries, each without a third of the people.

    For each trial, the probe's scores (people,) and its person's place among them, or STRANGER.
    """
    truth = np.array(photo_set.truth)
    trials = []
    scores = photo_set.scored(score)
    outsider_number = np.cumsum(truth == STRANGER) - 1
    for fold in range(3):
        present = [place for place in range(len(photo_set.people)) if place % 3 != fold]
        for row, place, number in zip(scores[:, present], truth, outsider_number, strict=True):
            if (number if place == STRANGER else place) % 3 == fold:
                trials.append((row, STRANGER))
            elif place != STRANGER and place % 3 == (fold + 1) % 3:
                trials.append((row, present.index(place)))
    return trials


def iss4(spec):
    def score(probes, people):
        subnets = (spec.train(spec.space.project(each)) for each in people)
        isnn = spec.isnn(np.array([spec.template(each) for each in subnets]))
        return isnn.stability(spec.space.project(probes))

    return score


def as_shipped(calibration, strictness="balanced"):
    def decide(row):
        threshold = calibration.threshold_for(np.isfinite(row).sum(), strictness)
        return calibration.choose(row[None], np.float32([threshold]))[0]

    return decide


def above(threshold):
    return lambda row: row.argmax() if row.max() > threshold else None


def rates(trials, decide):
    """Percent named right, named wrong, and of strangers named."""
    verdicts = [(decide(row), place) for row, place in trials]
    known = [(given, place) for given, place in verdicts if place != STRANGER]
    return (
        100 * sum(given == place for given, place in known) / (len(known) or 1),
        100 * sum(given not in (None, place) for given, place in known) / (len(known) or 1),
        100 * np.mean([given is not None for given, place in verdicts if place == STRANGER]),
    )
