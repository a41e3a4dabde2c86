"""From the casts of several sources to takes: one person's, or everyone's."""

from collections.abc import Callable, Sequence

import numpy as np

from stableface.core.arrays import Floats
from stableface.enrollment.cluster import Candidate
from stableface.enrollment.clustering import Cast, SeveralPeople
from stableface.enrollment.grouping import group
from stableface.models.faces.samples import Take

FEWEST_FROM_VIDEO = 3  # samples; with fewer, it was a passing face or somebody's odd moment


def takes_of_one(
    casts: Sequence[Cast], wanted: Floats, tell: Callable[[str], None], trusting: bool = False
) -> list[Take]:
    """The subject of each cast. One that has none is passed over with a message, unless all are."""
    subjects: dict[Cast, Candidate] = {}
    unclear: dict[Cast, SeveralPeople] = {}
    for cast in [*casts, *casts]:  # the second time, the others' subjects say who is meant
        if cast not in subjects:
            try:
                subjects[cast] = cast.subject(wanted, trusting)
                wanted = np.vstack([wanted, subjects[cast].faces])
            except SeveralPeople as error:
                unclear[cast] = error
    if not subjects:
        raise unclear[casts[0]]
    for cast in casts:
        for why in cast.strays(subjects[cast]) if cast in subjects else [unclear[cast]]:
            tell(f"Skipped: {why}")
    return [cast.take_of(subjects[cast]) for cast in casts if cast in subjects]


def takes_of_each(casts: Sequence[Cast]) -> list[list[Take]]:
    """Everyone's takes across the casts, whoever has most samples first."""
    seen = [(cast, each) for cast in casts for each in cast.candidates]
    well_seen = [pair for pair in seen if pair[0].photos or len(pair[1].shots) >= FEWEST_FROM_VIDEO]
    seen = well_seen or seen
    faces, moments = [each.faces for _, each in seen], [each.moments for _, each in seen]
    everyone = []
    for members in group(faces, casts[0].recipe, moments):
        parts: dict[Cast, Candidate] = {}
        for cast, each in (seen[index] for index in members):
            parts.setdefault(cast, Candidate()).absorb(each)
        everyone.append([cast.take_of(person) for cast, person in parts.items()])
    return everyone
