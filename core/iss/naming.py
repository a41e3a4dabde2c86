"""From stabilities to names: the argmax (Eq. 13), unless it is too weak or too close to call."""

import math
from dataclasses import dataclass

import numpy as np

from stableface.core.arrays import Floats, floats

RUNNERS_UP = 3
STRICTNESS = {"relaxed": -1, "balanced": 0, "strict": 1}


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """What stabilities mean under one engine. docs/accuracy.md says how each was chosen."""

    threshold: float  # a name needs more than this
    grows_from: int  # this many people on,
    per_tenfold: float = 0.06  # because each is a further chance for a stranger
    per_strictness: float = 0.05
    doubt: float  # below this, a face is clearly somebody else's
    even_odds: float  # how far from the threshold a name is as likely wrong as right
    steepness: float  # log-odds for each unit of stability
    too_close: float = 0.03  # to call: between two people for a face, or two faces for a person
    same_sitting: float  # how much more than the threshold two faces of one sitting reach
    caution: float = 0.05  # added to the threshold for a track after one good look
    hysteresis: float = (
        0.03  # taken off it for the name that a track has, so that it doesn't flicker
    )
    switch_margin: float  # between one view and its track's average, from which it is somebody else
    two_apart: float  # below this, two photos that were offered as one person are two people
    many_apart: float  # the same between the means of many faces
    many_together: float  # above this, the means of many faces are confirmed as one person's
    judges_photos: bool  # or else one person's photos can differ as much as two people's
    sitting_apart: float  # as `two_apart`, between clear views in one sitting

    @property
    def plausible(self) -> float:
        """Enough where other signs already say that it is the same person."""
        return (self.doubt + self.threshold) / 2

    @property
    def certain(self) -> float:
        """Two faces of one person in one sitting reach this, and look-alikes don't."""
        return self.threshold + self.same_sitting

    def threshold_for(self, people: int, strictness: str = "balanced") -> float:
        growth = math.log10(max(1, people / self.grows_from)) * self.per_tenfold
        return self.threshold + growth + STRICTNESS[strictness] * self.per_strictness

    def confidence(self, stabilities: Floats) -> float:
        """The chance that the argmax is right: a softmax over everyone and "a stranger"."""
        stranger = self.threshold_for(len(stabilities)) + self.even_odds
        rivals = np.append(stabilities, stranger) - stabilities.max()
        return float(1 / np.exp(self.steepness * rivals).sum())

    def choose(self, stabilities: Floats, thresholds: Floats) -> list[int | None]:
        """The person for each face, or None; nobody is chosen twice. (faces, people), (faces,)"""
        faces, people = stabilities.shape
        if not people:
            return [None] * faces
        best = stabilities.argmax(axis=1)
        top = stabilities.max(axis=1)
        near_people = (stabilities > top[:, None] - self.too_close).sum(axis=1)
        # [i, j]: face j also points at face i's person, at least nearly as firmly.
        near_faces = ((best[:, None] == best) & (top > top[:, None] - self.too_close)).sum(axis=1)
        named = (best_scores(stabilities) > thresholds) & (near_people == 1) & (near_faces == 1)
        return [int(person) if clear else None for person, clear in zip(best, named, strict=True)]


def best_scores(stabilities: Floats) -> Floats:
    """What is held against the threshold: each face's best, less the mean of its runners-up.

    A face that resembles several people is of a kind that the cohort covers too thinly,
    such as one family's. (faces, people) → (faces,)
    """
    padded = np.pad(stabilities.clip(0), [(0, 0), (RUNNERS_UP, 0)])
    leaders = np.sort(np.partition(padded, -RUNNERS_UP - 1)[:, -RUNNERS_UP - 1 :])
    return floats(stabilities.max(axis=1) - leaders[:, :-1].mean(axis=1))
