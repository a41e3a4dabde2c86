"""An engine: eyes that give x, and the frozen recipe that takes it from there."""

import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Face
from stableface.core.progress import Progress, unwatched
from stableface.models.engines import networks
from stableface.models.engines.front_end import Vision, central
from stableface.models.engines.spec import Recipe, shipped_recipe
from stableface.models.engines.table import ENGINES
from stableface.models.engines.upright import Upright, find_upright
from stableface.models.faces.quality import Flaw, Quality, assess
from stableface.models.faces.samples import Sample


class Examined(NamedTuple):
    y: Floats  # (p,)
    quality: Quality


@dataclass(frozen=True)
class Engine:
    vision: Vision
    recipe: Recipe

    @property
    def name(self) -> str:
        return self.recipe.name

    def describe(self, picture: Picture, faces: Sequence[Face]) -> Floats:
        """y for each face. Its direction says who it is, its length how clearly. (faces, p)"""
        return self.recipe.space.project(self.vision.describe(picture, faces))

    def find_upright(self, picture: Picture) -> Upright:
        """The faces of a photo, which is turned if it lies on its side or upside down."""
        return find_upright(picture, self.vision, self.recipe)

    def examine(self, picture: Picture, face: Face, quality: Quality | None = None) -> Examined:
        """A face may be named or enrolled exactly when this finds no flaw in it."""
        quality, (y,) = quality or assess(picture, face), self.describe(picture, [face])
        if quality.flaw is None and not self.recipe.is_clear(y):
            quality = replace(quality, flaw=Flaw.UNCLEAR, weight=0, clear=False)
        return Examined(y, quality)

    def main_face(self, picture: Picture) -> Floats:
        """The x of the face nearest the centre of a photo, if it is usable. (0 or 1, n)"""
        upright = self.find_upright(picture)
        face = central(upright.picture, upright.faces)
        faces = [face] if face and assess(upright.picture, face).flaw is None else []
        return self._clear(self.vision.describe(upright.picture, faces))

    def inputs(self, sample: Sample) -> Floats:
        """The x that a sample teaches (views, n): none if this engine sees no clear face in it.

        A photo also teaches its mirror image. Video has variety enough without.
        """
        picture, vision = sample.picture(), self.vision
        face = (
            sample.face if vision.found(sample.face) else vision.look_closer(picture, sample.face)
        )
        xs = self._clear(vision.describe(picture, [face] if face else []))
        if face and len(xs) and sample.time is None and self.recipe.tuning.mirrors_photos:
            return np.vstack([xs, vision.describe(picture, [face], mirrored=True)])
        return xs

    def vectors(self, sample: Sample) -> Floats:
        """The same as y. (views, p)"""
        return self.recipe.space.project(self.inputs(sample))

    def _clear(self, xs: Floats) -> Floats:
        return xs[self.recipe.is_clear(self.recipe.space.project(xs))]


@cache
def load_vision(name: str) -> Vision:
    networks.require(ENGINES[name].networks)
    vision: Vision = pkgutil.resolve_name(ENGINES[name].vision)()
    return vision


def load_engine(name: str, progress: Progress = unwatched, download: bool = True) -> Engine:
    """Raises NetworksMissing if its networks are neither here nor to be had."""
    spec = ENGINES[name]
    if download and networks.missing(spec.networks):
        networks.download(spec.networks, progress)
        with suppress(networks.NetworksMissing):  # whatever needs one tries again, and says so
            networks.download(spec.extras, progress)
    return Engine(load_vision(name), shipped_recipe(name))
