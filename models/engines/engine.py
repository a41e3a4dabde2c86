"""An engine: eyes that give x, and the frozen recipe that takes it from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from core.arrays import Floats, Picture
from core.faces import Face
from core.progress import Progress, unwatched
from models.engines.networks import download_missing
from models.engines.recipes import Recipe, shipped_recipe
from models.engines.vision import Vision
from models.faces.samples import Sample


@dataclass(frozen=True)
class Engine:
    vision: Vision
    recipe: Recipe

    @property
    def name(self) -> str:
        return self.recipe.name

    def describe(self, picture: Picture, faces: Sequence[Face]) -> Floats:
        """y for each face. (faces, p)"""
        return self.recipe.space.project(self.vision.describe(picture, faces))

    def inputs(self, sample: Sample) -> Floats:
        """The x that a sample teaches (views, n): none if this engine can't see the face in it.

        A photo also teaches its mirror image. Video has variety enough without.
        """
        picture, vision = sample.picture(), self.vision
        face = (
            sample.face if vision.found(sample.face) else vision.look_closer(picture, sample.face)
        )
        faces = [face] if face else []
        views = [vision.describe(picture, faces)]
        if sample.time is None and self.recipe.tuning.mirrors_photos:
            views.append(vision.describe(picture, faces, mirrored=True))
        return np.vstack(views)

    def vectors(self, sample: Sample) -> Floats:
        """The same as y. (views, p)"""
        return self.recipe.space.project(self.inputs(sample))


@cache
def load_vision(name: str) -> Vision:
    # Imported here so that `classic` never loads onnxruntime.
    if name == "classic":
        from models.engines.classic import ClassicVision

        return ClassicVision()
    from models.engines.deep import DeepVision

    return DeepVision()


def load_engine(name: str, progress: Progress = unwatched, download: bool = True) -> Engine:
    """Raises NetworksMissing if `deep` is neither here nor to be had."""
    if name == "deep" and download:
        download_missing(progress)
    return Engine(load_vision(name), shipped_recipe(name))
