"""Accuracy on photos: the figures of docs/accuracy.md."""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from app.cli.evaluation import STRANGER
from app.sources.media import read_photo
from benchmarks.data import DATA, SETS, background, cached, run_parts
from benchmarks.photo_sets import above, as_shipped, folds, our_set, peer_set, rates
from core.iss.isnn import Isnn, distances
from core.iss.measures import PAPER_MEASURES
from core.iss.naming import STRICTNESS
from models.engines.engine import Engine, load_vision
from models.engines.recipes import SPACES, TUNINGS, fit_recipe, shipped_recipe
from models.faces.samples import cut_sample

CROWD = 1000


def subnets_of(recipe, people):
    faces = [recipe.space.project(np.vstack(samples)) for samples in people]
    return [recipe.train(each) for each in faces], faces


def iss4(recipe, subnets):
    clearances = [recipe.strangers.clearance(each) for each in subnets]
    return Isnn(subnets, clearances, recipe.strangers).stability


@cache
def trials(name, engine="deep", method="ISS4", space="sga", photos=None):
    photo_set, recipe = our_set(name, engine), shipped_recipe(engine, space)
    people = [samples[:photos] for samples in photo_set.people]
    if method in BASELINES:
        scores = BASELINES[method](photo_set.probes, people)
    else:
        subnets, faces = subnets_of(recipe, people)
        score = (
            iss4(recipe, subnets) if method == "ISS4" else PAPER_MEASURES[method](subnets, faces)
        )
        scores = score(recipe.space.project(photo_set.probes))
    return list(folds(photo_set, scores))


def nearest_sample(probes, people):
    return -np.column_stack([distances(probes, np.vstack(each)).min(axis=1) for each in people])


def nearest_mean(probes, people):
    return -distances(probes, np.array([np.vstack(each).mean(axis=0) for each in people]))


BASELINES = {"nearest sample": nearest_sample, "distance to the mean": nearest_mean}


def row(by_set, decide):
    """Named right / strangers named for each set and for all, then wrong names."""
    by_set = by_set | {"all": [trial for each in by_set.values() for trial in each]}
    figures = {name: rates(each, decide) for name, each in by_set.items()}
    cells = {name: f"{right:.1f} / {leak:.2f}" for name, (right, _, leak) in figures.items()}
    return cells | {"wrong name": f"{figures['all'][1]:.2f}"}


def at_the_limits(by_set):
    """With the one lowest threshold that names 0.5% of all strangers at most, and 2% of a set's."""
    tops = [
        [scores.max() for scores, place in each if place == STRANGER] for each in by_set.values()
    ]
    limits = [(np.concatenate(tops), 0.005), *((each, 0.02) for each in tops)]
    threshold = max(np.sort(each)[::-1][int(share * len(each))] for each, share in limits)
    known = [trial for each in by_set.values() for trial in each if trial[1] != STRANGER]
    first = np.mean([np.isfinite(s.max()) and s.argmax() == place for s, place in known])
    return row(by_set, above(threshold)) | {"rank 1": f"{100 * first:.1f}"}


def every_set(**choices):
    return {name: trials(name, **choices) for name in SETS}


def strictness(options):
    return {
        f"{engine}, {level}": row(every_set(engine=engine), as_shipped(tuning.calibration, level))
        for engine, tuning in TUNINGS.items()
        for level in STRICTNESS
    }


def few_photos(options):
    return {
        f"{engine}, from {count}": row(
            every_set(engine=engine, photos=count), as_shipped(tuning.calibration)
        )
        for engine, tuning in TUNINGS.items()
        for count in (1, 2, 3)
    }


def baselines(options):
    methods = ["ISS4", *PAPER_MEASURES, *BASELINES]
    return {method: at_the_limits(every_set(method=method)) for method in methods}


def spaces(options):
    return {
        f"{engine}, {space.upper()}": at_the_limits(every_set(engine=engine, space=space))
        for engine in TUNINGS
        for space in SPACES
    }


def peer(options):
    sets = {name: peer_set(name, options) for name in SETS}
    by_set = {
        name: list(folds(each, nearest_sample(each.probes, each.people)))
        for name, each in sets.items()
    }
    return {f"tolerance {limit}": row(by_set, above(-limit)) for limit in (0.6, 0.45)}


def gallery_size(options):
    """Galleries are drawn from lfw's people and 1,000 of the background's.

    The face space and strangers are fitted again on the rest of the background, without those.
    """
    paths, faces, xs = background("deep")
    order = np.random.default_rng(0).permutation(len(xs))
    recipe = fit_recipe("deep", xs[order[CROWD:]])
    engine, lfw = Engine(load_vision("deep"), recipe), our_set("lfw", "deep")
    crowd = cached(
        "crowd",
        "deep",
        lambda: [
            [engine.inputs(cut_sample(read_photo(paths[index]), faces[index], [], None, 1))]
            for index in order[:CROWD]
        ],
    )
    scores = iss4(recipe, subnets_of(recipe, lfw.people + crowd)[0])(
        recipe.space.project(lfw.probes)
    )
    scores[~lfw.found] = -np.inf
    random, decide, table = np.random.default_rng(0), as_shipped(recipe.calibration), {}
    for size in (1, 10, 100, 1000):
        drawn = []
        for _ in range(48):
            known = random.permutation(len(lfw.people))[: min(size, len(lfw.people) // 2)]
            present = [*known, *(len(lfw.people) + random.permutation(CROWD)[: size - len(known)])]
            places = [present.index(each) if each in known else STRANGER for each in lfw.truth]
            drawn += zip(scores[:, present], places, strict=True)
        headings = "named right", "wrong name", "strangers named"
        table[f"{size:,}"] = dict(zip(headings, np.round(rates(drawn, decide), 2), strict=True))
    return table


def confidence(options):
    """Over every photo's argmax, named or not, with as many strangers' photos as the sets have."""
    table = {}
    for engine, tuning in TUNINGS.items():
        usable = [t for each in every_set(engine=engine).values() for t in each if t[0].max() > -9]
        said = np.array([tuning.calibration.confidence(scores) for scores, _ in usable])
        right = np.array([scores.argmax() == place for scores, place in usable])
        named = np.array(
            [as_shipped(tuning.calibration)(scores) is not None for scores, _ in usable]
        )
        edges = 0, 0.1, 0.5, 0.9, 0.99, 1.001
        bins = {
            f"{low} to {min(high, 1)}": (low <= said) & (said < high)
            for low, high in pairwise(edges)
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
    vision, pairs = load_vision("deep"), []
    for path in sorted((DATA / "people" / "pointing04" / "probe").glob("*/*")):
        tilt, pan = map(int, re.findall(r"[+-]\d+", path.stem))
        pairs += [(pan, tilt, *face.pose) for face in vision.find(read_photo(path))[:1]]
    pan, tilt, yaw, pitch = np.transpose(pairs)
    return {
        name: {
            "mean error, degrees": round(np.abs(label - estimate).mean(), 1),
            "correlation": round(np.corrcoef(label, estimate)[0, 1], 2),
        }
        for name, label, estimate in (("yaw", pan, yaw), ("pitch", tilt, pitch))
    }


PARTS = strictness, few_photos, baselines, spaces, gallery_size, confidence, pose, peer


def measure(options):
    return run_parts(PARTS, options)
