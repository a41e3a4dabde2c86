"""Each engine's frozen part of the ISNN: its face space, strangers and settings."""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import resources

import numpy as np

from core.arrays import Floats, floats
from core.iss.face_space import FaceSpace, train_sga
from core.iss.isnn import Strangers
from core.iss.locality import locality_space
from core.iss.naming import Calibration
from core.iss.strangers import draw_strangers
from core.iss.subnet import Subnet, SubnetLearner

DERIVATION = 1  # raise it when the same picture would give another vector or subnet


# Galleries use the SGA. The others can take its place in `stableface evaluate`.
SPACES: dict[str, Callable[[Floats, int], FaceSpace]] = {
    "sga": partial(train_sga, passes=40),
    "lpp": partial(locality_space, method="lpp"),
    "udp": partial(locality_space, method="udp"),
}


@dataclass(frozen=True)
class Tuning:
    p: int
    m: int
    steps: int  # of the ASGA's last replay
    # The SGA's outputs are scaled by their variance to minus this power. The strongest carry sex,
    # age and light, which look-alikes share; 0.5 would make all outputs equal.
    levelling: float
    mirrors_photos: bool
    calibration: Calibration


TUNINGS = {
    "deep": Tuning(
        p=72, m=64, steps=2000, levelling=0.15, mirrors_photos=True,
        calibration=Calibration(
            threshold=0.24, per_tenfold=0.03, per_strictness=0.04,
            doubt=0.03, even_odds=-0.04, steepness=35,
        ),
    ),
    "classic": Tuning(
        p=100, m=85, steps=4000, levelling=0.25, mirrors_photos=False,
        calibration=Calibration(
            threshold=0.4, per_tenfold=0.03, per_strictness=0.04,
            doubt=-0.1, even_odds=-0.175, steepness=14,
        ),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Recipe:
    name: str
    space: FaceSpace
    strangers: Strangers

    @property
    def tuning(self) -> Tuning:
        return TUNINGS[self.name]

    @property
    def calibration(self) -> Calibration:
        return self.tuning.calibration

    @cached_property
    def id(self) -> str:
        """Stamped on vectors and subnets, so that those of another recipe are never used."""
        digest = hashlib.sha256(self.space.basis.tobytes() + self.strangers.faces.tobytes())
        return f"{self.name}-{DERIVATION}-{digest.hexdigest()[:12]}"

    def learner(self, start: Subnet | None = None) -> SubnetLearner:
        return SubnetLearner(self.tuning.p, self.tuning.m, start)

    def train(self, faces: Floats) -> Subnet:
        return self.learner().finish(faces, self.tuning.steps)

    def to_bytes(self) -> bytes:
        packed = io.BytesIO()
        basis, strangers = (each.astype("<f2") for each in (self.space.basis, self.strangers.faces))
        np.savez(packed, mean=self.space.mean, basis=basis, strangers=strangers)
        return packed.getvalue()


@cache
def shipped_recipe(name: str, space_name: str = "sga") -> Recipe:
    with resources.files("assets").joinpath(f"{name}-{space_name}.npz").open("rb") as file:
        arrays = np.load(file)
        space = FaceSpace(floats(arrays["mean"]), floats(arrays["basis"]))
        return Recipe(name, space, Strangers(arrays["strangers"]))


def fit_recipe(name: str, xs: Floats, space_name: str = "sga") -> Recipe:
    """From one face each of many people (count, n), who should never be enrolled under it."""
    tuning = TUNINGS[name]
    learned = SPACES[space_name](xs, tuning.p)
    variances = learned.project(xs).var(axis=0)
    scales = variances**-tuning.levelling
    scales /= np.sqrt(scales**2 @ variances)  # so that all faces together vary by 1
    space = FaceSpace(learned.mean, floats(learned.basis * scales[:, None]))
    return Recipe(name, space, Strangers(draw_strangers(space.project(xs))))
