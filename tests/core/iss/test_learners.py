import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from stableface.core.arrays import floats
from stableface.core.iss.face_space import train_sga
from stableface.core.iss.measures import PAPER_MEASURES
from stableface.core.iss.subnet import SubnetLearner, train_subnet

P, M = 12, 8


def cloud(seed, count=300):
    """Four wide directions and eight narrow ones, turned at random, away from the origin."""
    random = np.random.default_rng(seed)
    turn = np.linalg.qr(random.normal(size=(P, P)))[0]
    widths = np.array([0.5, 0.4, 0.35, 0.3] + [0.05] * M)
    return floats(random.normal(size=(count, P)) * widths @ turn + random.normal(size=P))


def eigenvectors(points):
    return np.linalg.eigh(np.cov(points.T))[1].T  # the least variance first


def cosine_between(rows, other_rows):
    """Of the widest angle between two subspaces."""
    return np.linalg.svd(rows @ other_rows.T, compute_uv=False).min()


def test_sga_finds_the_principal_subspace():
    points = cloud(0)
    assert cosine_between(train_sga(points, 4).basis, eigenvectors(points)[-4:]) > 0.999


def test_asga_finds_the_minor_subspace():
    points = cloud(1)
    subnet = train_subnet(points, M, 2000)
    assert cosine_between(subnet.weights, eigenvectors(points)[:M]) > 0.995
    assert_allclose(subnet.project(points).mean(axis=0), 0, atol=1e-5)
    assert_allclose(subnet.variances, np.linalg.eigvalsh(np.cov(points.T))[M:], rtol=0.02)


def test_a_subnet_grown_face_by_face_agrees_with_one_trained_at_once():
    points = cloud(2, 100)
    learner = SubnetLearner(P, M)
    for count in range(1, len(points)):
        learner.replay(points[:count], 16)
    grown = learner.finish(points, 500)
    assert cosine_between(grown.weights, train_subnet(points, M, 2000).weights) > 0.99


def test_a_learner_continues_from_a_subnet_and_leaves_it_alone():
    points = cloud(3)
    first = train_subnet(points, M, 2000)
    kept = first.weights.copy()
    continued = SubnetLearner(P, M, first).finish(points, 8)
    assert cosine_between(continued.weights, kept) > 0.9
    assert cosine_between(SubnetLearner(P, M).finish(points, 8).weights, kept) < 0.9
    assert_array_equal(first.weights, kept)


def test_training_is_seeded():
    assert_array_equal(*(train_subnet(cloud(4), M, 100).weights for _ in range(2)))


@given(
    seed=st.integers(0, 1000),
    nms=st.sampled_from([1, 2, 3, 40]),
    copies=st.sampled_from([1, 25]),
    scale=st.sampled_from([0, 1e-30, 1e-6, 1, 1e6, 1e15]),
    outlier=st.sampled_from([1, 1000]),
)
def test_weights_stay_finite_and_orthonormal(seed, nms, copies, scale, outlier):
    points = np.repeat(cloud(seed, nms), copies, axis=0) * np.float32(scale)
    points[0] *= outlier
    for rows in (train_sga(points, 5).basis, train_subnet(points, M, 201).weights):
        assert_allclose(rows @ rows.T, np.eye(len(rows)), atol=1e-4)


@pytest.mark.parametrize("measure", PAPER_MEASURES.values())
def test_the_argmax_of_each_measure_names_the_person(measure):
    people = [cloud(seed) for seed in range(4)]
    faces = [each[:250] for each in people]
    score = measure([train_subnet(each, M, 1000) for each in faces], faces)
    for person, each in enumerate(people):
        assert (score(each[250:]).argmax(axis=1) == person).all()


def test_iss2_is_the_mahalanobis_distance():
    points, probes = cloud(5), cloud(6, 3)
    subnet = train_subnet(points, M, 1000)
    inverse = np.linalg.inv(np.cov(subnet.project(points).T, ddof=0))
    z = subnet.project(probes)
    expected = np.sqrt(np.einsum("ki,ij,kj->k", z, inverse, z))
    assert_allclose(-PAPER_MEASURES["ISS2"]([subnet], [points])(probes)[:, 0], expected, rtol=2e-3)
