"""What the window shows of how people sit in the face space."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stableface.app.workspace.workspace import Workspace
from stableface.core.arrays import Floats, evenly, floats
from stableface.core.iss.isnn import directions
from stableface.core.iss.locality import locality_space
from stableface.core.iss.subnet import Subnet
from stableface.enrollment.coverage import Direction, ring
from stableface.enrollment.one_person import resemblances
from stableface.models.gallery.derived import first_views, samples_of
from stableface.models.gallery.gallery import Person, Recording, StoredSample

NEIGHBOURS = 8
SAMPLES_A_NEIGHBOUR = 30
STRANGERS_SHOWN = 150
MOST_ON_THE_MAP = 3000
MOST_FOR_THE_RING = 500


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


def profile(workspace: Workspace, person_id: str) -> Profile:
    """Until recognition is ready, it has only what is stored."""
    person = workspace.person(person_id)
    recordings = workspace.gallery.recordings(person_id)
    samples = workspace.gallery.samples(person_id)
    snapshot = workspace.snapshot
    if snapshot is None or (derived := workspace.derived(person_id)).subnet is None:
        return Profile(person, recordings, samples, {}, set(), [], 0, [])

    own = first_views(derived.vectors)
    calibration = snapshot.engine.spec.calibration
    ranked = [
        (place, stability)
        for place, stability in resemblances(derived.faces, snapshot)
        if snapshot.ids[place] != person_id
    ]
    neighbours = [snapshot.ids[place] for place, _ in ranked[:NEIGHBOURS]]
    centre = directions(derived.faces.mean(axis=0))
    return Profile(
        person,
        recordings,
        samples,
        oddness={key: float(np.linalg.norm(directions(y) - centre)) for key, y in own.items()},
        ring=ring(
            [each.face for each in samples],
            floats([*own.values()][evenly(len(own), MOST_FOR_THE_RING)]),
        ),
        confused_with=[(snapshot.names[place], stability) for place, stability in ranked[:3]],
        threshold=calibration.threshold_for(len(snapshot.ids), workspace.settings.strictness),
        stable_space=_stable_space(workspace, person, derived.subnet, own, neighbours),
    )


def _stable_space(
    workspace: Workspace,
    person: Person,
    subnet: Subnet,
    own: Mapping[int, Floats],
    neighbours: Sequence[str],
) -> list[Dot]:
    others = [
        (owner, sample, y)
        for owner in neighbours
        for sample, y in _some_faces(workspace, owner, SAMPLES_A_NEIGHBOUR).items()
    ]
    cohort = workspace.engine.spec.cohort.faces
    rest = floats([y for *_, y in others] or cohort[evenly(len(cohort), STRANGERS_SHOWN)])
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
    return dots


def gallery_map(workspace: Workspace) -> list[Dot]:
    """Everyone's samples in two dimensions of LPP. Empty while there are too few."""
    people = workspace.people
    share = max(1, MOST_ON_THE_MAP // max(1, len(people)))
    rows = [
        (person, sample, y)
        for person in people
        for sample, y in _some_faces(workspace, person.id, share).items()
    ]
    ys = floats([directions(y) for *_, y in rows])
    if len(np.unique(ys, axis=0)) < 4:
        return []
    places = locality_space(ys, 2, "lpp").project(ys).tolist()
    return [
        Dot(place[0], place[-1], person.name, person.id, sample)
        for place, (person, sample, _) in zip(places, rows, strict=True)
    ]


def _some_faces(workspace: Workspace, person: str, most: int) -> dict[int, Floats]:
    """Evenly spread over the person's samples."""
    with workspace.gallery.store.reading() as db:
        samples = samples_of(db, person)
    return workspace.first_views(samples[evenly(len(samples), most)])
