"""Simpler ways to score the same embeddings, which show what ISS adds."""

from itertools import islice

import numpy as np

from benchmarks import scenes
from benchmarks.data import cached
from benchmarks.layout import GROUPS
from benchmarks.photo_sets import iss4, our_set
from stableface.core.iss.isnn import directions, distances
from stableface.core.iss.measures import PAPER_MEASURES
from stableface.models.engines.engine import load_engine

EVERY = 8  # frames of a clip: about three a second
TURNED = 35  # degrees


def nearest_sample(probes, people):
    return -np.column_stack([distances(probes, each).min(axis=1) for each in people])


def nearest_cosine(probes, people):
    return np.column_stack([(directions(probes) @ directions(e).T).max(axis=1) for e in people])


def mean_cosine(probes, people):
    return nearest_cosine(probes, [each.mean(axis=0, keepdims=True) for each in people])


def baselines_for(spec):
    """Each is score(probes' x, [each person's x])."""
    project = spec.space.project

    def without_subnets(probes, people):
        centres = np.array([project(each).mean(axis=0) for each in people])
        return spec.cohort.likeness(project(probes), centres)

    def papers(measure):
        def score(probes, people):
            faces = [directions(project(each)) for each in people]
            return measure(list(map(spec.train, faces)), faces)(directions(project(probes)))

        return score

    return {
        "ISS4": iss4(spec),
        "ISS4 without subnets": without_subnets,
        "cosine to the mean": mean_cosine,
        "cosine to the nearest": nearest_cosine,
    } | {name: papers(measure) for name, measure in PAPER_MEASURES.items()}


def clip_inputs(name):
    """The x of a clip's usable faces, and how far each is turned."""

    def work():
        engine = load_engine("deep")
        rows = []
        for picture in islice(scenes.clip(name), 0, None, EVERY):
            if len(x := engine.main_face(picture)):
                rows.append((x[0], abs(engine.front_end.detect(picture)[0].pose.yaw)))
        return [np.array(column) for column in zip(*rows, strict=True)]

    return cached(f"clip-{name}", work)


def from_video(options):
    """One woman is enrolled from day 1's video. How far above strangers are her later frames?"""
    enrolled = clip_inputs("fadg0-day1")[0]
    later, yaws = map(
        np.concatenate, zip(*map(clip_inputs, ("fadg0-day2", "fadg0-day3")), strict=True)
    )
    others = np.vstack([x for name in GROUPS for x in our_set(name, "deep").probes])
    table = {}
    for method, score in islice(baselines_for(load_engine("deep").spec).items(), 4):
        own, strangers = (score(probes, [enrolled])[:, 0] for probes in (later, others))
        margins = (own - strangers.max()) / strangers.std()
        table[method] = {
            "frames above every stranger, %": f"{100 * (margins > 0).mean():.1f}",
            "margin, facing": f"{np.median(margins[yaws < TURNED]):.1f}",
            "margin, turned": f"{np.median(margins[yaws >= TURNED]):.1f}",
        }
    return table
