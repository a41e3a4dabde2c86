"""Making up strangers, so that the product ships nobody's face."""

import numpy as np

from core.arrays import Floats, floats
from core.iss.isnn import distances

MIXTURES, PARTS, DRAWS = 8, 16, 4000
FEWEST_PEOPLE = 25  # behind each Gaussian, so that it describes a crowd


def _clusters(ys: Floats, random: np.random.Generator) -> list[Floats]:
    """k-means."""
    centres = random.choice(ys, PARTS, replace=False)
    for _ in range(20):
        nearest = distances(ys, centres).argmin(axis=1)
        clusters = [ys[nearest == part] for part in np.unique(nearest)]
        centres = floats([each.mean(axis=0) for each in clusters])
    return [each for each in clusters if len(each) >= FEWEST_PEOPLE]


def draw_strangers(ys: Floats, seed: int = 0) -> Floats:
    """Draws from Gaussian mixtures fitted to one face each of many people (count, p).

    One mixture leaves gaps between its parts, in which a real stranger would seem rare and so
    well matched. Several, cut differently, fill each other's gaps.
    """
    random = np.random.default_rng(seed)
    parts = [part for _ in range(MIXTURES) for part in _clusters(ys, random)]
    share = DRAWS / sum(map(len, parts))
    draws = [
        random.multivariate_normal(part.mean(axis=0), np.cov(part.T), round(share * len(part)))
        for part in parts
    ]
    return floats(np.vstack(draws))
