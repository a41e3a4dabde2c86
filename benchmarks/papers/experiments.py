"""The experiments of the ISS paper on one set of faces, and the comment's of LPP against UDP."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.stats import ttest_rel
from sklearn.preprocessing import normalize

from benchmarks.papers import iss
from benchmarks.papers.rivals import RIVALS, VIEW_BASED, nearest_neighbour, pca
from stableface.core.iss.locality import locality_space

SIGNIFICANCE = 0.025
LOCALITY_DIMENSIONS = 100


def ranks(scores, person):
    """Percent of faces whose person is among the first 1, 2 and 3. A tie counts against."""
    place = (scores >= scores[np.arange(len(person)), person, None]).sum(axis=1)
    return [100 * np.mean(place <= rank) for rank in (1, 2, 3)]


def _mean(values):
    return np.round(np.mean(values, axis=0), 2).tolist()


class Study:
    def __init__(self, faces):
        self._folds = faces.folds()
        self._tests = [test for _, test in self._folds]
        self._rivals = RIVALS | (VIEW_BASED if faces.view is not None else {})

    @cached_property
    def _networks(self):
        return [iss.Network(train) for train, _ in self._folds]

    @cached_property
    def _measures(self):
        return [network.measures() for network in self._networks]

    def _trained(self, method):
        """One model for each fold."""
        if method in self._rivals:
            return (self._rivals[method](train) for train, _ in self._folds)
        return (each[method] for each in self._measures)

    @staticmethod
    def _scored(models, tests):
        return np.array([ranks(m(t.x), t.person) for m, t in zip(models, tests, strict=True)])

    @cached_property
    def _ranks(self):
        methods = [*self._measures[0], *self._rivals]
        return {each: self._scored(self._trained(each), self._tests) for each in methods}

    def comparison(self):
        """Tables III to V, and Fig. 10."""
        return {method: _mean(folds) for method, folds in self._ranks.items()}

    def t_tests(self):
        """1 where ISS1 is significantly better, -1 where it is worse, and otherwise 0."""

        def verdict(ours, theirs):
            if np.ptp(ours - theirs) == 0:  # no variance to test against
                return int(np.sign(ours - theirs)[0])
            better, worse = (
                ttest_rel(ours, theirs, alternative=side) for side in ("greater", "less")
            )
            return int(better.pvalue < SIGNIFICANCE) - int(worse.pvalue < SIGNIFICANCE)

        ours = self._ranks["ISS1"]
        return {
            method: [verdict(ours[:, rank], theirs[:, rank]) for rank in range(3)]
            for method, theirs in self._ranks.items()
            if method != "ISS1"
        }

    def distances(self):
        """Table I, for x scaled to unit length."""
        same = []
        different = []
        for model, test in zip(self._trained("ISS1"), self._tests, strict=True):
            lengths = -model(test.x) / np.sqrt(test.crops[0].size)
            own = test.person[:, None] == np.arange(lengths.shape[1])
            same.append(float(lengths[own].mean()))
            different.append(float(lengths[~own].mean()))
        same, different = np.mean(same), np.mean(different)
        figures = {"same": same, "different": different, "ratio": same / different}
        return {"ISS1": {name: round(value, 4) for name, value in figures.items()}}

    def missing(self):
        """Fig. 8: rank 1 when a share of the test faces' pixels is set to zero."""
        random = np.random.default_rng(0)

        def holed(test, percent):
            return replace(
                test, crops=test.crops * (100 * random.random(test.crops.shape) >= percent)
            )

        tests = {
            percent: [holed(each, percent) for each in self._tests] for percent in range(0, 30, 5)
        }
        table = {}
        for method in ("ISS1", "PDBNN", "FSS"):
            models = list(self._trained(method))
            table[method] = {
                key: _mean(self._scored(models, each))[0] for key, each in tests.items()
            }
        return table

    def sweep(self):
        """Fig. 9: rank 1 against m, with a quarter of the ASGA steps."""

        def first(m):
            models = (each.measures(m, iss.STEPS // 4)["ISS1"] for each in self._networks)
            return _mean(self._scored(models, self._tests))[0]

        return {"ISS1": {m: first(m) for m in range(2, iss.P + 1, 2)}}


def locality(faces, sizes=(2, 3, 5, 10, 20, 50, 100), draws=3):
    """Rank 1 of the nearest neighbour by angle, against training images a person."""

    def first(method, size, draw):
        order = np.random.default_rng(draw).permutation(len(faces.person))
        chosen = np.zeros(len(order), bool)
        for person in np.unique(faces.person):
            chosen[order[faces.person[order] == person][:size]] = True
        train = faces[chosen]
        test = faces[~chosen]
        if method == "PCA":
            project = pca(train.x, LOCALITY_DIMENSIONS).transform
        else:
            project = locality_space(train.x, LOCALITY_DIMENSIONS, method.lower()).project
        return ranks(
            nearest_neighbour(lambda x: normalize(project(x)), train)(test.x), test.person
        )[0]

    return {
        method: {
            size: _mean([first(method, size, draw) for draw in range(draws)]) for size in sizes
        }
        for method in ("LPP", "UDP", "PCA")
    }
