"""Whether a camera is in its night mode: grey, or purple from infrared light."""

import math
from collections import deque

import cv2
import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Box
from stableface.models.faces.pictures import THUMBNAIL, thumbnail

MIDDLE = slice(THUMBNAIL[1] // 5, -THUMBNAIL[1] // 5)  # the rows where overlays seldom are
LEAST_CONTRAST = 2
DIM = 50  # the level below which even a face's colours differ by next to nothing
NOISE, PURPLE, VIVID = 2, 4, 25  # in levels of chroma
# Shares of the dots. A colour sensor doesn't give one chroma everywhere, even before a grey print.
STRAY, OVERLAY, WIDESPREAD = 0.02, 0.15, 0.25
FAINTEST_EDGE = 12  # in Sobel's units; stronger ones count alike
SAME_SCENE = 0.3  # in the agreement of edges; a print in the same room stays under 0.2
SCENES_KEPT = 8  # since a head that is turning matches none for long
NIGHTFALL_SECONDS = 10

Dots = NDArray[np.bool]
Edges = NDArray[np.complex64]


class DayOrNight:
    """Only a camera can be excused as grey, never a face, so a grey picture is not enough.

    It is night if the camera has shown no colour yet, if the scene or a real face that was in
    colour is still there without it, or if it has been grey for a while with nobody in view. A
    print that fills the picture does none of these.
    """

    def __init__(self) -> None:
        self.is_night = True
        self._by_day: deque[tuple[Picture, Floats]] = deque(maxlen=SCENES_KEPT)  # with their dots
        self._empty_since = math.inf

    def see_face(self, picture: Picture, face: Box, is_proven: bool = False) -> None:
        """`is_proven` if it has passed as real, and has been followed since with no jump."""
        self._empty_since = math.inf
        if self._see(picture, face) and is_proven:
            self.is_night = True

    def see_empty(self, picture: Picture, time: float) -> None:
        is_grey = self._see(picture, None)
        self._empty_since = min(self._empty_since, time) if is_grey else math.inf
        self.is_night |= time - self._empty_since >= NIGHTFALL_SECONDS

    def _see(self, picture: Picture, face: Box | None) -> bool:
        """Whether it is grey. A covered lens is neither that nor in colour."""
        dots = _dots(picture)
        colour = _colourfulness(dots)
        coloured = colour > 0
        if _is_more_than_overlay(colour) or (face and _is_on(face, coloured, picture)):
            self.is_night = False
            if coloured.mean() >= WIDESPREAD:
                self._by_day.append((thumbnail(picture), dots))
            return False
        if dots[..., 0].std() <= LEAST_CONTRAST:
            return False
        self.is_night = self.is_night or self._has_only_lost_colour(picture, dots)
        return True

    def _has_only_lost_colour(self, picture: Picture, dots: Floats) -> bool:
        """Infrared changes how light things are, but not where their edges lie."""
        edges = _edges(thumbnail(picture))
        for scene, by_day in self._by_day:
            faded = np.abs(by_day - dots)[..., 1:].max(axis=2) > NOISE
            if (
                faded.mean() >= WIDESPREAD
                and _agreement(_edges(scene)[faded], edges[faded]) > SAME_SCENE
            ):
                return True
        return False


def is_black_and_white(part: Picture) -> bool:
    """Of a face, whose colours would show in this much light."""
    levels = _dots(part).reshape(-1, 3)
    is_flat = (np.abs(levels - levels.mean(axis=0))[:, 1:].max(axis=1) > NOISE).mean() <= STRAY
    return bool(is_flat and levels[:, 0].mean() > DIM and levels[:, 0].std() > LEAST_CONTRAST)


def _dots(picture: Picture) -> Floats:
    """Lightness, and red and blue chroma."""
    dots = cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_NEAREST)
    return floats(cv2.cvtColor(dots, cv2.COLOR_BGR2YCrCb)) - floats([0, 128, 128])


def _colourfulness(dots: Floats) -> Floats:
    """By how much more than noise each dot's chroma differs from the picture's tint."""
    lightness, chroma = dots[..., 0], dots[..., 1:]
    middle = dots[MIDDLE].reshape(-1, 3)
    tint = np.median(middle[:, 1:], axis=0)
    noise = NOISE if lightness.mean() > DIM else NOISE / 2
    if tint.min() > PURPLE:  # which, unlike a sensor's cast, grows with the light until it clips
        noise += tint.min() / 4
        bands = middle[:, 0] // 12
        curve = floats([np.median(middle[bands == band], axis=0) for band in np.unique(bands)])
        tint = np.dstack([np.interp(lightness, curve[:, 0], curve[:, at].clip(0)) for at in (1, 2)])
    return floats(np.abs(chroma - tint).max(axis=2) - noise)


def _is_more_than_overlay(colour: Floats) -> bool:
    """A clock or logo is small, and either vivid or near the top or bottom."""
    coloured = colour > 0
    near_vivid = cv2.dilate((colour > VIVID).view(np.uint8), np.ones((5, 5), np.uint8))
    mild = (coloured & (near_vivid == 0))[MIDDLE]
    return bool(coloured.mean() > OVERLAY or mild.mean() > STRAY)


def _is_on(face: Box, coloured: Dots, picture: Picture) -> bool:
    """A phone in a dark room is small and vivid too, but it has the face on it."""
    on_face = coloured[face.scaled(*np.divide(THUMBNAIL, picture.shape[1::-1])).slices()]
    return bool(np.count_nonzero(on_face) > on_face.size / 2)


def _edges(scene: Picture) -> Edges:
    """Each gradient with its angle doubled, so that dark on light equals light on dark."""
    across, down = (cv2.Sobel(scene, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    gradients = across + 1j * down
    return np.asarray(gradients**2 / (np.abs(gradients) ** 2 + FAINTEST_EDGE**2), np.complex64)


def _agreement(one: Edges, other: Edges) -> float:
    return float(np.vdot(one, other).real / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
