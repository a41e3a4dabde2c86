"""What an enrolment saves: whose it is, its takes, and a subnet that has grown with them."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.iss.subnet import Subnet, SubnetLearner
from stableface.enrollment.one_person import DifferentPeople, may_join
from stableface.models.engines.engine import Engine
from stableface.models.faces.samples import Sample, Take


@dataclass(frozen=True, eq=False)
class Draft:
    """It refers to nothing in the gallery but ids, so it outlasts any edit there."""

    engine: Engine
    name: str  # a new person's; an enrolled one keeps whatever name they have by then
    person: str | None = None  # an enrolled person's id
    takes: Sequence[Take] = ()
    insisted: bool = False  # the user has heard of the doubt, and says that the faces are one
    consented: bool = False  # the user has said that the person agrees
    card: str | None = None  # in the inbox, which it comes from, and leaves when it is saved
    learner: SubnetLearner | None = None  # if one has practised during the recording

    @property
    def samples(self) -> list[Sample]:
        return [sample for take in self.takes for sample in take.samples]

    @property
    def faces(self) -> Floats:
        """(count, p)"""
        return np.vstack([self.engine.spec.cohort.faces[:0], *(t.faces for t in self.takes)])

    def under(self, engine: Engine) -> Self:
        """The same pictures as `engine` sees them."""
        if engine.spec.id == self.engine.spec.id:
            return self
        takes = [take_of(engine, take.source, take.samples) for take in self.takes]
        return replace(self, engine=engine, takes=takes, learner=None)

    def without(self, samples: Container[Sample]) -> Self:
        takes = []
        for take in self.takes:
            if rows := [row for row, each in enumerate(take.samples) if each not in samples]:
                kept = [take.samples[row] for row in rows], [take.vectors[row] for row in rows]
                takes.append(Take(take.source, *kept))
        return replace(self, takes=takes)

    def misfit(self, known: Floats) -> Take | None:
        """The first take that isn't confirmed by the `known` faces and the takes before it."""
        for take in self.takes:
            if not may_join(known, take.faces, self.engine.spec):
                return take
            known = np.vstack([known, take.faces])
        return None

    def check(self, name: str, known: Floats) -> None:
        """Raises DifferentPeople unless this may go to `name`, who has the `known` faces."""
        # Nobody can have insisted on a person who took the name meanwhile.
        overruled = self.insisted and (self.person or not len(known))
        if not overruled and (take := self.misfit(known)):
            raise DifferentPeople(take.source, name)

    def subnet(self, known: Floats) -> Subnet:
        """Of the person's `known` faces and the new ones together."""
        return self.engine.spec.train(np.vstack([known, self.faces]), self.learner)


def take_of(engine: Engine, source: str, samples: Sequence[Sample]) -> Take:
    return Take(source, samples, [engine.vectors(sample) for sample in samples])


def clear_draft(engine: Engine, source: str, samples: Sequence[Sample]) -> Draft:
    """For nobody yet, and without the samples that the engine can make nothing of."""
    take = take_of(engine, source, samples)
    unclear = [each for each, ys in zip(take.samples, take.vectors, strict=True) if not len(ys)]
    return Draft(engine, "", takes=[take]).without(unclear)
