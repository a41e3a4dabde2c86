"""Fitting an engine's frozen part on the background: its face space, and its cohort."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.background import TURNED_OVER
from stableface.core.arrays import floats
from stableface.core.iss.face_space import FaceSpace, train_sga
from stableface.core.iss.isnn import Cohort, directions
from stableface.core.iss.locality import locality_space
from stableface.models.engines.spec import EngineSpec
from stableface.models.engines.table import ENGINES

# Galleries use the SGA. The others can take its place in `stableface evaluate`.
SPACES = {
    "sga": partial(train_sga, passes=20),
    "lpp": partial(locality_space, method="lpp"),
    "udp": partial(locality_space, method="udp"),
}
MIXTURES = 4
PARTS = 128
DRAWS = 9000
FEWEST_PEOPLE = 25  # behind each Gaussian, so that it describes a crowd


def fit_space(xs, tuning, space_name="sga"):
    learned = SPACES[space_name](xs, tuning.p)
    variances = learned.project(xs).var(axis=0)
    scales = variances**-tuning.levelling
    scales /= np.sqrt(scales**2 @ variances)  # so that all faces together vary by 1
    return FaceSpace(learned.mean, floats(learned.basis * scales[:, None]))


def draw_cohort(ys, people):
    """Draws from Gaussian mixtures of faces (count, p), so that the product ships nobody's face.

    `people` (count,) says whose each face is. One mixture leaves gaps between its parts, in which
    a real stranger would seem rare and so well matched. Several, cut differently, fill the gaps.
    """
    ys = directions(ys)
    random = np.random.default_rng(0)
    cuts = [KMeans(PARTS, n_init=1, random_state=seed).fit_predict(ys) for seed in range(MIXTURES)]
    members = [cut == part for cut in cuts for part in range(PARTS)]
    parts = [ys[each] for each in members if len(set(people[each])) >= FEWEST_PEOPLE]
    share = DRAWS / sum(map(len, parts))
    draws = [
        random.multivariate_normal(part.mean(axis=0), np.cov(part.T), round(share * len(part)))
        for part in parts
    ]
    return Cohort(random.permutation(np.vstack(draws)))


def fit_spec(name, clean, spoiled, space_name="sga"):
    """From the embedded background, whose people should never be enrolled under the result."""
    tuning = ENGINES[name].tuning
    everybody = [*clean, *spoiled]
    xs = np.array([each.x for each in everybody])
    space = fit_space(xs[: len(clean)], tuning, space_name)
    people = np.array([str(each.path) for each in everybody])
    ys = space.project(xs)
    no_face = directions(ys[[each.spoiling in TURNED_OVER for each in everybody]].mean(axis=0))
    return EngineSpec(name, tuning, space, draw_cohort(ys, people), no_face)
