"""What is told of a face, in a photo or a frame."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.detection import Box
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.models.faces.frames import Frame
from stableface.models.gallery.snapshot import Snapshot

CLOSEST_SHOWN = 3


class Match(NamedTuple):
    person: str
    name: str
    stability: float


class Ranking(NamedTuple):
    closest: tuple[Match, ...]
    confidence: float | None  # in the first of them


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

    def matched(self, snapshot: Snapshot, ranking: Ranking, person: int | None) -> Self:
        """With its closest matches, and the name of the snapshot's `person` if there is one."""
        closest, confidence = ranking
        if person is None:
            return replace(self, closest=closest)
        return replace(
            self,
            reason=None,
            person=snapshot.ids[person],
            name=snapshot.names[person],
            confidence=confidence,
            closest=closest,
        )


@dataclass(frozen=True)
class View:
    """A photo or frame, with its faces."""

    source: str
    frame: Frame
    faces: Sequence[SeenFace] = ()
    full_size: tuple[int, int] | None = None  # of a photo whose frame is a smaller copy
    passers_by: Sequence[SeenFace] = ()  # gone by now, and judged on all that they showed

    @property
    def size(self) -> tuple[int, int]:
        return self.full_size or self.frame.size


def rank(snapshot: Snapshot, stabilities: Floats) -> Ranking:
    if not len(stabilities):
        return Ranking((), None)
    top = np.argpartition(-stabilities, min(CLOSEST_SHOWN, len(stabilities)) - 1)[:CLOSEST_SHOWN]
    matches = (Match(snapshot.ids[at], snapshot.names[at], float(stabilities[at])) for at in top)
    closest = tuple(sorted(matches, key=lambda match: -match.stability))
    return Ranking(closest, snapshot.engine.spec.calibration.confidence(stabilities))
