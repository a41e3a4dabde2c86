"""What is told of a face, in a photo or a frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.faces import Box
from core.tracks.reasons import Reason
from models.faces.quality import Flaw

CLOSEST_SHOWN = 3


class Match(NamedTuple):
    person: str
    name: str
    stability: float


@dataclass(frozen=True)
class SeenFace:
    track: int
    box: Box
    reason: Flaw | Reason | None = None  # why it has no name
    person: str | None = None  # an id in the gallery
    name: str | None = None
    confidence: float | None = None
    closest: tuple[Match, ...] = ()  # with the threshold, these explain the verdict
    threshold: float = math.inf
    live: bool | None = None  # whether it is there in the flesh, once that has been judged
    unchecked: bool = False  # that was asked, but can't be judged from this source
    stranger: int | None = None  # the same number for as long as one stranger is about
    exposed: bool = False  # it has been a photo or screen for long enough to raise an alarm

    @property
    def percent(self) -> str:
        """The confidence, which is never shown as certainty."""
        return f"{min(self.confidence or 0, 0.99):.0%}"


def closest(stabilities: Floats, ids: Sequence[str], names: Sequence[str]) -> tuple[Match, ...]:
    if not len(stabilities):
        return ()
    top = np.argpartition(-stabilities, min(CLOSEST_SHOWN, len(stabilities)) - 1)[:CLOSEST_SHOWN]
    matches = (Match(ids[index], names[index], float(stabilities[index])) for index in top)
    return tuple(sorted(matches, key=lambda match: -match.stability))
