import numpy as np
import pytest
from numpy.testing import assert_allclose

from stableface.core.arrays import floats
from stableface.core.iss.isnn import Cohort, Isnn, directions, template
from stableface.core.iss.subnet import train_subnet

P, M = 32, 28
AXES = np.eye(P, dtype=np.float32)


def around(centre, width, count, seed=0):
    return floats(centre + width * np.random.default_rng(seed).normal(size=(count, P)))


def isnn_of(faces, strangers):
    return Isnn(template(train_subnet(faces, M, 500), strangers, 0.3)[None], strangers)


@pytest.fixture
def strangers():
    return Cohort(around(0, 1, 500))


def test_only_unstable_directions_are_forgiven(strangers):
    isnn = isnn_of(around(AXES[0], 0.5 * AXES[1] + 0.01, 100), strangers)
    probes = floats([AXES[0], AXES[0] + 0.7 * AXES[1], AXES[0] + 0.7 * AXES[2]])
    centre, unstable, stable = isnn.stability(probes)[:, 0]
    assert centre == pytest.approx(1, abs=0.01)
    assert centre > unstable > stable + 0.05


def test_faces_that_vary_in_clarity_forgive_no_stranger(strangers):
    faces = floats(np.linspace(0.3, 1.7, 20)[:, None] * AXES[0])
    probes = around(0, 1, 50, seed=1)
    plain = strangers.likeness(probes, AXES[:1])
    assert_allclose(isnn_of(faces, strangers).stability(probes), plain, atol=1e-4)


def test_one_face_gives_its_likeness_at_any_length(strangers):
    face, probes = around(0, 1, 1, seed=2), around(0, 1, 5, seed=3)
    expected = strangers.likeness(directions(probes), 3 * face)
    assert_allclose(isnn_of(face, strangers).stability(probes), expected, atol=1e-5)


def test_strangers_of_a_closely_packed_kind_are_no_more_stable_than_others():
    kinds = [(AXES[0], 0.05), (-AXES[0], 0.5)]
    strangers = Cohort(np.vstack([around(*kind, 500) for kind in kinds]))
    for kind in kinds:
        isnn = isnn_of(around(*kind, 1, seed=4), strangers)
        assert isnn.stability(around(*kind, 100, seed=5)).max() < 0.3


def test_nobody_is_enrolled(strangers):
    assert Isnn(np.empty((0, 0)), strangers).stability(around(0, 1, 3)).shape == (3, 0)


def test_the_same_share_of_the_usual_distance_counts_for_less_where_faces_crowd():
    strangers = Cohort(np.vstack([around(AXES[0], 0.05, 300), around(-AXES[0], 0.5, 300)]))
    usual = strangers.around(floats([AXES[0], -AXES[0]]))
    crowded, sparse = strangers.stability(np.diag(usual / 4), usual, usual).diagonal()
    assert crowded < 0.5 and sparse == pytest.approx(0.75, abs=0.02)
