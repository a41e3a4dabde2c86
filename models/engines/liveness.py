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
from stableface.core.tracks.liveness import log_odds
from stableface.models.engines import networks
from stableface.models.engines.networks import LIVENESS, NetworksMissing
from stableface.models.engines.night import DayOrNight, is_black_and_white
from stableface.models.faces.pictures import TILTED, framing, shrunk, turned, warp

SIDE = 80  # pixels
SURROUNDINGS = 2.7  # times the face's box
HOPELESS = 0.01
BEYOND_DOUBT = 0.96
WELL_LIT = 110  # a mean level
# A screen's bezel and glare show in other crops than a print's grain does. In times the box; the
# widest is cut to the picture, of which it is the whole before a webcam.
CLOSER, WIDER, WIDEST = 1.9, 6, 12
SCREEN_THRESHOLD = 0.0  # of the four crops' mean log-odds: see `scripts/bench liveness`

Network = Callable[[Floats], list[Floats]]


@cache
def _load(folder: Path) -> Network:
    from stableface.models.engines.onnx_session import load_session  # `classic` may not need it

    return load_session(LIVENESS, "minifasnet")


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


def surroundings(picture: Picture, face: Detection, times: float = SURROUNDINGS) -> Picture:
    """The face's box grown about its centre, then shrunk and shifted to lie inside the picture."""
    height, width = picture.shape[:2]
    box = face.outline
    box = box.grown(min(times, width / box.width, height / box.height))
    left, top = max(0, min(box.x, width - box.width)), max(0, min(box.y, height - box.height))
    return picture[Box(left, top, box.width, box.height).slices()]


def _chance_real(network: Network, picture: Picture, face: Detection, is_proven: bool) -> float:
    """The network was trained on plainly sampled pictures, but takes sensor noise for print.

    So a face that it doubts gets a second look, averaged down and brightened.
    """
    if face.roll > TILTED:
        side = round(SURROUNDINGS * max(face.box.width, face.box.height))
        matrix = framing(face, face.box.size, side, level=True)
        picture = warp(picture, matrix, side)
        face = face.moved(matrix)
    if is_black_and_white(picture[face.box.slices()]):
        return 0.0  # which the network is not always sure of
    part = surroundings(picture, face)
    chance = _in_any_light(network, _sampled(part), is_proven)
    if chance >= BEYOND_DOUBT:
        return chance
    return max(chance, _in_any_light(network, _denoised(part)))


def _other_crops(network: Network, picture: Picture, face: Detection) -> float:
    """The sum of their log-odds, with the same second look."""
    parts = [surroundings(picture, face, times) for times in (CLOSER, WIDER)]
    parts.append(picture[face.box.grown(WIDEST).slices()])
    parts = [turned(part, -90 * round(face.turn_from(1j) / 90) % 360) for part in parts]
    total = sum(log_odds(_ask(network, _sampled(part))) for part in parts)
    if total >= len(parts) * log_odds(BEYOND_DOUBT):
        return total
    return max(total, sum(log_odds(_ask(network, _denoised(part))) for part in parts))


def _sampled(part: Picture) -> Floats:
    return _batch(part, cv2.INTER_LINEAR)


def _denoised(part: Picture) -> Floats:
    smaller = shrunk(part, min(1, 4 * SIDE / min(part.shape[:2])))  # a large one averages slowly
    batch = _batch(smaller, cv2.INTER_AREA)
    return floats(np.minimum(batch * max(1, WELL_LIT / (float(batch.mean()) + 1)), 255))


def _ask(network: Network, batch: Floats) -> float:
    return float(network(batch)[0][0, 1])


def _batch(part: Picture, sampling: int) -> Floats:
    return floats(cv2.resize(part, (SIDE, SIDE), interpolation=sampling).transpose(2, 0, 1)[None])


def _in_any_light(network: Network, batch: Floats, is_proven: bool = False) -> float:
    """Warm or cold light can make a print pass, so it must also pass with the cast taken out.

    That alone confirms a face that `is_proven`.
    """
    means = batch.mean(axis=(2, 3), keepdims=True) + 1
    balanced = _ask(network, floats(batch * (means.mean() / means)))
    if balanced < HOPELESS or (is_proven and balanced >= BEYOND_DOUBT):
        return balanced
    return min(balanced, _ask(network, batch))


class LivenessCheck:
    """The check for one source."""

    def __init__(self) -> None:
        """Raises CheckUnavailable: a check that was asked for is never waived."""
        self._network = load_network()
        self._camera = DayOrNight()

    def chance(self, picture: Picture, face: Detection, is_proven: bool = False) -> float | None:
        """That the face is real. None at night, when that can't be judged."""
        self._camera.see_face(picture, face.box, is_proven)
        if self._camera.is_night:
            return None
        return _chance_real(self._network, picture, face, is_proven)

    def screen_margin(self, picture: Picture, face: Detection, chance: float) -> float:
        """The log-odds that a face with this `chance` is on no screen, by three more crops."""
        if np.percentile(_sampled(surroundings(picture, face)), 99) < WELL_LIT:
            return math.inf  # a screen shines, and the other crops take darkness for one
        total = log_odds(chance) + _other_crops(self._network, picture, face)
        return total / 4 - SCREEN_THRESHOLD

    def see_empty(self, picture: Picture, time: float) -> None:
        """A picture with nobody in it."""
        self._camera.see_empty(picture, time)
