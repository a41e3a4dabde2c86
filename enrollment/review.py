"""What there is to tell the user about samples that are not saved yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from stableface.core.arrays import Floats
from stableface.enrollment.draft import Draft
from stableface.enrollment.one_person import lookalike, most_typical
from stableface.models.engines.engine import Engine
from stableface.models.faces.samples import Sample, Take
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.snapshot import Snapshot

SHOWN = 2  # pictures of each side of a doubt


class People(Protocol):
    """What an enrolment needs of the workspace."""

    @property
    def engine(self) -> Engine: ...
    @property
    def snapshot(self) -> Snapshot | None: ...
    @property
    def people(self) -> Sequence[Person]: ...
    def find(self, name: str) -> Person | None: ...
    def faces(self, person: str) -> Floats: ...
    def sample(self, sample: int) -> Sample | None: ...
    def save_all(self, drafts: Sequence[Draft]) -> str: ...


@dataclass(frozen=True)
class Doubt:
    """Faces that may be two people's, and are meant for one name."""

    name: str
    known: Sequence[Sample]
    offered: Sequence[Sample]


@dataclass(frozen=True)
class Review:
    """A draft as things stand in the gallery."""

    draft: Draft
    deleted: bool  # its person has been, since the enrolment began
    doubt: Doubt | None
    lookalike: Person | None


def enrolled(people: People, person: str | None) -> Person | None:
    return next((each for each in people.people if each.id == person), None)


def addressed(draft: Draft, people: People) -> Draft:
    """With its person's present name, or the id of whoever has its name by now."""
    person = enrolled(people, draft.person) if draft.person else people.find(draft.name)
    return replace(draft, name=person.name, person=person.id) if person else draft


def review(draft: Draft, people: People) -> Review:
    draft = addressed(draft, people).under(people.engine)
    snapshot = people.snapshot
    person = enrolled(people, draft.person)
    doubt = None
    if take := draft.misfit(people.faces(person.id) if person else draft.faces[:0]):
        portrait = people.sample(person.portrait) if person else None
        doubt = Doubt(
            draft.name, [portrait] if portrait else _typical(draft.takes[0]), _typical(take)
        )
    other = lookalike(draft.faces, snapshot, besides=draft.person) if snapshot else None
    return Review(draft, bool(draft.person and not person), doubt, enrolled(people, other))


def _typical(take: Take) -> list[Sample]:
    seen = [(each, ys[0]) for each, ys in zip(take.samples, take.vectors, strict=True) if len(ys)]
    return [seen[row][0] for row in most_typical(np.array([y for _, y in seen]), SHOWN)]
