"""Telling a face in the flesh from a photo or screen, with MiniFASNetV2."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Box, Detection
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, ignore
from stableface.models.engines import networks
from stableface.models.engines.networks import LIVENESS, NetworksMissing
from stableface.models.faces.pictures import TILTED, framing, warp

SIDE = 80  # pixels
SURROUNDINGS = 2.7  # times the face's box
HOPELESS = 0.01
BEYOND_DOUBT = 0.96
WELL_LIT = 110  # a mean level
# A grey source has one chroma everywhere. A colour sensor doesn't, even before a grey print.
FLAT_SHARE = 0.98
LEAST_CONTRAST = 2
DIM = 50  # the level below which even a face's colours differ by next to nothing
NIGHTFALL_SECONDS = 10

Network = Callable[[Floats], list[Floats]]


@cache
def _load(folder: Path) -> Network:
    from stableface.models.engines.onnx_session import OnnxSession  # `classic` may not need it

    return OnnxSession(LIVENESS, "minifasnet")


class CheckUnavailable(StablefaceError):
    def __init__(self, cause: str) -> None:
        self.cause = cause
        super().__init__(
            "The check for photos and screens lacks its network, so nobody is named or enrolled. "
            f"{cause} To go on without the check, pass --no-liveness."
        )


def load_network() -> Network:
    """Raises CheckUnavailable."""
    try:
        networks.require([LIVENESS])
        return _load(networks.networks_folder())
    except StablefaceError as error:
        raise CheckUnavailable(str(error)) from error


def fetch_network(progress: Progress = ignore) -> None:
    """Waits for its networks.download, if one is needed. Raises CheckUnavailable."""
    try:
        networks.download([LIVENESS], progress)
    except NetworksMissing as error:
        raise CheckUnavailable(str(error)) from error
    load_network()


def surroundings(picture: Picture, face: Detection) -> Picture:
    """The face's box grown about its centre, then shrunk and shifted to lie inside the picture."""
    height, width = picture.shape[:2]
    box = face.box.grown(min(SURROUNDINGS, width / face.box.width, height / face.box.height))
    left, top = max(0, min(box.x, width - box.width)), max(0, min(box.y, height - box.height))
    return picture[Box(left, top, box.width, box.height).slices()]


def _chance_real(network: Network, picture: Picture, face: Detection) -> float:
    """The network was trained on plainly sampled pictures, but takes sensor noise for print.

    So a face that it doubts gets a second look, averaged down and brightened.
    """
    if face.roll > TILTED:
        side = round(SURROUNDINGS * max(face.box.width, face.box.height))
        matrix = framing(face, face.box.size, side, level=True)
        picture = warp(picture, matrix, side)
        face = face.moved(matrix)
    skin = picture[face.box.slices()]
    if has_colour(skin) is False and cv2.mean(skin)[1] > DIM:
        return 0.0  # black and white, which the network is not always sure of
    part = surroundings(picture, face)
    chance = _in_any_light(network, _batch(part, cv2.INTER_LINEAR))
    if chance >= BEYOND_DOUBT:
        return chance
    calm = _batch(part, cv2.INTER_AREA)
    brightened = np.minimum(calm * max(1, WELL_LIT / (float(calm.mean()) + 1)), 255)
    return max(chance, _in_any_light(network, floats(brightened)))


def _batch(part: Picture, sampling: int) -> Floats:
    return floats(cv2.resize(part, (SIDE, SIDE), interpolation=sampling).transpose(2, 0, 1)[None])


def _in_any_light(network: Network, batch: Floats) -> float:
    """Warm or cold light can make a print pass, so it must also pass with the cast taken out."""
    means = batch.mean(axis=(2, 3), keepdims=True) + 1
    balanced = float(network(floats(batch * (means.mean() / means)))[0][0, 1])
    return balanced if balanced < HOPELESS else min(balanced, float(network(batch)[0][0, 1]))


def has_colour(picture: Picture) -> bool | None:
    """None for a picture too blank to tell, such as that of a covered lens."""
    dots = cv2.resize(picture, (64, 48), interpolation=cv2.INTER_NEAREST)
    levels = cv2.cvtColor(dots, cv2.COLOR_BGR2YCrCb).reshape(-1, 3).astype(np.int16)
    chroma = levels[:, 1:] - levels[:, 1:].mean(axis=0)
    spread = 2 if levels[:, 0].mean() > DIM else 1
    if (np.abs(chroma).max(axis=1) <= spread).mean() < FLAT_SHARE:
        return True
    return False if levels[:, 0].std() > LEAST_CONTRAST else None


class LivenessCheck:
    """The check for one source.

    Only the source can be excused as grey, never a face: it has been so from the start, or has
    turned so with nobody in view, as a camera does at nightfall. So a black-and-white print is
    judged even when it fills the picture.
    """

    def __init__(self) -> None:
        """Raises CheckUnavailable: a check that was asked for is never waived."""
        self._network = load_network()
        self._in_colour: bool | None = None
        self._grey_since = math.inf

    def chance(self, picture: Picture, face: Detection) -> float | None:
        """That the face is real, if that can be judged."""
        self._in_colour = self._in_colour or has_colour(picture)
        self._grey_since = math.inf
        if not self._in_colour:
            return None
        return _chance_real(self._network, picture, face)

    def see_empty(self, picture: Picture, time: float) -> None:
        """A picture with no face in it."""
        colour = has_colour(picture)
        self._grey_since = min(self._grey_since, time) if colour is False else math.inf
        if colour or time - self._grey_since >= NIGHTFALL_SECONDS:
            self._in_colour = colour
