"""The figures of `stableface evaluate`, from a table of stabilities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, floats
from stableface.core.iss.naming import Calibration, best_scores

STRANGER = -1
STRANGER_RATES = (0, 0.1, 0.5, 1, 2, 5, 10, 20, 50)  # percent
NEAR_MISSES = 3  # strangers who are listed even if no more than that got a name

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Trial:
    names: Sequence[str]
    photos: Sequence[str]
    truth: NDArray[np.int64]  # (photos,): an index into the names, or STRANGER
    stabilities: Floats  # (photos, people); -inf for a photo without a usable face
    # Someone who could not be enrolled counts as a stranger, but is too little to measure on.
    strangers_given: bool
    folds: NDArray[np.int64] | None = None  # (photos,): the fold in which each was the probe


@dataclass(frozen=True)
class Rates:
    """In percent, at one threshold."""

    named_right: float
    named_wrong: float
    strangers_named: float | None
    threshold: float


@dataclass(frozen=True)
class Confusion:
    person: str
    closest: str
    photos: int


@dataclass(frozen=True)
class CloseStranger:
    photo: str
    closest: str
    stability: float
    named: bool | None  # at the product's own threshold, if there is one


@dataclass(frozen=True)
class Report:
    people: int
    probes: int
    without_a_face: int
    strangers: int
    strangers_are_probes: bool  # each tried with its own person left out, for want of real ones
    ranks: list[float]  # percent of probes whose person is among the first 1, 2 and 3
    folds: list[float]  # rank 1 in each fold
    as_shipped: Rates | None  # at the product's own threshold, which only its own setup has
    curve: list[Rates]
    confusions: list[Confusion]
    closest_strangers: list[CloseStranger]  # all who were named, or else the nearest misses


def summarise(trial: Trial, calibration: Calibration | None) -> Report:
    """Without a calibration there is no threshold but the swept ones."""
    is_known = trial.truth != STRANGER
    known = trial.stabilities[is_known]
    truth = trial.truth[is_known]
    own = known[np.arange(len(known)), truth]
    left_out = not trial.strangers_given and len(trial.names) > 1
    are_strangers = ~is_known | left_out
    without_own = trial.stabilities.copy()
    without_own[is_known, truth] = -np.inf
    strangers = without_own[are_strangers]
    closest = known.argmax(axis=1)
    found = np.isfinite(known).any(axis=1)
    right = found & (closest == truth)
    ahead = (known > own[:, None]).sum(axis=1)

    def rates(named: Flags, strangers_named: Flags, at: float) -> Rates:
        leak = _percent(strangers_named) if len(strangers) else None
        return Rates(_percent(named & right), _percent(named & ~right), leak, round(at, 4))

    as_shipped = strangers_named = None
    if calibration:
        threshold = calibration.threshold_for(len(trial.names))
        strangers_named = _named(strangers, calibration, threshold)
        as_shipped = rates(_named(known, calibration, threshold), strangers_named, threshold)
    scores, tops = _scores(known, calibration), _scores(strangers, calibration)
    mistakes = Counter(zip(truth[found & ~right], closest[found & ~right], strict=True))
    folds = np.empty(0, np.int64) if trial.folds is None else trial.folds[is_known]
    photos = [photo for photo, flag in zip(trial.photos, are_strangers, strict=True) if flag]
    return Report(
        people=len(trial.names),
        probes=len(known),
        without_a_face=int((~found).sum()),
        strangers=len(strangers),
        strangers_are_probes=left_out,
        ranks=[_percent(found & (ahead < rank)) for rank in (1, 2, 3)],
        folds=[_percent(right[folds == fold]) for fold in np.unique(folds)],
        as_shipped=as_shipped,
        curve=[rates(scores > each, tops > each, each) for each in _sweep(tops)],
        confusions=[
            Confusion(trial.names[person], trial.names[other], count)
            for (person, other), count in mistakes.most_common()
        ],
        closest_strangers=_closest_strangers(strangers, photos, trial.names, strangers_named),
    )


def _scores(stabilities: Floats, calibration: Calibration | None) -> Floats:
    """What is held against a threshold: as the product does it, or else the plain maximum."""
    return best_scores(stabilities) if calibration else floats(stabilities.max(axis=1))


def _named(stabilities: Floats, calibration: Calibration, threshold: float) -> Flags:
    thresholds = np.full(1, threshold, np.float32)
    choices = [calibration.choose(row[None], thresholds) for row in stabilities]
    return np.array([each != [None] for each in choices], np.bool_)


def _sweep(tops: Floats) -> list[float]:
    """The lowest threshold that holds the strangers to each of the rates."""
    falling = np.sort(tops)[::-1]
    picks = [float(falling[int(len(tops) * rate / 100)]) for rate in STRANGER_RATES if len(tops)]
    return [each for each in dict.fromkeys(picks) if np.isfinite(each)]


def _closest_strangers(
    stabilities: Floats, photos: Sequence[str], names: Sequence[str], named: Flags | None
) -> list[CloseStranger]:
    tops = stabilities.max(axis=1)
    return [
        CloseStranger(
            photos[index],
            names[stabilities[index].argmax()],
            round(float(tops[index]), 4),
            None if named is None else bool(named[index]),
        )
        for place, index in enumerate(np.argsort(-tops, kind="stable"))
        if np.isfinite(tops[index])
        and (place < NEAR_MISSES or (named is not None and named[index]))
    ]


def _percent(flags: Flags) -> float:
    return round(100 * float(flags.mean()), 2)
