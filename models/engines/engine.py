"""An engine: a front end that gives x, and the frozen spec that takes it from there."""

import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Detection
from stableface.core.progress import Progress, ignore
from stableface.core.quality import SOFT, Flaw, Quality
from stableface.models.engines import networks
from stableface.models.engines.front_end import FrontEnd, central
from stableface.models.engines.spec import EngineSpec, shipped_spec
from stableface.models.engines.table import ENGINES
from stableface.models.engines.upright import Upright, find_upright
from stableface.models.faces.quality import assess
from stableface.models.faces.samples import Sample

# Two sharpnesses, and for each how many times the least clarity a face needs to be no smear.
SMEARED = (0.34, SOFT), (2.0, 1.4)


class Examined(NamedTuple):
    y: Floats  # (p,)
    quality: Quality


@dataclass(frozen=True)
class Engine:
    front_end: FrontEnd
    spec: EngineSpec

    @property
    def name(self) -> str:
        return self.spec.name

    def embed(self, picture: Picture, faces: Sequence[Detection]) -> Floats:
        """y for each face. Its direction says who it is, its length how clearly. (faces, p)"""
        return self.spec.space.project(self.front_end.embed(picture, faces))

    def find_upright(self, picture: Picture) -> Upright:
        """The faces of a photo, which is turned if it lies on its side or upside down."""
        return find_upright(picture, self.front_end, self.spec)

    def examine(
        self, picture: Picture, face: Detection, quality: Quality | None = None
    ) -> Examined:
        """A face may be named or enrolled exactly when this finds no flaw in it."""
        quality = quality or assess(picture, face)
        (y,) = self.embed(picture, [face])
        if quality.flaw is None and not self.spec.is_clear(y):
            quality = quality.spoiled_by(Flaw.UNCLEAR)
        return Examined(y, quality)

    def judge_smear(self, y: Floats, quality: Quality, is_known: bool = False) -> Quality:
        """Flawed if blur has cost the face its likeness: the softer, the clearer y must be.

        One that `is_known` beyond doubt has kept its likeness.
        """
        if quality.flaw or not quality.soft:
            return quality
        least = np.interp(quality.sharpness, *SMEARED) * self.spec.tuning.least_clarity
        is_faint = not is_known and self.spec.clarity(y) < least
        is_smeared = quality.sharpness < SMEARED[0][0] or is_faint
        return quality.spoiled_by(Flaw.BLURRED) if is_smeared else quality

    def main_face(self, picture: Picture) -> Floats:
        """The x of the face nearest the centre of a photo, if it is usable. (0 or 1, n)"""
        upright = self.find_upright(picture)
        face = central(upright.picture, upright.faces)
        faces = [face] if face and assess(upright.picture, face).flaw is None else []
        return self._clear(self.front_end.embed(upright.picture, faces))

    def inputs(self, sample: Sample) -> Floats:
        """The x that a sample teaches (views, n): none if this engine sees no clear face in it.

        A photo also teaches its mirror image. Video has variety enough without.
        """
        picture = sample.picture()
        front_end = self.front_end
        face: Detection | None = sample.face
        if (sample.face.landmarks is not None) != front_end.has_landmarks:  # the other engine's
            face = front_end.redetect(picture, sample.face)
        xs = self._clear(front_end.embed(picture, [face] if face else []))
        if face and len(xs) and sample.time is None and self.spec.tuning.mirrors_photos:
            return np.vstack([xs, front_end.embed(picture, [face], mirrored=True)])
        return xs

    def vectors(self, sample: Sample) -> Floats:
        """The same as y. (views, p)"""
        return self.spec.space.project(self.inputs(sample))

    def _clear(self, xs: Floats) -> Floats:
        return xs[self.spec.is_clear(self.spec.space.project(xs))]


@cache
def load_front_end(name: str) -> FrontEnd:
    networks.require(ENGINES[name].networks)
    front_end: FrontEnd = pkgutil.resolve_name(ENGINES[name].front_end)()
    return front_end


def load_engine(name: str, progress: Progress = ignore, download: bool = True) -> Engine:
    """Raises NetworksMissing if its networks are neither here nor to be had."""
    info = ENGINES[name]
    if download and networks.missing(info.networks):
        networks.download(info.networks, progress)
        with suppress(networks.NetworksMissing):  # whatever needs one tries again, and says so
            networks.download(info.extras, progress)
    return Engine(load_front_end(name), shipped_spec(name))
