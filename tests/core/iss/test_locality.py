"""The claims of Deng et al.'s comment on LPP and UDP."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import kneighbors_graph

from stableface.core.arrays import floats
from stableface.core.iss.locality import (
    global_scatter,
    local_scatter,
    locality_space,
    neighbour_graph,
)

X = np.random.default_rng(0).normal(size=(600, 5)) * [1, 2, 1.5, 1, 1.2]


def affinity(edges):
    matrix = np.zeros((len(X), len(X)))
    matrix[tuple(edges.T)] = 1
    return matrix + matrix.T


def test_the_graph_joins_nearest_neighbours():
    directed = kneighbors_graph(X, 4).toarray()
    assert (affinity(neighbour_graph(X, 4)) == np.maximum(directed, directed.T)).all()


def test_equation_3_the_local_scatters_are_equivalent():
    edges = neighbour_graph(X, 4)
    laplacian = np.diag(affinity(edges).sum(axis=1)) - affinity(edges)
    assert_allclose(local_scatter(X, edges), X.T @ laplacian @ X / len(X) ** 2)


def test_equations_6_and_7_lpp_weighs_by_degree():
    edges = neighbour_graph(X, 4)
    degrees = affinity(edges).sum(axis=1)
    mean, scatter = global_scatter(X, edges, "lpp")
    assert_allclose(mean, np.average(X, axis=0, weights=degrees))
    assert_allclose(scatter, np.cov(X.T, aweights=degrees, ddof=0))


def test_equation_8_projections_are_identical_only_at_uniform_degree():
    def agreement(edges):
        lpp, udp = (locality_space(floats(X), 3, method, edges).basis for method in ("lpp", "udp"))
        return np.abs((lpp * udp).sum(axis=1)).min()

    circle = np.column_stack([np.arange(len(X)), np.roll(np.arange(len(X)), 1)])
    assert agreement(circle) == pytest.approx(1, abs=1e-6)
    assert agreement(neighbour_graph(X, 4)) < 0.9999


@pytest.mark.parametrize("method", ["lpp", "udp"])
def test_figure_1_both_separate_two_gaussian_clusters(method):
    """The clusters are long and side by side, so the principal axis would mix them."""
    cluster = np.random.default_rng(1).normal(size=(2, 100, 2)) * [0.25, 4]
    points = floats(np.vstack(cluster + np.array([[[-2, 0]], [[2, 0]]])))
    left, right = np.split(locality_space(points, 1, method).project(points)[:, 0], 2)
    assert left.max() < right.min() or right.max() < left.min()
    assert abs(np.linalg.eigh(np.cov(points.T))[1][1, -1]) > 0.9


@pytest.mark.parametrize("method", ["lpp", "udp"])
def test_fewer_samples_than_dimensions(method):
    random = np.random.default_rng(2)
    points = floats(random.normal(size=(2, 8, 500)) * 0.3 + random.normal(size=(2, 1, 500)))
    first, second = locality_space(points.reshape(16, 500), 2, method).project(points)[..., 0]
    assert abs(first.mean() - second.mean()) > 10 * (first.std() + second.std())
