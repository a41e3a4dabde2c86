"""The gallery as the ISNN needs it. After an edit, only the people it touched are read again."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.iss.isnn import Isnn
from stableface.models.engines.engine import Engine
from stableface.models.gallery.change import AMONG, among
from stableface.models.gallery.derived import Tick, derive
from stableface.models.gallery.gallery import Gallery, Person
from stableface.models.gallery.packing import unpack


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Everyone who can be named, in the order of the ISNN's outputs."""

    engine: Engine
    ids: Sequence[str]
    names: Sequence[str]
    isnn: Isnn
    unseen: Sequence[str]  # the names of those in whose samples this engine finds no face


class _Entry(NamedTuple):
    stamp: int | None
    template: Floats | None


_UNTRAINED = _Entry(None, None)


class Templates:
    """What scoring needs of each person under one engine."""

    def __init__(self, gallery: Gallery, engine: Engine) -> None:
        self.engine = engine
        self._gallery = gallery
        self._entries: dict[str, _Entry] = {}
        self._training = threading.Lock()

    def load(self, people: Sequence[Person]) -> list[Person]:
        """In the transaction that read `people`. Returns those who must be trained."""
        entries = self._entries
        for person in entries.keys() - {each.id for each in people}:
            del entries[person]
        changed = {p.id: p for p in people if entries.get(p.id, _UNTRAINED).stamp != p.stamp}
        query = f"SELECT id, template FROM subnets WHERE recipe = ? AND id {AMONG}"
        with self._gallery.store.reading() as db:
            for person, blob in db.execute(query, [self.engine.spec.id, among(changed)]):
                if (template := unpack(blob)) is not None:
                    self._entries[person] = _Entry(changed.pop(person).stamp, template)
        # Whoever still has an outdated template comes first.
        return sorted(changed.values(), key=lambda each: each.id not in self._entries)

    def train(self, person: Person, tick: Tick) -> None:
        """Threads take turns, so that none repeats what another has just done."""
        with self._training:
            outdated = self._entries.get(person.id)
            if outdated and outdated.stamp == person.stamp:
                return
            derived = derive(self._gallery, self.engine, person.id, tick)
            template = self.engine.spec.template(derived.subnet) if derived.subnet else None
            if self._entries.get(person.id) is outdated:  # or else a newer one has been loaded
                self._entries[person.id] = _Entry(derived.stamp, template)

    def snapshot(self, people: Sequence[Person]) -> Snapshot:
        """Those who await training keep their last template, or are left out."""
        ids = []
        names = []
        templates = []
        unseen = []
        for person in people:
            entry = self._entries.get(person.id, _UNTRAINED)
            if entry.template is not None:
                ids.append(person.id)
                names.append(person.name)
                templates.append(entry.template)
            elif entry is not _UNTRAINED:
                unseen.append(person.name)
        isnn = self.engine.spec.isnn(floats(templates or np.empty((0, 0))))
        return Snapshot(self.engine, ids, names, isnn, unseen)
