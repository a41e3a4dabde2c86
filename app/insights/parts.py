"""Judging whether a person's samples are all theirs, and theirs alone. It only sees vectors.

A person is cut into parts: each recording, and within it the faces that stand apart from the rest.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, evenly, floats
from stableface.core.iss.isnn import directions, distances
from stableface.enrollment.one_person import clearly_differ, most_typical
from stableface.models.engines.spec import EngineSpec

FACES_KEPT, FACES_JUDGED, FACES_SHOWN = 12, 3, 2  # of each part
STEPS = 5

Flags = NDArray[np.bool_]


class Kind(Enum):
    MISFILED = auto()  # some samples fit somebody else
    STRAY = auto()  # some samples fit nobody
    DUPLICATE = auto()  # the whole person fits somebody else


@dataclass(frozen=True)
class Hint:
    kind: Kind
    person: str
    other: str | None  # whom the samples fit
    samples: tuple[int, ...]
    shown: tuple[int, ...]  # the most typical of them,
    beside: tuple[int, ...]  # and of the other person, or else of the rest of this one

    @property
    def key(self) -> str:
        """Stays the same for as long as the hint is about the same thing."""
        if self.kind is Kind.DUPLICATE:
            return " ".join(sorted([self.person, self.other or ""]))
        return f"{self.person} {self.samples[0]}"


@dataclass(frozen=True, eq=False)
class Part:
    samples: tuple[int, ...]
    typical: tuple[int, ...]
    faces: Floats  # (at most FACES_KEPT, p), spread over the samples
    total: Floats  # (p,): the sum of all their faces, which points to their centre
    recordings: int = 1  # of which it is the main part

    @classmethod
    def of(cls, samples: Sequence[int], faces: Floats) -> Self:
        typical = tuple(samples[row] for row in most_typical(faces, FACES_SHOWN))
        kept = floats(faces[evenly(len(faces), FACES_KEPT)].copy())
        return cls(tuple(samples), typical, kept, faces.sum(axis=0))

    @property
    def centre(self) -> Floats:
        return floats(self.total / len(self.samples))

    @property
    def judged(self) -> Floats:
        return floats(self.faces[evenly(len(self.faces), FACES_JUDGED)])


def joined(parts: Sequence[Part]) -> Part:
    return Part(
        tuple(sorted(sample for part in parts for sample in part.samples)),
        max(parts, key=lambda part: len(part.samples)).typical,
        np.vstack([part.faces for part in parts]),
        floats(np.sum([part.total for part in parts], axis=0)),
        sum(part.recordings for part in parts),
    )


def cut(samples: Sequence[int], faces: Floats) -> list[Part]:
    """A recording in the two most unlike parts, the larger first. Or whole, if it has no two."""
    units = directions(faces)
    offsets = units - units.mean(axis=0)
    axis = oddest = offsets[np.linalg.norm(offsets, axis=1).argmax()]
    for _ in range(STEPS):  # towards the first principal axis
        axis = directions(offsets.T @ (offsets @ axis))
    # A few strays gather around the oddest face, and two crowds lie at the ends of that axis.
    starts = offsets @ oddest > oddest @ oddest / 2, offsets @ axis > 0
    splits = [_settled(units, each) for each in starts if each.any() and not each.all()]
    if not splits:
        return [Part.of(samples, faces)]
    odd = min(splits, key=lambda each: float(np.dot(*directions(_means(units, each)))))
    halves = [Part.of(np.array(samples)[half].tolist(), faces[half]) for half in (~odd, odd)]
    return sorted(halves, key=lambda part: -len(part.samples))


def _means(units: Floats, flags: Flags) -> Floats:
    return floats([units[~flags].mean(axis=0), units[flags].mean(axis=0)])


def _settled(units: Floats, flags: Flags) -> Flags:
    """Each face goes to the side whose mean is nearer."""
    for _ in range(STEPS):
        moved = np.diff(distances(units, _means(units, flags)))[:, 0] < 0
        if moved.all() or not moved.any() or (moved == flags).all():
            break
        flags = moved
    return flags


@dataclass(frozen=True)
class Judge:
    """Looks at one person, beside the few others who are nearest to any part of them."""

    person: str
    others: Mapping[str, Part]
    spec: EngineSpec
    threshold: float

    def hints(self, recordings: Sequence[Sequence[Part]]) -> Iterator[Hint]:
        placed = [each for halves in recordings for each in self._placed(halves)]
        for other in dict.fromkeys(other for _, other in placed if other):
            theirs = joined([part for part, fits in placed if fits == other])
            rest = [part for part, fits in placed if fits != other]
            if not rest or self._is_the_bulk(theirs, joined(rest)):
                yield self._hint(Kind.DUPLICATE, other, joined([theirs, *rest]), self.others[other])
            elif self._fit(theirs, self.others[other]) > self._fit(theirs, joined(rest)):
                yield self._hint(Kind.MISFILED, other, theirs, self.others[other])
        if self.spec.calibration.judges_photos:  # or else any other day may look like a stranger
            groups = self._grouped([part for part, fits in placed if not fits])
            for stray in groups[1:]:
                yield self._hint(Kind.STRAY, None, stray, groups[0])

    def _placed(self, halves: Sequence[Part]) -> list[tuple[Part, str | None]]:
        """A recording's parts, each with whoever else it fits. One face's poses stay whole."""
        main = halves[0]
        odd = halves[-1]
        faces = np.vstack([part.judged for part in halves])
        centres = floats([part.centre for part in (main, *self.others.values())])
        likeness = self.spec.cohort.likeness(faces, centres)  # one call, as each is slow
        of_main = likeness[: len(main.judged)]
        of_odd = likeness[-len(odd.judged) :]
        fits = np.median(of_main, axis=0), np.median(of_odd, axis=0)
        whose = [self._best(each[1:]) for each in fits]
        least = self.spec.calibration.doubt
        if whose[0] != whose[1]:  # a hard pose often fits nobody, and that alone says little
            least = self.threshold if whose[1] else self.spec.calibration.plausible
        if odd is not main and fits[1][0] < least:
            return [(main, whose[0]), (replace(odd, recordings=0), whose[1])]
        return [(replace(joined(halves), recordings=1), whose[0])]

    def _best(self, fits: Floats) -> str | None:
        return list(self.others)[fits.argmax()] if (fits > self.threshold).any() else None

    def _fit(self, part: Part, to: Part) -> float:
        return float(np.median(self.spec.cohort.likeness(part.judged, to.centre[None])))

    def _is_the_bulk(self, part: Part, rest: Part) -> bool:
        is_larger = len(part.samples) >= len(rest.samples)
        return is_larger and not clearly_differ(part.faces, rest.faces, self.spec)

    def _grouped(self, parts: Sequence[Part]) -> list[Part]:
        """By person. First is whoever has the most recordings, or else had the name first."""
        groups: list[Part] = []
        for part in parts:
            alike = [
                group for group in groups if not clearly_differ(group.faces, part.faces, self.spec)
            ]
            groups = [group for group in groups if group not in alike] + [joined([*alike, part])]
        return sorted(groups, key=lambda group: (-group.recordings, group.samples[0]))

    def _hint(self, kind: Kind, other: str | None, part: Part, beside: Part) -> Hint:
        return Hint(kind, self.person, other, part.samples, part.typical, beside.typical)
