"""Where a face is in a picture, and which way it points."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stableface.core.arrays import Floats, floats

# In eye-to-mouth distances, set on the Pointing'04 photos.
NOSE_SHIFT_AT_RIGHT_ANGLE = 0.47
EYES_APART_IN_PROFILE = 0.45
LIFT_WHEN_LEVEL, LIFT_PER_DEGREE = -0.22, 0.004


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: tuple[float, float], width: float, height: float) -> Box:
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @classmethod
    def enclosing(cls, boxes: Sequence[Box]) -> Box:
        left = min(each.x for each in boxes)
        top = min(each.y for each in boxes)
        right = max(each.x + each.width for each in boxes)
        bottom = max(each.y + each.height for each in boxes)
        return cls(left, top, right - left, bottom - top)

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def size(self) -> float:
        """The side of a square of equal area, on which the two detectors nearly agree."""
        return math.sqrt(self.area)

    def grown(self, factor: float) -> Box:
        return Box.around(self.centre, self.width * factor, self.height * factor)

    def scaled(self, across: float, down: float) -> Box:
        """With its picture."""
        return Box(self.x * across, self.y * down, self.width * across, self.height * down)

    def within(self, other: Box) -> Box:
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(left, top, max(0, right - left), max(0, bottom - top))

    def iou(self, other: Box) -> float:
        """Intersection over union."""
        shared = self.within(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0

    def covers(self, other: Box) -> float:
        """The share of the smaller box that lies in the larger."""
        shared = self.within(other).area
        return shared / min(self.area, other.area) if shared else 0.0

    def slices(self) -> tuple[slice, slice]:
        """Rows and columns, for indexing a picture."""
        return (
            slice(max(0, round(self.y)), max(0, round(self.y + self.height))),
            slice(max(0, round(self.x)), max(0, round(self.x + self.width))),
        )


class Pose(NamedTuple):
    yaw: float  # degrees; positive when the person turns to their own right
    pitch: float  # degrees; positive when they look up


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box
    # (5, 2): the eyes, the nose tip, the corners of the mouth; each pair from the picture's left.
    landmarks: Floats | None = None
    score: float = 1.0  # how sure the detector is, where it says
    turn: complex = 1  # from upright, for a face that has no landmarks to say so

    @property
    def place(self) -> complex:
        return complex(*self.box.centre)

    @property
    def roll(self) -> float:
        """Degrees from upright, either way."""
        return abs(self.turn_from(1j))

    def turn_from(self, down: complex) -> float:
        """Degrees clockwise from a face whose chin points that way."""
        return math.degrees(cmath.phase(self.down / down))

    @property
    def outline(self) -> Box:
        """The box as it lies in the picture. `box` has the width and height of an upright face."""
        box = self.box
        return Box.around(box.centre, box.height, box.width) if 45 < self.roll < 135 else box

    def shifted(self, by: complex) -> Detection:
        if not by:
            return self
        x, y, width, height = self.box
        box = Box(x + by.real, y + by.imag, width, height)
        landmarks = None if self.landmarks is None else self.landmarks + floats([by.real, by.imag])
        return Detection(box, landmarks, self.score, self.turn)

    def moved(self, similarity: Floats) -> Detection:
        """The same face after a (2, 3) shift, turn and scaling of the picture."""
        turn, _, shift = _points(similarity.T)
        scale = abs(turn)
        place = turn * self.place + shift
        box = Box.around((place.real, place.imag), self.box.width * scale, self.box.height * scale)
        landmarks = self.landmarks
        if landmarks is not None:
            landmarks = floats(landmarks @ similarity[:, :2].T + similarity[:, 2])
        return Detection(box, landmarks, self.score, self.turn * turn / scale)

    @cached_property
    def down(self) -> complex:
        """From between the eyes to the middle of the mouth, as x + iy."""
        if self.landmarks is None:
            return 1j * self.turn
        eye, other_eye, _, corner, other_corner = _points(self.landmarks)
        return (corner + other_corner - eye - other_eye) / 2 or 1j

    @cached_property
    def pose(self) -> Pose | None:
        if self.landmarks is None:
            return None
        # In the face's own frame: real is downwards, imaginary towards the person's right.
        eye, other_eye, tip, corner, other_corner = _points(self.landmarks)
        middle = (eye + other_eye + corner + other_corner) / 4
        nose = (tip - middle) / self.down
        box = (self.place - middle) / self.down
        sine = min(1, max(-1, nose.imag / NOSE_SHIFT_AT_RIGHT_ANGLE))
        if abs(eye - other_eye) < EYES_APART_IN_PROFILE * abs(self.down):
            sine = math.copysign(1, sine)  # the nose stops moving before the head does
        # Looking up lifts the features in their box, and the nose most. So does turning, a little.
        lift = box.real - 1.5 * (nose.real + 0.1 * sine**2)
        return Pose(math.degrees(math.asin(sine)), (lift - LIFT_WHEN_LEVEL) / LIFT_PER_DEGREE)

    @property
    def smile(self) -> float | None:
        """The width of the mouth, in distances between the eyes."""
        if self.landmarks is None:
            return None
        return math.dist(*self.landmarks[3:]) / (math.dist(*self.landmarks[:2]) or 1)


def _points(rows: Floats) -> list[complex]:
    """As x + iy. For so few, Python's own arithmetic is quicker than NumPy's."""
    return [complex(x, y) for x, y in rows.tolist()]


def nms(faces: list[Detection]) -> list[Detection]:
    """Without second sightings of the same face; the earlier one stays."""
    kept: list[Detection] = []
    for face in faces:
        if not any(_coincide(face.box, other.box) for other in kept):
            kept.append(face)
    return kept


def _coincide(one: Box, other: Box) -> bool:
    """The cascade can find a face once more as the whole head around it."""
    if not (-one.width < one.x - other.x < other.width):  # quick, for a crowd
        return False
    concentric = math.dist(one.centre, other.centre) < 0.3 * min(one.size, other.size)
    return concentric or one.iou(other) >= 0.4
