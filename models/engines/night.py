"""Whether a camera is in its night mode: grey, or purple from infrared light."""

import math
from collections import deque

import cv2
import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Box
from stableface.models.faces.pictures import THUMBNAIL, shrunk, thumbnail

MIDDLE = slice(THUMBNAIL[1] // 5, -THUMBNAIL[1] // 5)  # the rows where overlays seldom are
LEAST_CONTRAST = 2
CLIPPED = 245
DIM = 50  # the level below which even a face's colours differ by next to nothing
NOISE, PURPLE, VIVID = 2, 4, 25  # in levels of chroma
# Shares of the dots. A colour sensor doesn't give one chroma everywhere, even before a grey print.
STRAY, OVERLAY, WIDESPREAD = 0.02, 0.15, 0.25
FAINTEST_EDGE = 12  # in Sobel's units; stronger ones count alike
SAME_SCENE = 0.3  # in the agreement of edges; a print in the same room stays under 0.2
SCENES_KEPT = 8  # since a head that is turning matches none for long
NIGHTFALL_SECONDS = 10
EMPTY_PACE = 1.0  # seconds between looks at an empty room

Dots = NDArray[np.bool]
Edges = NDArray[np.complex64]


class DayOrNight:
    """Only a camera can be excused as grey, never a face, so a grey picture is not enough.

    It is night if the camera has shown no colour yet, if a scene or a real face that it knows is
    there without colour, or if it has been grey for a while with nobody in view. A print that
    fills the picture does none of these.
    """

    def __init__(self) -> None:
        self.is_night = True
        self._by_day: deque[tuple[Picture, Floats]] = deque(maxlen=SCENES_KEPT)  # with their dots
        self._by_night: Picture | None = None
        self._empty_at = -math.inf
        self._empty_since = math.inf

    def see_face(self, picture: Picture, face: Box, is_proven: bool = False) -> None:
        """`is_proven` if it has passed as real, and has been followed since with no jump."""
        self._empty_since = math.inf
        if self._see(picture, face) and is_proven:
            self.is_night = True

    def see_empty(self, picture: Picture, time: float) -> None:
        if time - self._empty_at < EMPTY_PACE:
            return
        self._empty_at = time
        is_grey = self._see(picture, None)
        self._empty_since = min(self._empty_since, time) if is_grey else math.inf
        self.is_night |= time - self._empty_since >= NIGHTFALL_SECONDS

    def _see(self, picture: Picture, face: Box | None) -> bool:
        """Whether it is grey. A covered lens is neither that nor in colour."""
        dots = _dots(picture)
        colour = _colourfulness(picture, dots)
        coloured = colour > 0
        if _is_more_than_overlay(colour) or (face and _is_on(face, coloured, picture)):
            self.is_night = False
            if _differing(dots, 0).mean() >= WIDESPREAD:
                self._by_day.append((thumbnail(picture), dots))
            return False
        if dots[..., 0].std() <= LEAST_CONTRAST:
            return False
        scene = thumbnail(picture)
        self.is_night = self.is_night or self._is_known(scene, dots)
        if self.is_night:
            self._by_night = scene
        return True

    def _is_known(self, scene: Picture, dots: Floats) -> bool:
        """Infrared changes how light things are, but not where their edges lie."""
        edges = _edges(scene)
        if self._by_night is not None and _agreement(_edges(self._by_night), edges) > SAME_SCENE:
            return True
        for earlier, by_day in self._by_day:
            faded = _differing(dots, by_day)
            if (
                faded.mean() >= WIDESPREAD
                and _agreement(_edges(earlier)[faded], edges[faded]) > SAME_SCENE
            ):
                return True
        return False


def is_black_and_white(part: Picture) -> bool:
    """Of a face, whose colours would show in this much light."""
    dots = _dots(part)
    is_flat = _differing(dots, floats(cv2.mean(dots)[:3])).mean() <= STRAY
    return bool(is_flat and dots[..., 0].mean() > DIM and dots[..., 0].std() > LEAST_CONTRAST)


def _dots(picture: Picture) -> Floats:
    """Lightness, and red and blue chroma. Averaging would hide a dark room's colours."""
    dots = cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_NEAREST)
    return floats(cv2.cvtColor(dots, cv2.COLOR_BGR2YCrCb)) - floats([0, 128, 128])


def _differing(dots: Floats, others: Floats | float) -> Dots:
    """In their chroma."""
    return np.asarray(_strongest((dots - others)[..., 1:]) > NOISE)


def _strongest(chroma: Floats) -> Floats:
    """Of red and blue. NumPy is slow to reduce so short an axis."""
    return floats(np.maximum(np.abs(chroma[..., 0]), np.abs(chroma[..., 1])))


def _colourfulness(picture: Picture, dots: Floats) -> Floats:
    """By how much more than noise each dot's chroma differs from the picture's tint."""
    tint = np.median(dots[MIDDLE, :, 1:], axis=(0, 1))
    noise = NOISE if dots[..., 0].mean() > DIM else NOISE / 2
    if tint.min() <= PURPLE:
        return floats(_strongest(dots[..., 1:] - tint) - noise)
    # Unlike a sensor's cast, purple grows with the light, until that clips. And video smears it
    # across every edge, which averaging undoes.
    sampled = cv2.resize(picture, THUMBNAIL, interpolation=cv2.INTER_NEAREST)
    is_clipped = _near(sampled.max(axis=2) >= CLIPPED, 1)
    dots = _dots(shrunk(picture, min(1, THUMBNAIL[0] / picture.shape[1])))
    light = np.dstack([dots[..., 0], np.ones_like(is_clipped)])
    fitted = ~is_clipped[MIDDLE]
    line = np.linalg.lstsq(light[MIDDLE][fitted], dots[MIDDLE][fitted][:, 1:])[0]
    excess = _strongest(floats(dots[..., 1:] - light @ line)) - noise - tint.min() / 3
    return floats(np.where(is_clipped, 0, excess))


def _near(dots: Dots, reach: int) -> Dots:
    square = np.ones((2 * reach + 1,) * 2, np.uint8)
    return np.asarray(cv2.dilate(dots.view(np.uint8), square) > 0)


def _is_more_than_overlay(colour: Floats) -> bool:
    """A clock or logo is small, and either vivid or near the top or bottom."""
    coloured = colour > 0
    mild = (coloured & ~_near(colour > VIVID, 2))[MIDDLE]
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
