"""What the window shows of how people sit in the face space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, evenly, floats
from core.iss.locality import locality_space
from enrollment.coverage import Direction, ring
from enrollment.enrolment import resemblances
from models.engines.engine import Engine
from models.gallery.gallery import Gallery, Person, Recording, StoredSample
from models.gallery.packing import unpack_subnet
from models.gallery.snapshot import derive, load_snapshot

NEIGHBOURS, SAMPLES_A_NEIGHBOUR, STRANGERS_SHOWN = 8, 30, 150
MOST_ON_THE_MAP = 3000


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    group: str  # its label in the plot
    person: str | None = None
    sample: int | None = None


@dataclass(frozen=True)
class Profile:
    person: Person
    recordings: Sequence[Recording]
    samples: Sequence[StoredSample]
    oddness: dict[int, float]  # each sample's distance from the person's mean
    ring: set[Direction]
    confused_with: Sequence[tuple[str, float]]
    threshold: float
    stable_space: Sequence[Dot]  # the person's own dots come last, to be drawn on top


def profile(gallery: Gallery, engine: Engine, person_id: str) -> Profile:
    snapshot, derived = load_snapshot(gallery, engine), derive(gallery, engine, person_id)
    with gallery.store.reading():
        person, recordings = gallery.person(person_id), gallery.recordings(person_id)
        samples = gallery.samples(person_id)
    threshold = engine.recipe.calibration.threshold_for(len(snapshot.ids))
    trained = unpack_subnet(derived.subnet, engine.recipe)
    if trained is None:
        return Profile(person, recordings, samples, {}, set(), [], threshold, [])

    subnet, own = trained.subnet, _first_views(derived.vectors)
    ranked = [each for each in resemblances(derived.faces, snapshot) if each[0] != person.name]
    ids = dict(zip(snapshot.names, snapshot.ids, strict=True))
    others = [
        (ids[name], sample, y)
        for name, _ in ranked[:NEIGHBOURS]
        for sample, y in _some(derive(gallery, engine, ids[name]).vectors, SAMPLES_A_NEIGHBOUR)
    ]
    rest = floats([y for *_, y in others] or engine.recipe.strangers.faces[::27][:STRANGERS_SHOWN])
    # Of the stable space's many axes, show the two along which the others scatter most.
    scattered = subnet.project(rest)
    plane = np.linalg.svd(scattered)[2][:2].T
    places = (scattered @ plane).tolist()
    dots = [
        Dot(x, y, "Other people", owner, sample)
        for (x, y), (owner, sample, _) in zip(places, others, strict=False)
    ] or [Dot(x, y, "Made-up strangers") for x, y in places]
    for sample, y in own.items():
        across, up = (subnet.project(y) @ plane).tolist()
        dots.append(Dot(across, up, person.name, person.id, sample))
    return Profile(
        person,
        recordings,
        samples,
        oddness={key: float(np.linalg.norm(y - subnet.centre)) for key, y in own.items()},
        ring=ring([each.face for each in samples], floats([y for _, y in _some(derived.vectors)])),
        confused_with=ranked[:3],
        threshold=threshold,
        stable_space=dots,
    )


def gallery_map(gallery: Gallery, engine: Engine) -> list[Dot]:
    """Everyone's samples in two dimensions of LPP. Empty while there are too few."""
    people = gallery.people()
    share = max(1, MOST_ON_THE_MAP // max(1, len(people)))
    rows = [
        (person, sample, y)
        for person in people
        for sample, y in _some(derive(gallery, engine, person.id).vectors, share)
    ]
    ys = floats([y for *_, y in rows])
    if len(np.unique(ys, axis=0)) < 4:
        return []
    places = locality_space(ys, 2, "lpp").project(ys).tolist()
    return [
        Dot(place[0], place[-1], person.name, person.id, sample)
        for place, (person, sample, _) in zip(places, rows, strict=True)
    ]


def _first_views(vectors: dict[int, Floats]) -> dict[int, Floats]:
    return {sample: views[0] for sample, views in vectors.items() if len(views)}


def _some(vectors: dict[int, Floats], most: int = 500) -> list[tuple[int, Floats]]:
    """Evenly spread over the person's samples."""
    items = list(_first_views(vectors).items())
    return items[evenly(len(items), most)]
