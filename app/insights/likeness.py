"""Whom some faces look like, with pictures for the user to judge by."""

from collections.abc import Collection, Sequence

import numpy as np

from stableface.app.workspace.workspace import Workspace
from stableface.core.arrays import Floats, evenly, floats
from stableface.core.errors import StablefaceError
from stableface.enrollment.draft import Draft, clear_draft
from stableface.enrollment.one_person import may_join, most_typical, resemblances
from stableface.models.engines.engine import Engine
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Person

PICTURES_COMPARED = 2
SHOWN = 7  # pictures fill a strip, and "This is…" adds no more than it shows
NO_PICTURE = "There is no clear picture of that face yet. Try again when it is alone and nearer."


def by_likeness(workspace: Workspace, faces: Floats) -> list[Person]:
    """Everyone, the likeliest owner of these faces (count, p) first."""
    fits = {}
    if len(faces) and (snapshot := workspace.snapshot):
        fits = {snapshot.ids[place]: fit for place, fit in resemblances(faces, snapshot)}
    return sorted(workspace.people, key=lambda each: -fits.get(each.id, -np.inf))


def likeliest_owners(
    workspace: Workspace, person: str, samples: Collection[int]
) -> tuple[list[Person], list[bytes]]:
    """Everyone else, by their likeness to these samples of the person's, and some to show."""
    vectors = workspace.derived(person).vectors
    faces = floats([vectors[each][0] for each in samples if len(vectors.get(each, ()))])
    others = [each for each in by_likeness(workspace, faces) if each.id != person]
    return others, _pictures(workspace, sorted(samples)[evenly(len(samples), 8)])


def differing_faces(
    workspace: Workspace, person: str, samples: Collection[int], other: str
) -> tuple[list[bytes], list[bytes]] | None:
    """Typical pictures of both sides, if these samples may not show the other person."""
    mine, theirs = (workspace.derived(each).vectors for each in (person, other))
    offered = [(sample, y) for sample in samples for y in mine.get(sample, ())]
    known = [(sample, y) for sample, views in theirs.items() for y in views]

    def faces(rows: Sequence[tuple[int, Floats]]) -> Floats:
        return floats([y for _, y in rows])

    def pictures(rows: Sequence[tuple[int, Floats]]) -> list[bytes]:
        typical = dict.fromkeys(rows[row][0] for row in most_typical(faces(rows), len(rows)))
        return _pictures(workspace, [*typical][:PICTURES_COMPARED])

    if may_join(faces(known), faces(offered), workspace.engine.spec):
        return None
    return pictures(offered), pictures(known)


def _pictures(workspace: Workspace, samples: Sequence[int]) -> list[bytes]:
    return [found.jpeg for each in samples if (found := workspace.sample(each))]


def likeliest_people(
    workspace: Workspace, camera: str, samples: Sequence[Sample]
) -> tuple[Draft, list[Person]]:
    draft = _few_of(workspace.engine, camera, samples)
    return draft, by_likeness(workspace, draft.faces)


def pictures_if_different(workspace: Workspace, draft: Draft) -> list[bytes]:
    """Of the person whom the draft is for, if it may show somebody else."""
    person = draft.person
    draft = draft.under(workspace.engine)
    assert person
    known = workspace.faces(person)
    if may_join(known, draft.faces, draft.engine.spec):
        return []
    return list(_most_like(workspace, person, known).values())


def would_be_named(workspace: Workspace, draft: Draft) -> bool:
    """Whether the draft's faces would earn its person's name, once they were added to theirs."""
    draft = draft.under(workspace.engine)
    spec = draft.engine.spec
    assert draft.person
    template = spec.template(draft.subnet(workspace.faces(draft.person)))
    stability = np.median(spec.isnn(template[None]).stability(draft.faces))
    needed = spec.calibration.threshold_for(len(workspace.people), workspace.settings.strictness)
    return bool(stability > needed + spec.calibration.caution)


def nearest_samples(
    workspace: Workspace, person: str, camera: str, samples: Sequence[Sample]
) -> dict[int, bytes]:
    return _most_like(workspace, person, _few_of(workspace.engine, camera, samples).faces)


def _few_of(engine: Engine, camera: str, samples: Sequence[Sample]) -> Draft:
    draft = clear_draft(engine, camera, samples[evenly(len(samples), SHOWN)])
    if not draft.takes:
        raise StablefaceError(NO_PICTURE)
    return draft


def _most_like(workspace: Workspace, person: str, faces: Floats) -> dict[int, bytes]:
    """The person's samples that are most like these faces, by id, the closest first."""
    likeness = workspace.engine.spec.cohort.likeness
    centre = faces.mean(axis=0)[None]
    vectors = workspace.derived(person).vectors
    scores = {each: likeness(ys, centre).max() for each, ys in vectors.items() if len(ys)}
    closest = sorted(scores, key=lambda each: -scores[each])[:SHOWN]
    return {each: sample.jpeg for each in closest if (sample := workspace.sample(each))}
