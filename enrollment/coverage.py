"""How much of a person a set of samples shows, as a ring of eight parts."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.detection import Detection
from stableface.core.iss.isnn import distances

ENOUGH_YAW, ENOUGH_PITCH = 18, 14  # degrees
DIFFERENT, DIFFERENT_A_PART = 0.4, 2  # a distance in the face space
FEWEST_PARTS = 3
WELL_COVERED = 6  # parts
THIN = 20  # samples, below which recording more is worth the person's while


class Direction(IntEnum):
    """As the person sees it in a mirror: anticlockwise from their right."""

    RIGHT, UP_RIGHT, UP, UP_LEFT, LEFT, DOWN_LEFT, DOWN, DOWN_RIGHT = range(8)


def directions(faces: Sequence[Detection]) -> set[Direction]:
    """Those in which the head was clearly turned.

    The estimate of pitch is personal, so level is how this person mostly holds their head.
    """
    poses = [pose for face in faces if (pose := face.pose)]
    if not poses:
        return set()
    facing = [pose for pose in poses if abs(pose.yaw) < ENOUGH_YAW]
    level = np.median([pose.pitch for pose in facing or poses])
    turns = [complex(yaw / ENOUGH_YAW, (pitch - level) / ENOUGH_PITCH) for yaw, pitch in poses]
    eighths = [np.angle(turn) / (math.tau / 8) for turn in turns if abs(turn) >= 1]
    # Parts overlap a little, so that nobody has to hit a diagonal exactly.
    return {Direction(round(each + slack) % 8) for each in eighths for slack in (-0.25, 0.25)}


def variety(ys: Floats) -> int:
    """How many of the faces (count, p) differ clearly from all that were counted before."""
    gaps = distances(ys, ys)
    counted: list[int] = []
    for index in range(len(ys)):
        if (gaps[index, counted] > DIFFERENT).all():
            counted.append(index)
    return len(counted)


def ring(faces: Sequence[Detection], ys: Floats) -> set[Direction]:
    """By pose where there are landmarks. Otherwise variety fills it, clockwise from the top."""
    if not faces or any(face.pose for face in faces):
        return directions(faces)
    parts = min(8, (variety(ys) - 1) // DIFFERENT_A_PART)
    return {Direction((Direction.UP - part) % 8) for part in range(parts)}
