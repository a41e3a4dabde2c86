"""Accuracy on photos: the figures of docs/accuracy.md."""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from benchmarks import peer_opencv
from benchmarks.baselines import (
    baselines_for,
    from_video,
    mean_cosine,
    nearest_cosine,
    nearest_sample,
)
from benchmarks.data import DATA, run_parts
from benchmarks.fitting import SPACES
from benchmarks.layout import GROUPS, PEOPLE, STRANGER
from benchmarks.photo_sets import (
    above,
    as_shipped,
    face_recognition_set,
    folds,
    iss4,
    opencv_set,
    our_set,
    rates,
)
from benchmarks.strangers import gallery_size, spoiled_alike
from stableface.app.sources.photos import read_photo
from stableface.core.iss.naming import STRICTNESS
from stableface.models.engines.engine import load_front_end
from stableface.models.engines.spec import shipped_spec
from stableface.models.engines.table import ENGINES

ONE_PHOTO = "lfw, from one photo"
# The percent of its strangers that a set may name, where a threshold is chosen with hindsight.
LIMITS = dict.fromkeys(PEOPLE, 0.5) | dict.fromkeys(GROUPS, 2) | {"lfw": 0.2, "children": 4}


def every_set(photo_set, score):
    """The trials of each set, given photo_set(name)."""
    by_set = {name: folds(photo_set(name), score) for name in (*PEOPLE, *GROUPS)}
    return by_set | {ONE_PHOTO: folds(photo_set("lfw").from_first(1), score)}


@cache
def ours(engine="deep", space="sga"):
    return every_set(lambda name: our_set(name, engine), iss4(shipped_spec(engine, space)))


def pooled(by_set, names=PEOPLE):
    return [trial for name in names for trial in by_set[name]]


def cells(by_set, decide):
    """Named right / strangers named for each set and for all, the worst group, wrong names."""
    sets = {name: by_set[name] for name in (*PEOPLE, ONE_PHOTO)} | {"all eight": pooled(by_set)}
    figures = {name: rates(each, decide) for name, each in sets.items()}
    return {name: f"{right:.1f} / {leak:.2f}" for name, (right, _, leak) in figures.items()} | {
        "strangers of the worst group": f"{max(rates(by_set[g], decide)[2] for g in GROUPS):.1f}",
        "wrong name": f"{figures['all eight'][1]:.2f}",
    }


def limit_threshold(by_set):
    """The lowest single threshold that holds every set to its limit."""

    def needed(name):
        tops = sorted(scores.max() for scores, place in by_set[name] if place == STRANGER)
        return tops[-1 - int(LIMITS[name] / 100 * len(tops))]

    return max(map(needed, LIMITS))


def at_the_limits(by_set):
    threshold = limit_threshold(by_set)
    known = [(scores, place) for scores, place in pooled(by_set) if place != STRANGER]
    first = np.mean([np.isfinite(s.max()) and s.argmax() == place for s, place in known])
    return cells(by_set, above(threshold)) | {
        "rank 1": f"{100 * first:.1f}",
        "threshold": f"{threshold:.3f}",
    }


def by_columns(table):
    rows = dict.fromkeys(row for column in table.values() for row in column)
    return {row: {name: column.get(row, "") for name, column in table.items()} for row in rows}


def shipped(engine, strictness="balanced"):
    return as_shipped(ENGINES[engine].tuning.calibration, strictness)


def sets(options):
    return by_columns({engine: cells(ours(engine), shipped(engine)) for engine in ENGINES})


def groups(options):
    def cell(name, engine):
        leak = rates(ours(engine)[name], shipped(engine))[2]
        return f"{100 * our_set(name, engine).accepted.mean():.0f} / {leak:.1f}"

    return {name: {engine: cell(name, engine) for engine in ENGINES} for name in GROUPS}


def peers(options):
    def dlib(name):
        return face_recognition_set(name, options)

    def opencv(least_score, score):
        return every_set(lambda name: opencv_set(name, least_score), score)

    def dlib_to_mean(probes, people):
        return nearest_sample(probes, [each.mean(axis=0, keepdims=True) for each in people])

    published = above(peer_opencv.PUBLISHED_COSINE)
    return by_columns(
        {
            "Stableface": cells(ours(), shipped("deep")),
            "OpenCV, default": cells(opencv(peer_opencv.DEFAULT_SCORE, nearest_cosine), published),
            "OpenCV, best": at_the_limits(opencv(peer_opencv.BEST_SCORE, mean_cosine)),
            "face_recognition, default": cells(every_set(dlib, nearest_sample), above(-0.6)),
            "face_recognition, best": at_the_limits(every_set(dlib, dlib_to_mean)),
        }
    )


def strictness(options):
    shown = "profiles", "masks", "children", ONE_PHOTO, "all eight", "wrong name"

    def row(engine, level):
        every = cells(ours(engine), shipped(engine, level))
        return {name: every[name] for name in shown}

    table = {f"{engine}, {level}": row(engine, level) for engine in ENGINES for level in STRICTNESS}
    for engine, info in ENGINES.items():
        for level, (right, strangers) in info.rates.items():
            measured = table[f"{engine}, {level}"]["all eight"]
            if measured != f"{right:.1f} / {strangers:.2f}":
                raise SystemExit(f"The window's rates for {engine}, {level} should be {measured}.")
    return table


def baselines(options):
    return by_columns(
        {
            method: at_the_limits(every_set(lambda name: our_set(name, "deep"), score))
            for method, score in baselines_for(shipped_spec("deep")).items()
        }
    )


def spaces(options):
    return by_columns(
        {
            f"{engine}, {space.upper()}": at_the_limits(ours(engine, space))
            for engine in ENGINES
            for space in SPACES
        }
    )


def confidence(options):
    """Over every photo's argmax, named or not, with as many strangers' photos as the sets have."""
    table = {}
    for engine, info in ENGINES.items():
        usable = [trial for trial in pooled(ours(engine)) if np.isfinite(trial[0].max())]
        said = np.array([info.tuning.calibration.confidence(scores) for scores, _ in usable])
        right = np.array([scores.argmax() == place for scores, place in usable])
        named = np.array([shipped(engine)(scores) is not None for scores, _ in usable])
        bins = {
            f"{low} to {min(high, 1)}": (low <= said) & (said < high)
            for low, high in pairwise((0, 0.1, 0.5, 0.9, 0.99, 1.001))
        }
        for name, chosen in (bins | {"given a name": named}).items():
            if chosen.any():
                table[f"{engine}, {name}"] = {
                    "photos": int(chosen.sum()),
                    "mean confidence": round(said[chosen].mean(), 3),
                    "share right": round(right[chosen].mean(), 3),
                }
    return table


def pose(options):
    front_end = load_front_end("deep")
    pairs = []
    for path in sorted((DATA / "people" / "pointing04" / "probe").glob("*/*")):
        tilt, pan = map(int, re.findall(r"[+-]\d+", path.stem))
        pairs += [(pan, tilt, *face.pose) for face in front_end.detect(read_photo(path))[:1]]
    pan, tilt, yaw, pitch = np.transpose(pairs)
    return {
        name: {
            "mean error, degrees": round(np.abs(label - estimate).mean(), 1),
            "correlation": round(np.corrcoef(label, estimate)[0, 1], 2),
        }
        for name, label, estimate in (("yaw", pan, yaw), ("pitch", tilt, pitch))
    }


PARTS = (
    *(sets, groups, spoiled_alike, strictness, gallery_size, baselines, from_video),
    *(spaces, confidence, pose, peers),
)


def measure(options):
    return run_parts(PARTS, options)
