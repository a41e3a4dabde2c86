"""The kernels against NumPy."""

from functools import partial

import numpy as np

from benchmarks import equations, scenes
from benchmarks.speed.setups import best_of, ms
from stableface.core.arrays import floats
from stableface.core.iss import kernels
from stableface.core.iss.isnn import directions
from stableface.core.iss.learning import random_orthonormal
from stableface.models.engines.engine import load_engine
from stableface.models.engines.table import ENGINES


def matching(options):
    engine = load_engine("deep")
    picture = next(scenes.clip("fadg0-day2"))
    spec = engine.spec
    faces = engine.front_end.detect(picture)
    y = directions(engine.embed(picture, faces))
    template = spec.template(spec.train(spec.cohort.faces[:50]))
    p = y.size
    embedding = best_of(partial(engine.embed, picture, faces), 10)
    table = {}
    for people in (1000, 10_000):
        templates = floats([template] * people)
        isnn = spec.isnn(templates)
        rows = floats(templates[:, : len(template) // p * p].reshape(people, -1, p))

        def by_blas(rows=rows):
            along = (rows.reshape(-1, p) @ y[0]).reshape(rows.shape[:2])
            return 2 - 2 * along[:, 0] - np.einsum("kj,kj->k", along[:, 1:], along[:, 1:])

        by_einsum = partial(equations.discounted_gaps, rows[:, 1:], rows[:, 0], y[0])
        whole = best_of(partial(isnn.stability, y), 20)
        kernel = best_of(partial(kernels.discounted_gaps, templates, y), 20)
        table[f"{people:,} people"] = {
            "whole match, ms": ms(whole),
            "of an embedding": round(whole / embedding, 2),
            "kernel, ms": ms(kernel),
            "best NumPy, ms": ms(min(best_of(form, 20) for form in (by_blas, by_einsum))),
        }
    return table


def learning(options):
    random = np.random.default_rng(0)
    steps = 200
    table = {}
    deep = ENGINES["deep"].tuning
    classic = ENGINES["classic"].tuning
    for name, kernel, equation, shape in (
        ("ASGA, deep", kernels.asga_steps, equations.asga_step, (deep.m, deep.p)),
        ("ASGA, the paper's", kernels.asga_steps, equations.asga_step, (20, 50)),
        ("SGA, deep", kernels.sga_steps, equations.sga_step, (deep.p, 128)),
        ("SGA, classic", kernels.sga_steps, equations.sga_step, (classic.p, 2310)),
    ):
        weights = random_orthonormal(*shape, random)
        rates = floats([1e-4] * steps)
        inputs = floats(random.normal(0, shape[1] ** -0.5, (steps, shape[1])))
        theirs = best_of(partial(equation, weights, inputs[0], rates[0]), 100)
        ours = best_of(partial(kernel, weights, inputs, rates), 2) / steps
        figures = {"NumPy, µs": round(1e6 * theirs, 1), "kernel, µs": round(1e6 * ours, 1)}
        table[name] = figures | {"ratio": round(theirs / ours, 1)}
    return table
