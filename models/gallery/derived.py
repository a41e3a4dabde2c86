"""Vectors and subnets. Whatever is missing, stale or damaged is made again from the pictures."""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlite_utils import Database

from stableface.core.arrays import Floats, floats
from stableface.core.errors import StablefaceError
from stableface.core.iss.subnet import Subnet
from stableface.core.progress import Progress, ignore
from stableface.models.engines.engine import Engine
from stableface.models.engines.spec import EngineSpec
from stableface.models.faces.samples import Sample
from stableface.models.gallery.change import AMONG, among
from stableface.models.gallery.gallery import SAMPLES_OF, Gallery, Person
from stableface.models.gallery.packing import pack, pack_subnet, unpack, unpack_subnet
from stableface.models.parallel import in_order

Tick = Callable[[], None]  # called for each picture that is embedded


@dataclass(frozen=True)
class Derived:
    """One person's derived data, as of one stamp."""

    person: str
    stamp: int | None
    spec: EngineSpec
    vectors: Mapping[int, Floats]  # (views, p) for each sample's id
    subnet: Subnet | None  # when there is a face to train on

    @cached_property
    def faces(self) -> Floats:
        return stacked(self.vectors, self.spec)


def stacked(vectors: Mapping[int, Floats], spec: EngineSpec) -> Floats:
    return np.vstack([np.empty((0, spec.tuning.p), np.float32), *vectors.values()])


def first_views(vectors: Mapping[int, Floats]) -> dict[int, Floats]:
    """(p,) for each sample in which the engine finds the face."""
    return {sample: views[0] for sample, views in vectors.items() if len(views)}


def ticking(people: Sequence[Person], what: str, progress: Progress) -> Tick:
    done, total = itertools.count(1), sum(each.samples for each in people)
    return lambda: progress(what, next(done), total)


def vectors_of(
    gallery: Gallery, engine: Engine, samples: Collection[int], tick: Tick = lambda: None
) -> dict[int, Floats]:
    """(views, p) for each of those samples."""
    stored = _stored_vectors(gallery, engine.spec, samples)
    return _completed(gallery, engine, samples, stored, tick)


def derive(gallery: Gallery, engine: Engine, person: str, tick: Tick = lambda: None) -> Derived:
    derived, is_new = _worked_out(gallery, engine, person, tick)
    if is_new:
        # A gallery that can't be written still names people; the work is only done again.
        with suppress(StablefaceError), gallery.store.hurried(), gallery.store.writing() as db:
            if gallery.engine == engine.name:
                _keep(db, derived)
    return derived


def switch_engine(gallery: Gallery, engine: Engine, progress: Progress = ignore) -> None:
    """Retrain everyone outside the write lock, then swap in one transaction."""
    people = gallery.people()
    tick = ticking(people, f"Retraining for {engine.name}", progress)
    everyone = [_worked_out(gallery, engine, person.id, tick) for person in people]
    with gallery.changing() as change:
        change.db.execute("UPDATE state SET engine = ?, fell_back = FALSE", [engine.name])
        for derived, is_new in everyone:
            if is_new:
                _keep(change.db, derived)


def keep_vectors(db: Database, spec: EngineSpec, vectors: Mapping[int, Floats]) -> None:
    rows = ((sample, spec.id, pack(ys)) for sample, ys in vectors.items())
    db.conn.executemany("REPLACE INTO vectors (id, recipe, data) VALUES (?, ?, ?)", rows)


def keep_subnet(db: Database, spec: EngineSpec, person: str, subnet: Subnet) -> None:
    """A trigger drops it with any change to the person's samples, so that none is ever stale."""
    row = [person, spec.id, pack(spec.template(subnet)), pack_subnet(subnet)]
    db.execute("REPLACE INTO subnets (id, recipe, template, data) VALUES (?, ?, ?, ?)", row)


def samples_of(db: Database, person: str) -> list[int]:
    return [number for (number,) in db.execute(f"{SAMPLES_OF} ORDER BY id", [person])]


def _worked_out(gallery: Gallery, engine: Engine, person: str, tick: Tick) -> tuple[Derived, bool]:
    """The person's derived data, and whether any of it had to be made."""
    spec = engine.spec
    with gallery.store.reading() as db:
        stamp = next((each.stamp for each in gallery.people_among([person])), None)
        samples = samples_of(db, person)
        stored = _stored_vectors(gallery, spec, samples)
        query = "SELECT template, data FROM subnets WHERE recipe = ? AND id = ?"
        template, packed = db.execute(query, [spec.id, person]).fetchone() or (None, None)
    vectors = _completed(gallery, engine, samples, stored, tick)
    is_new = len(stored) < len(samples)
    subnet = None if unpack(template) is None else unpack_subnet(packed)
    if subnet is None and len(faces := stacked(vectors, spec)):
        subnet = spec.train(faces)
        is_new = True
    return Derived(person, stamp, spec, vectors, subnet), is_new


def _stored_vectors(
    gallery: Gallery, spec: EngineSpec, samples: Collection[int]
) -> dict[int, Floats]:
    query = f"SELECT id, data FROM vectors WHERE recipe = ? AND id {AMONG}"
    with gallery.store.reading() as db:
        rows = db.execute(query, [spec.id, among(samples)]).fetchall()
    unpacked = ((sample, unpack(blob)) for sample, blob in rows)
    p = spec.tuning.p
    return {sample: floats(ys.reshape(-1, p)) for sample, ys in unpacked if ys is not None}


def _completed(
    gallery: Gallery,
    engine: Engine,
    samples: Collection[int],
    stored: Mapping[int, Floats],
    tick: Tick,
) -> dict[int, Floats]:
    def embedded(sample: Sample | None) -> Floats:
        return engine.vectors(sample) if sample else stacked({}, engine.spec)

    missing = [each for each in samples if each not in stored]
    vectors = dict(stored)
    with closing(in_order(embedded, map(gallery.sample, missing))) as results:
        for number, result in zip(missing, results, strict=True):
            tick()
            vectors[number] = result.result()
    return {each: vectors[each] for each in samples}


def _keep(db: Database, derived: Derived) -> None:
    stamp = db.execute("SELECT stamp FROM summaries WHERE id = ?", [derived.person]).fetchone()
    if stamp == (derived.stamp,):  # or else they were edited meanwhile, and are derived again
        keep_vectors(db, derived.spec, derived.vectors)
        if derived.subnet:
            keep_subnet(db, derived.spec, derived.person, derived.subnet)
