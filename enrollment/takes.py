"""From the clusterings of several sources to takes: one person's, or everyone's."""

from collections.abc import Callable, Sequence

import numpy as np

from stableface.core.arrays import Floats
from stableface.enrollment.cluster import Cluster
from stableface.enrollment.clustering import Clustering, SeveralPeople
from stableface.enrollment.grouping import group
from stableface.models.faces.samples import Take

FEWEST_FROM_VIDEO = 3  # samples; with fewer, it was a passing face or somebody's odd moment


def takes_of_one(
    clusterings: Sequence[Clustering],
    wanted: Floats,
    tell: Callable[[str], None],
    trusting: bool = False,
) -> list[Take]:
    """Each source's subject. One that has none is passed over with a message, unless all are."""
    subjects: dict[Clustering, Cluster] = {}
    unclear: dict[Clustering, SeveralPeople] = {}
    for clustering in [
        *clusterings,
        *clusterings,
    ]:  # the second time, the others' subjects say who is meant
        if clustering not in subjects:
            try:
                subjects[clustering] = clustering.subject(wanted, trusting)
                wanted = np.vstack([wanted, subjects[clustering].faces])
            except SeveralPeople as error:
                unclear[clustering] = error
    if not subjects:
        raise unclear[clusterings[0]]
    for clustering in clusterings:
        for why in (
            clustering.strays(subjects[clustering])
            if clustering in subjects
            else [unclear[clustering]]
        ):
            tell(f"Skipped: {why}")
    return [
        clustering.take_of(subjects[clustering])
        for clustering in clusterings
        if clustering in subjects
    ]


def takes_of_each(clusterings: Sequence[Clustering]) -> list[list[Take]]:
    """Everyone's takes across the clusterings, whoever has most samples first."""
    seen = [(clustering, each) for clustering in clusterings for each in clustering.clusters]
    well_seen = [pair for pair in seen if pair[0].photos or len(pair[1].shots) >= FEWEST_FROM_VIDEO]
    seen = well_seen or seen
    faces = [each.faces for _, each in seen]
    moments = [each.moments for _, each in seen]
    everyone = []
    for members in group(faces, clusterings[0].spec, moments):
        parts: dict[Clustering, Cluster] = {}
        for clustering, each in (seen[index] for index in members):
            parts.setdefault(clustering, Cluster()).absorb(each)
        everyone.append([clustering.take_of(person) for clustering, person in parts.items()])
    return everyone
