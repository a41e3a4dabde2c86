"""Cutting a face out of a picture, whatever its size, turn or nearness to the edge."""

import math
import os

import cv2
import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Box, Detection

THUMBNAIL = 64, 48  # columns and rows
TILTED = 40  # degrees of roll, from which a face is turned upright to be checked or kept

if os.environ.get("OPENCV_FOR_THREADS_NUM") == "1":  # only the Linux build reads it by itself
    cv2.setNumThreads(1)


def as_picture(array: np.ndarray) -> Picture:
    return np.asarray(array, np.uint8)


def grey(picture: Picture) -> Picture:
    return picture if picture.ndim == 2 else as_picture(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))


def thumbnail(picture: Picture) -> Picture:
    """In grey, from four samples a cell."""
    dots = cv2.resize(picture, [2 * side for side in THUMBNAIL], interpolation=cv2.INTER_NEAREST)
    return grey(as_picture(cv2.resize(dots, THUMBNAIL, interpolation=cv2.INTER_AREA)))


def bounds(picture: Picture) -> Box:
    return Box(0, 0, picture.shape[1], picture.shape[0])


def similarity(turn: complex, origin: complex, target: complex) -> Floats:
    """The (2, 3) matrix that multiplies points x + iy by `turn` and takes `origin` to `target`."""
    shift = target - turn * origin
    return floats([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def turned(picture: Picture, degrees: int) -> Picture:
    """Clockwise, by a multiple of 90."""
    codes = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
    return as_picture(cv2.rotate(picture, codes[degrees])) if degrees else picture


def inverse(matrix: Floats) -> Floats:
    return floats(cv2.invertAffineTransform(matrix))


def framing(face: Detection, size: float, side: int, level: bool = False) -> Floats:
    """Puts the face at `size` in the middle of a square; `level` also undoes the head's roll."""
    turn = 1j * abs(face.down) / face.down if level else 1
    middle = complex(side / 2, side / 2)
    return similarity(turn * size / face.box.size, face.place, middle)


def shrunk(picture: Picture, scale: float) -> Picture:
    """Without aliasing. Exact halvings have a fast path in OpenCV, so they do most of the way."""
    height, width = picture.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        even = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2]
        picture = as_picture(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return as_picture(cv2.resize(picture, size))


def warp(picture: Picture, matrix: Floats, width: int, height: int | None = None) -> Picture:
    """The part of the picture that a similarity brings into view; edges repeat outwards."""
    height = height or width
    factor = math.floor(1.3 / math.hypot(*matrix[0, :2]))
    if factor >= 2:  # plain sampling would alias, so average the part that is needed first
        corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]])
        reach = corners @ inverse(matrix).T
        left, top = np.maximum(reach.min(axis=0) - factor, 0).astype(int)
        right, bottom = np.maximum(reach.max(axis=0) + 2 * factor, 0).astype(int)
        part = picture[top:bottom, left:right]
        rows, columns = part.shape[0] // factor, part.shape[1] // factor
        if rows and columns:
            part = part[: rows * factor, : columns * factor]
            picture = as_picture(cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA))
            middle = (factor - 1) / 2
            back = [[factor, 0, left + middle], [0, factor, top + middle], [0, 0, 1]]
            matrix = floats(matrix @ back)
    size = width, height
    return as_picture(cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REPLICATE))
