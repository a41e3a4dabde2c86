import platform

import numpy as np
import pytest
from numba import njit
from numpy.testing import assert_allclose

from benchmarks import equations
from stableface.core.arrays import floats
from stableface.core.iss import kernels
from stableface.core.iss.isnn import directions


@pytest.fixture
def draw():
    random = np.random.default_rng(0)
    return lambda *shape: floats(random.normal(0, 0.3, shape))


@pytest.mark.parametrize(
    ("kernel", "equation"),
    [(kernels.sga_steps, equations.sga_step), (kernels.asga_steps, equations.asga_step)],
)
def test_learning_rules_follow_their_equations(draw, kernel, equation):
    weights = draw(5, 19)
    inputs = draw(8, 19)
    rates = floats(np.linspace(0.05, 0.01, 8))
    expected = weights.astype(float)
    for each, rate in zip(inputs, rates, strict=True):
        expected = equation(expected, each, rate)
    kernel(weights, inputs, rates)
    assert_allclose(weights, expected, atol=1e-5)


def test_orthonormalise_is_gram_schmidt(draw):
    rows = draw(6, 11)
    q, r = np.linalg.qr(rows.T)
    kernels.orthonormalise(rows)
    assert_allclose(rows, (q * np.sign(r.diagonal())).T, atol=1e-5)


def test_projection_and_the_papers_stabilities(draw):
    weights, centres, y, trained = draw(3, 4, 9), draw(3, 9), draw(9), draw(7, 4)
    z = np.einsum("kmp,kp->km", weights, y - centres)
    starts = np.array([0, 1, 5, 7])
    groups = np.split(trained, starts[1:-1])
    means = [np.linalg.norm(own - each, axis=1).mean() for own, each in zip(z, groups, strict=True)]
    assert_allclose(kernels.project(weights, centres, y), z, atol=1e-6)
    assert_allclose(-kernels.norm_stability(weights, centres, y), np.linalg.norm(z, axis=1), 1e-5)
    assert_allclose(-kernels.average_stability(weights, centres, trained, starts, y), means, 1e-5)


def test_discounted_gaps(draw):
    centres = directions(draw(5, 20))
    ys = directions(draw(2, 20))
    discounts = draw(5, 3, 20) / 3
    discounts -= np.einsum("kji,ki,kl->kjl", discounts, centres, centres)
    templates = np.hstack([centres, discounts.reshape(5, -1), draw(5, 1)])
    expected = [equations.discounted_gaps(discounts, centres, y) for y in ys]
    assert_allclose(kernels.discounted_gaps(templates, ys), expected, rtol=1e-5)


@pytest.mark.parametrize("name", ["sga_steps", "asga_steps", "discounted_gaps"])
def test_hot_kernels_compile_to_vector_instructions(draw, name):
    kernel = getattr(kernels, name)
    fresh = njit(fastmath=kernel.targetoptions["fastmath"], error_model="numpy")(kernel.py_func)
    shapes = [(2, 17), (2, 8)] if name.startswith("dis") else [(2, 8), (2, 8), (2,)]
    fresh(*(draw(*shape) for shape in shapes))  # cached code can't be inspected
    wanted = "mulps" if platform.machine() in ("x86_64", "AMD64") else ".4s"
    assembly = fresh.inspect_asm(fresh.signatures[0])
    assert wanted in assembly or "vfmadd231ps" in assembly
