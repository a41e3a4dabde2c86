"""Noticing that one person has turned into another with no break in the picture.

In a dissolve each face is like the last, and only the ends differ. Both functions give each of the
faces (count, p) of one sitting its person's number, and None to a blend of two.
"""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.iss.isnn import directions
from models.engines.recipes import Recipe

FEWEST = 3  # faces: one odd frame is not a person
LEAST_CLARITY = 0.85  # of the sitting's usual
PLAINLY = 0.6  # of the way between two people, by which a face must be nearer to its own
GAPS = 1.5, 3.0  # seconds that a change may take


def by_clear_views(faces: Floats, clear: Sequence[bool], recipe: Recipe) -> list[int | None]:
    """Looks for clear views that are further apart than one person's ever are in a sitting."""
    clarity = np.linalg.norm(faces, axis=1)
    views = directions(faces[np.asarray(clear) & (clarity > LEAST_CLARITY * np.median(clarity))])
    if len(views) < 2 * FEWEST:
        return [0] * len(faces)
    views = views[np.argsort(-views @ views.T, axis=1)[:, :FEWEST]].mean(axis=1)
    alike = recipe.strangers.likeness(views, views)
    poles = [int(alike.min(axis=1).argmin())]
    while (to_poles := alike[poles].max(axis=0)).min() < recipe.calibration.sitting_apart:
        poles.append(int(to_poles.argmin()))
    if len(poles) == 1:
        return [0] * len(faces)
    fits = recipe.strangers.likeness(faces, views[poles])
    second, best = np.argsort(fits, axis=1)[:, -2:].T
    rows, span = np.arange(len(faces)), 1 - alike[np.ix_(poles, poles)][best, second]
    plain = fits[rows, best] - fits[rows, second] > PLAINLY * span
    return [int(pole) if is_plain else None for pole, is_plain in zip(best, plain, strict=True)]


def by_time(faces: Floats, times: Sequence[float], recipe: Recipe) -> list[int | None]:
    """For an engine that can't see pose, to which a turned head is as strange as another person.

    A turned head comes back. So this looks for a time after which nothing is like anything before.
    """
    alike, when = recipe.strangers.likeness(faces, faces), np.asarray(times)

    def parts(rows: np.ndarray) -> list[np.ndarray]:
        cuts = [
            (alike[np.ix_(before, after)].max(), before, after)
            for gap in GAPS
            for time in when[rows]
            if len(before := rows[when[rows] < time]) > FEWEST
            and len(after := rows[when[rows] > time + gap]) > FEWEST
        ]
        likest, before, after = min(cuts, key=lambda cut: cut[0], default=(1, rows, rows))
        is_cut = likest < recipe.calibration.sitting_apart
        return parts(before) + parts(after) if is_cut else [rows]

    owners = {
        row: person for person, rows in enumerate(parts(np.arange(len(faces)))) for row in rows
    }
    return [owners.get(row) for row in range(len(faces))]
