"""Noticing that one person has turned into another with no break in the picture.

In a dissolve each face is like the last, and only the ends differ. Each function here takes the
faces (count, p) of one sitting in order of time, and gives each its person's number, or None to a
blend of two.
"""

from collections.abc import Sequence

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.iss.isnn import directions
from stableface.models.engines.spec import EngineSpec

FEWEST = 3  # faces: one odd frame is not a person
LEAST_CLARITY = 0.85  # of the sitting's better faces
PLAINLY = 0.6  # of the way between two people, by which a face must be nearer to its own
FEWEST_A_SIDE = 6
GAPS = 1.5, 3.0  # seconds that a change may take

Owners = list[int | None]


def untangle(
    faces: Floats, times: Sequence[float], frontal: Sequence[bool], spec: EngineSpec
) -> Owners:
    """`frontal` is false throughout where the engine can't see pose."""
    owners = by_usual_views(faces, frontal, spec)
    return owners if any(owners) else by_time(faces, times, spec)


def by_usual_views(faces: Floats, frontal: Sequence[bool], spec: EngineSpec) -> Owners:
    """Looks for frontal views that are further from the usual one than a person's ever are.

    A head thrown back and a head bowed are as unlike as two people, but both are like it.
    """
    clarity = np.linalg.norm(faces, axis=1)
    views = directions(
        faces[np.asarray(frontal) & (clarity > LEAST_CLARITY * np.quantile(clarity, 0.75))]
    )
    if len(views) < 2 * FEWEST:
        return [0] * len(faces)
    cosines = views @ views.T
    nearest = np.argsort(-cosines, axis=1)
    usualness = np.take_along_axis(cosines, nearest[:, : max(FEWEST, len(views) // 4)], 1).mean(1)
    views = views[nearest[:, :FEWEST]].mean(axis=1)
    alike = spec.cohort.likeness(views, views)
    poles = list[int]()
    for view in np.argsort(-usualness).tolist():
        if (alike[view, poles] < spec.calibration.sitting_apart).all():
            poles.append(view)
    if len(poles) == 1:
        return [0] * len(faces)
    fits = spec.cohort.likeness(faces, views[poles])
    second, best = np.argsort(fits, axis=1)[:, -2:].T
    rows = np.arange(len(faces))
    span = 1 - alike[np.ix_(poles, poles)][best, second]
    plain = np.flatnonzero(fits[rows, best] - fits[rows, second] > PLAINLY * span)
    # A vague face between two of one person is theirs: a turn of the head, say.
    before = best[plain[np.maximum(np.searchsorted(plain, rows, "right") - 1, 0)]]
    after = best[plain[np.minimum(np.searchsorted(plain, rows), len(plain) - 1)]]
    return [int(one) if one == other else None for one, other in zip(before, after, strict=True)]


def by_time(faces: Floats, times: Sequence[float], spec: EngineSpec) -> Owners:
    """Looks for a time after which nothing is like anything before: a turned head comes back."""
    alike = spec.cohort.likeness(faces, faces)
    when = np.asarray(times)

    def parts(rows: np.ndarray) -> list[np.ndarray]:
        cuts = [
            (alike[np.ix_(before, after)].max(), before, after)
            for gap in GAPS
            for time in when[rows]
            if len(before := rows[when[rows] < time]) >= FEWEST_A_SIDE
            and len(after := rows[when[rows] > time + gap]) >= FEWEST_A_SIDE
        ]
        likest, before, after = min(cuts, key=lambda cut: cut[0], default=(1, rows, rows))
        is_cut = likest < spec.calibration.sitting_apart
        return parts(before) + parts(after) if is_cut else [rows]

    everyone = parts(np.arange(len(faces)))
    owners = {row: person for person, rows in enumerate(everyone) for row in rows}
    return [owners.get(row) for row in range(len(faces))]
