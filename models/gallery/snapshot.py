"""The gallery as the ISNN needs it. Whatever is missing, stale or damaged is derived again."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from sqlite_utils import Database

from core.arrays import Floats
from core.errors import StablefaceError
from core.iss.isnn import Isnn
from core.progress import Progress, counted, unwatched
from models.engines.engine import Engine
from models.gallery.gallery import SAMPLES_OF, Gallery
from models.gallery.packing import Trained, pack, pack_subnet, unpack_subnet, unpack_vectors


@dataclass(frozen=True)
class Snapshot:
    """Everyone who can be named, in the order of the ISNN's outputs."""

    ids: Sequence[str]
    names: Sequence[str]
    isnn: Isnn
    unseen: Sequence[str]  # the names of those in whose samples this engine finds no face
    revision: int


@dataclass(frozen=True)
class Derived:
    """One person's derived data."""

    person: str
    vectors: dict[int, Floats]  # (views, p) for each sample's id
    faces: Floats  # the same, stacked
    subnet: bytes  # packed; empty when there is nothing to train on


def load_snapshot(gallery: Gallery, engine: Engine, progress: Progress = unwatched) -> Snapshot:
    recipe = engine.recipe
    query = """SELECT people.id, name, data FROM people
               LEFT JOIN subnets ON subnets.id = people.id AND recipe = ? ORDER BY name_key"""
    names: dict[str, str] = {}
    trained: dict[str, Trained | None] = {}
    with gallery.store.reading() as db:
        revision = gallery.revision
        for person, name, blob in db.execute(query, [recipe.id]):
            names[person], trained[person] = name, unpack_subnet(blob, recipe)
    untrained = [person for person in names if trained[person] is None]
    for person in counted(untrained, "Training", progress):
        trained[person] = unpack_subnet(derive(gallery, engine, person).subnet, recipe)
    ready = {person: each for person, each in trained.items() if each}
    return Snapshot(
        ids=list(ready),
        names=[names[person] for person in ready],
        isnn=recipe.isnn(np.array([e.template for e in ready.values()] or np.empty((0, 0)))),
        unseen=[name for person, name in names.items() if person not in ready],
        revision=revision,
    )


def derive(gallery: Gallery, engine: Engine, person: str) -> Derived:
    derived, is_new = _worked_out(gallery, engine, person)
    if is_new:
        # A gallery that can't be written still names people; the work is only done again.
        with suppress(StablefaceError), gallery.store.writing() as db:
            if gallery.engine == engine.name:
                _keep(db, derived, engine)
    return derived


def switch_engine(gallery: Gallery, engine: Engine, progress: Progress = unwatched) -> None:
    """Retrain everyone outside the write lock, then swap in one transaction."""
    people = counted(gallery.people(), f"Retraining for {engine.name}", progress)
    everyone = [_worked_out(gallery, engine, person.id)[0] for person in people]
    with gallery.changing(), gallery.store.reading() as db:
        db.execute("UPDATE state SET engine = ?", [engine.name])
        for derived in everyone:
            _keep(db, derived, engine)


def _worked_out(gallery: Gallery, engine: Engine, person: str) -> tuple[Derived, bool]:
    """The person's derived data, and whether any of it had to be made."""
    recipe = engine.recipe
    query = f"""SELECT samples.id, data FROM samples
                LEFT JOIN vectors ON vectors.id = samples.id AND recipe = ?
                WHERE samples.id IN ({SAMPLES_OF}) ORDER BY samples.id"""
    with gallery.store.reading() as db:
        rows = db.execute(query, [recipe.id, person]).fetchall()
        (subnet,) = db.execute(
            "SELECT MAX(data) FROM subnets WHERE recipe = ? AND id = ?", [recipe.id, person]
        ).fetchone()
    nothing = np.empty((0, recipe.tuning.p), np.float32)
    vectors, is_new = {}, False
    for number, blob in rows:
        ys = unpack_vectors(blob, recipe)
        if ys is None:
            sample, is_new = gallery.sample(number), True
            ys = engine.vectors(sample) if sample else nothing
        vectors[number] = ys
    faces = np.vstack([nothing, *vectors.values()])
    if unpack_subnet(subnet, recipe) is None:
        subnet = pack_subnet(recipe.train(faces), recipe) if len(faces) else b""
        is_new = is_new or bool(subnet)
    return Derived(person, vectors, faces, subnet), is_new


def _keep(db: Database, derived: Derived, engine: Engine) -> None:
    current = {number for (number,) in db.execute(SAMPLES_OF, [derived.person])}
    if not current or current != derived.vectors.keys():
        return  # edited meanwhile; the next reader derives it
    recipe = engine.recipe.id
    db.table("vectors").insert_all(
        ({"id": key, "recipe": recipe, "data": pack(ys)} for key, ys in derived.vectors.items()),
        replace=True,
    )
    db.execute("REPLACE INTO subnets VALUES (?, ?, ?)", [derived.person, recipe, derived.subnet])
