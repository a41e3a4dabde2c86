"""What may be wrong in a gallery: two names for one person, and samples under the wrong name."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from stableface.app.insights.parts import Hint, Judge, Kind, Part, cut, joined
from stableface.app.workspace.workspace import Workspace
from stableface.core.arrays import floats
from stableface.core.iss.isnn import directions
from stableface.models.engines.spec import EngineSpec
from stableface.models.gallery.gallery import Person


@dataclass(eq=False)
class _Examined:
    stamp: int
    samples: dict[str, list[int]]  # by recording
    created: str
    recordings: list[list[Part]]
    whole: Part
    # The hints hold for as long as these stay the same: the nearest others, and the threshold.
    grounds: object = None
    hints: list[Hint] = field(default_factory=list)


class HintFinder:
    """Remembers its work, so that after an edit it looks again only at those whom it touched."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._spec: EngineSpec | None = None
        self._people: dict[str, _Examined] = {}

    def find(self) -> list[Hint]:
        """The most harmful first."""
        with self._lock:
            spec = self._workspace.engine.spec
            if spec is not self._spec:
                self._spec = spec
                self._people = {}
            if (people := self._caught_up()) != self._people:
                self._people = people
                self._judge(spec)
            found = [self._oriented(hint) for each in self._people.values() for hint in each.hints]
        return _one_a_cause(found)

    def _oriented(self, hint: Hint) -> Hint:
        """Of two duplicates, the newer one is to be merged into the older."""
        if hint.kind is not Kind.DUPLICATE or hint.other is None:
            return hint
        people = self._people
        older, newer = sorted(
            [hint.person, hint.other],
            key=lambda each: (people[each].created, people[each].whole.samples),
        )
        moved = people[newer].whole
        kept = people[older].whole
        return Hint(hint.kind, newer, older, moved.samples, moved.typical, kept.typical)

    def _caught_up(self) -> dict[str, _Examined]:
        people = {}
        for person in self._workspace.people:
            known = self._people.get(person.id)
            if not (known and known.stamp == person.stamp):
                known = self._examine(person, known)
            if known:
                people[person.id] = known
        return people

    def _examine(self, person: Person, before: _Examined | None) -> _Examined | None:
        """A new name or group leaves their faces as they were."""
        samples = self._workspace.gallery.sample_ids(person.id)
        if before and before.samples == samples:
            return replace(before, stamp=person.stamp)
        faces = self._workspace.first_views([*chain(*samples.values())])
        usable = ([each for each in ids if each in faces] for ids in samples.values())
        recordings = [cut(ids, floats([faces[each] for each in ids])) for ids in usable if ids]
        if not recordings:
            return None
        whole = joined([*chain(*recordings)])
        return _Examined(person.stamp, samples, person.created, recordings, whole)

    def _judge(self, spec: EngineSpec) -> None:
        ids, people = list(self._people), list(self._people.values())
        # Rounded, or else one more person in a large gallery would have everyone judged again.
        threshold = round(spec.calibration.threshold_for(len(people)), 2)
        centres = floats([directions(each.whole.total) for each in people])
        for place, each in enumerate(people):
            parts = floats([part.total for parts in each.recordings for part in parts])
            closeness = parts @ centres.T
            closeness[:, place] = -np.inf
            nearest = sorted(set(closeness.argmax(axis=1).tolist()) - {place})
            others = {ids[index]: people[index].whole for index in nearest}
            if each.grounds != (others, threshold):
                judge = Judge(ids[place], others, spec, threshold)
                each.grounds = (others, threshold)
                each.hints = list(judge.hints(each.recordings))


def _one_a_cause(hints: Sequence[Hint]) -> list[Hint]:
    """Misfiled samples make two people look like one, and duplicates each point at the other."""
    kept = []
    pairs = set()
    for hint in sorted(hints, key=lambda hint: (hint.kind.value, -hint.samples[0])):
        pair = frozenset([hint.person, hint.other])
        if hint.kind is not Kind.DUPLICATE or pair not in pairs:
            kept.append(hint)
        pairs.add(pair)
    return kept
