"""The one fitted number of the check for screens, its threshold, with each camera left out."""

import csv

import numpy as np

from benchmarks.data import DATA
from stableface.app.sources.photos import read_photo
from stableface.models.engines.engine import load_engine
from stableface.models.engines.liveness import SCREEN_THRESHOLD, LivenessCheck

CROPS = "release_0.2.0", "box_x1.9", "box_x6", "whole_frame"
REAL_WEIGHT = 3  # 5% of real takes may fail, and 15% of screens pass


def _score(take):
    """The median, over the frames, of the largest face's mean log-odds."""
    scores = []
    for picture in map(read_photo, sorted(take.iterdir())):
        if faces := load_engine("deep").find_upright(picture).faces:
            face = max(faces, key=lambda each: each.box.area)
            check = LivenessCheck()
            margin = check.screen_margin(picture, face, check.chance(picture, face))
            scores.append(margin + SCREEN_THRESHOLD)
    return np.median(scores)


def _takes():
    """The camera, whether it is real, and the score of each. Only camera 1's pictures are here."""
    with (DATA / "screen-scores.csv").open() as file:
        rows = [
            (row["camera"], row["kind"] == "real", np.mean([float(row[crop]) for crop in CROPS]))
            for row in csv.DictReader(file)
        ]
    rows += [("1", take.parent.name == "real", _score(take)) for take in DATA.glob("screens/*/*")]
    return map(np.array, zip(*rows, strict=True))


def _fit(is_real, scores):
    """Where a weighted logistic regression gives even odds."""
    slopes, thresholds = np.meshgrid(np.linspace(0.2, 4, 39), np.linspace(-3, 3, 121))
    odds = slopes[..., None] * (scores - thresholds[..., None])
    losses = np.where(is_real, REAL_WEIGHT * np.logaddexp(0, -odds), np.logaddexp(0, odds))
    return thresholds.flat[losses.sum(axis=-1).argmin()]


def _row(is_real, passes, threshold):
    return {
        "threshold": threshold if threshold == "" else round(float(threshold), 2),
        "screens that pass": f"{passes[~is_real].sum()} of {(~is_real).sum()}",
        "real takes that pass": f"{passes[is_real].sum()} of {is_real.sum()}",
    }


def cameras_left_out(options):
    """From one score a take, so without the edges or the sum along a track."""
    cameras, is_real, scores = _takes()
    thresholds = np.zeros(len(scores))
    rows = {}
    for camera in sorted(set(cameras)):
        out = cameras == camera
        thresholds[out] = threshold = _fit(is_real[~out], scores[~out])
        rows[f"camera {camera}, left out"] = _row(is_real[out], scores[out] > threshold, threshold)
    fitted = _fit(is_real, scores)
    return rows | {
        "all, each left out": _row(is_real, scores > thresholds, ""),
        "all, fitted on all": _row(is_real, scores > fitted, fitted),
        "all, as shipped": _row(is_real, scores > SCREEN_THRESHOLD, SCREEN_THRESHOLD),
    }
