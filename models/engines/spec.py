"""Each engine's frozen part of the ISNN: its face space, cohort and tuning."""

import hashlib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, floats
from stableface.core.iss.face_space import FaceSpace
from stableface.core.iss.isnn import Cohort, Isnn, directions, template
from stableface.core.iss.naming import Calibration
from stableface.core.iss.subnet import Subnet, SubnetLearner, train_subnet
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.models.engines.table import ENGINES, Tuning

DERIVATION = 3  # raise it when the same picture would give another vector, subnet or template
FAINT = 1.5  # times the least clarity
STEPS_A_FACE = 40  # at most: a few faces are soon learned


@dataclass(frozen=True)
class EngineSpec:
    name: str
    tuning: Tuning
    space: FaceSpace
    cohort: Cohort
    no_face: Floats  # (p,): the direction in which the network puts what it can't read

    @property
    def calibration(self) -> Calibration:
        return self.tuning.calibration

    @cached_property
    def id(self) -> str:
        """Stamped on what is derived, so that nothing of another spec is ever used."""
        # The cohort's signs, because their last digits may differ between processors.
        digest = hashlib.sha256(self.space.basis.tobytes() + (self.cohort.faces > 0).tobytes())
        digest.update(f"{self.tuning.m} {self.tuning.halving} {self.tuning.least_clarity}".encode())
        return f"{self.name}-{DERIVATION}-{digest.hexdigest()[:12]}"

    def clarity(self, ys: Floats) -> Floats:
        """About 1 for a usual face, and less for a spoiled one or a thing. (..., p) → (...)"""
        return floats(np.linalg.norm(ys, axis=-1) - (ys @ self.no_face).clip(0))

    def is_clear(self, ys: Floats) -> NDArray[np.bool_]:
        """Whether the network saw enough of a face to tell it from others."""
        return self.clarity(ys) >= self.tuning.least_clarity

    def is_faint(self, y: Floats) -> bool:
        """Clear enough to be named, but not to be believed against other views."""
        return bool(self.clarity(y) < FAINT * self.tuning.least_clarity)

    def operating_point(self, people: int = 0, strictness: str = "balanced") -> OperatingPoint:
        threshold = self.calibration.threshold_for(people, strictness)
        return OperatingPoint(self.calibration, threshold, self.cohort.likeness)

    def learner(self, start: Subnet | None = None) -> SubnetLearner:
        return SubnetLearner(self.tuning.p, self.tuning.m, start)

    def train(self, faces: Floats, learner: SubnetLearner | None = None) -> Subnet:
        """From scratch, or on from what a `learner` has practised."""
        steps = min(self.tuning.steps, STEPS_A_FACE * len(faces))
        return (learner or self.learner()).finish(faces, steps)

    def template(self, subnet: Subnet) -> Floats:
        return template(subnet, self.cohort, self.tuning.halving)

    def isnn(self, templates: Floats) -> Isnn:
        """(people, k)"""
        return Isnn(templates, self.cohort)

    def warm_up(self) -> None:
        """Load Numba and the kernels now, which the first face or edit would otherwise wait for."""
        faces = self.cohort.faces[:2]
        subnet = train_subnet(faces, self.tuning.m, steps=1)
        self.isnn(self.template(subnet)[None]).stability(faces)

    def resized(self, p: int, m: int) -> EngineSpec:
        """With the first p outputs of the face space, scaled to vary by about 1 again."""
        kept = float((self.cohort.faces[:, :p] ** 2).sum(axis=1).mean())
        space = FaceSpace(self.space.mean, floats(self.space.basis[:p] / np.sqrt(kept)))
        cohort = Cohort(self.cohort.faces[:, :p])
        return EngineSpec(
            self.name,
            replace(self.tuning, p=p, m=m),
            space,
            cohort,
            directions(self.no_face[:p]),
        )


@cache
def shipped_spec(name: str, space_name: str = "sga") -> EngineSpec:
    with (
        resources.files("stableface.assets").joinpath(f"{name}-{space_name}.npz").open("rb") as file
    ):
        arrays = np.load(file)
        space = FaceSpace(floats(arrays["mean"]), floats(arrays["basis"]))
        return EngineSpec(
            name,
            ENGINES[name].tuning,
            space,
            Cohort(arrays["strangers"]),
            floats(arrays["no_face"]),
        )
