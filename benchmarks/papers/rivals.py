"""The twelve rivals of the ISS paper. docs/papers.md lists what it left open and what was chosen.

Each takes the training Faces and returns a function from x (count, n) to scores (count, people).
"""

from functools import partial

import numpy as np
from scipy.special import logsumexp, softmax
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import euclidean_distances
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline

P = 50
# Top, bottom, left and right of the eyes and the nose, as shares of the crop.
FEATURES = (0.1, 0.45, 0, 0.5), (0.1, 0.45, 0.5, 1), (0.35, 0.7, 0.25, 0.75)


def pca(x, components=P):
    return PCA(min(components, len(x) - 1, x.shape[1]), random_state=0).fit(x)


def residual(model, x):
    """The squared distance from a PCA's subspace."""
    return ((x - model.mean_) ** 2).sum(axis=1) - (model.transform(x) ** 2).sum(axis=1)


def best_of_each(scores, person):
    return np.column_stack([scores[:, person == each].max(axis=1) for each in np.unique(person)])


def nearest_neighbour(embed, train):
    gallery = embed(train.x)
    return lambda x: best_of_each(-euclidean_distances(embed(x), gallery), train.person)


def eigenface(train, dropped=0):
    model = pca(train.x, P + dropped)
    return nearest_neighbour(lambda x: model.transform(x)[:, dropped:], train)


def fisherface(train):
    x = train.x
    kept = min(len(x) - len(np.unique(train.person)), x.shape[1] - 1)
    model = make_pipeline(PCA(kept), LinearDiscriminantAnalysis()).fit(x, train.person)
    return nearest_neighbour(model.transform, train)


def kpca(train):
    model = KernelPCA(min(P, len(train.person) - 1), kernel="rbf", eigen_solver="randomized")
    model.set_params(gamma=1 / train.crops[0].size, random_state=0)
    return nearest_neighbour(model.fit(train.x).transform, train)


def eigenfeatures(train):
    rows, columns = train.crops.shape[1:]
    pixels = np.arange(rows * columns).reshape(rows, columns)
    regions = [pixels.ravel()] + [
        pixels[
            int(top * rows) : int(bottom * rows), int(left * columns) : int(right * columns)
        ].ravel()
        for top, bottom, left, right in FEATURES
    ]
    models = [(region, pca(train.x[:, region])) for region in regions]
    return nearest_neighbour(
        lambda x: np.hstack([model.transform(x[:, region]) for region, model in models]), train
    )


def fss(train):
    x = train.x
    models = [pca(x[train.person == each]) for each in np.unique(train.person)]
    return lambda x: -np.column_stack([residual(model, x) for model in models])


def bayes(train):
    """The log-odds that a difference of two faces is within a person, by two subspace densities."""
    gallery = train.x
    person = train.person
    random = np.random.default_rng(0)
    firsts = random.integers(len(person), size=5000)
    seconds = [
        random.choice(np.flatnonzero((person == person[first]) == (number < 1000)))
        for number, first in enumerate(firsts)
    ]
    gaps = gallery[firsts] - gallery[seconds]
    within, between = (pca(np.vstack([each, -each])) for each in (gaps[:1000], gaps[1000:]))

    def score(x):
        whole = euclidean_distances(x, gallery, squared=True)

        def mahalanobis(model):
            def inside(scale):
                ours, theirs = (model.transform(each) / scale for each in (x, gallery))
                return euclidean_distances(ours, theirs, squared=True)

            return (
                inside(np.sqrt(model.explained_variance_))
                + (whole - inside(1)) / model.noise_variance_
            )

        return best_of_each(mahalanobis(between) - mahalanobis(within), person)

    return score


def pdbnn(train, epochs=10, centre_rate=1e-6, variance_rate=1e-4):
    """A mixture for each person, then reinforced and anti-reinforced learning on the mistakes."""
    model = pca(train.x)
    ys = model.transform(train.x).astype(float)
    people = [ys[train.person == each] for each in np.unique(train.person)]
    parts = max(1, min(6, min(map(len, people)) // 2))
    floor = 0.01 * model.explained_variance_.mean()
    fit = partial(GaussianMixture, parts, covariance_type="diag", reg_covar=floor, random_state=0)
    mixtures = [fit().fit(each) for each in people]
    weights, centres, variances = (
        np.array([getattr(each, name) for each in mixtures])
        for name in ("weights_", "means_", "covariances_")
    )

    def log_parts(y):  # (count, people, parts)
        quadratic = y**2 @ (1 / variances).mT - 2 * y @ (centres / variances).mT
        constant = (centres**2 / variances + np.log(variances)).sum(axis=2)
        return np.log(weights) - (quadratic.transpose(1, 0, 2) + constant) / 2

    for _ in range(epochs):
        logs = log_parts(ys)
        winners = logsumexp(logs, axis=2).argmax(axis=1)
        for index in np.flatnonzero(winners != train.person):
            for sign, who in ((1, train.person[index]), (-1, winners[index])):
                share = sign * softmax(logs[index, who])[:, None]
                gap = ys[index] - centres[who]
                centres[who] += centre_rate * share * gap / variances[who]
                variances[who] += variance_rate * share * (gap**2 / variances[who] - 1) / 2
    return lambda x: logsumexp(log_parts(model.transform(x).astype(float)), axis=2)


def view_based(method, train):
    """One model a view. A test face goes to the view whose eigenfaces fit it best."""
    views = [train[train.view == view] for view in np.unique(train.view)]
    models = [(pca(each.x), method(each), np.unique(each.person)) for each in views]

    def score(x):
        nearest = np.argmin([residual(space, x) for space, _, _ in models], axis=0)
        scores = np.full((len(x), train.person.max() + 1), -np.inf)
        for view in np.unique(nearest):
            _, model, people = models[view]
            scores[np.ix_(nearest == view, people)] = model(x[nearest == view])
        return scores

    return score


RIVALS = {
    "PDBNN": pdbnn,
    "FSS": fss,
    "Bayes": bayes,
    "Fisherface": fisherface,
    "Eigenface": eigenface,
    "Eigenface-3": partial(eigenface, dropped=3),
    "Eigenfeature+Eigenface": eigenfeatures,
    "KPCA": kpca,
}
VIEW_BASED = {
    "V-Bayes": partial(view_based, bayes),
    "V-Fisherface": partial(view_based, fisherface),
    "V-Eigenface": partial(view_based, eigenface),
    "V-(Eigenface-3)": partial(view_based, RIVALS["Eigenface-3"]),
}
