"""Clips of the demo's faces. Each is the average of 25 people's photos, and so is nobody."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path

import cv2
import numpy as np

from stableface.app.sources.writing import write_clip
from stableface.core.arrays import Floats, Picture, floats
from stableface.models.faces.pictures import as_picture

ENROLLED = {"Sample A": 0, "Sample B": 1, "Sample C": 2}
STRANGER = 3
WIDTH = 640
HEIGHT = 360
RATE = 25
FACE_WIDTH, FACE_HEIGHT, NOSE = 200, 240, (100, 130)  # of the pictures in assets/


@dataclass(frozen=True)
class Appearance:
    face: int
    across: float  # where it stands, from 0 at the left to 1 at the right
    since: float = 0
    until: float = math.inf


SHOW_SECONDS = 12
SHOW = (
    Appearance(0, 0.18, until=7),
    Appearance(STRANGER, 0.5, since=2),
    Appearance(1, 0.82, since=4),
    Appearance(2, 0.18, since=8),
)


@cache
def _portrait(face: int) -> Picture:
    content = (
        resources.files("stableface.assets").joinpath(f"generated-face-{face}.jpg").read_bytes()
    )
    return as_picture(np.asarray(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)))


@cache
def _shape() -> tuple[Floats, Floats, Floats, Floats]:
    """For each pixel: its place from the nose, its depth towards the camera, and its opacity."""
    y, x = np.mgrid[:FACE_HEIGHT, :FACE_WIDTH]
    x, y = x - NOSE[0], y - NOSE[1]
    depth = 0.8 * np.exp(-((x / 52) ** 2) - (y / 70) ** 2) + 0.4 * np.exp(-(x**2 + y**2) / 18**2)
    opacity = np.clip(4 - 4 * np.hypot(x / 84, (y + 10) / 118), 0, 1)
    return floats(x), floats(y), floats(depth), floats(opacity)


def _posed(face: int, time: float) -> Picture:
    """Turned by shifting each pixel in step with its depth, tilted, and lit from one side."""
    x, y, depth, _ = _shape()
    yaw, pitch, roll, light = (math.sin(time * speed + face) for speed in (1.9, 1.3, 0.8, 0.6))
    from_x = x - 17 * yaw * depth + 0.05 * roll * y + NOSE[0]
    from_y = y - 8 * pitch * depth - 0.05 * roll * x + NOSE[1]
    turned = cv2.remap(_portrait(face), from_x, from_y, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    gain = cv2.merge([1 + 0.0018 * light * x] * 3)
    return as_picture(cv2.multiply(turned, gain, dtype=cv2.CV_8U))


def generate(
    appearances: Sequence[Appearance], seconds: float, start: float = 0
) -> Iterator[Picture]:
    """Another `start` gives other movements and light."""
    shades = np.linspace([96, 78, 66], [52, 42, 36], HEIGHT)
    room = as_picture(np.repeat(shades[:, None], WIDTH, axis=1))
    label = "Generated faces: these people do not exist"
    cv2.putText(room, label, (12, HEIGHT - 12), 0, 0.45, (215, 215, 215), 1, cv2.LINE_AA)
    noise = np.random.default_rng(0).integers(0, 6, (2 * HEIGHT, WIDTH, 3), np.uint8)
    opacity = _shape()[3]
    for index in range(round(seconds * RATE)):
        picture = room.copy()
        time = index / RATE
        for each in (each for each in appearances if each.since <= time < each.until):
            sway = 8 * math.sin(0.9 * (start + time) + 2 * each.face)
            left = round(each.across * WIDTH - FACE_WIDTH / 2 + sway)
            spot = picture[50 : 50 + FACE_HEIGHT, left : left + FACE_WIDTH]
            spot[:] = cv2.blendLinear(_posed(each.face, start + time), spot, opacity, 1 - opacity)
        yield as_picture(cv2.add(picture, noise[index * 97 % HEIGHT :][:HEIGHT]))


def enrolment_clip(path: Path, face: int) -> Path:
    return write_clip(path, generate([Appearance(face, 0.5)], seconds=8), RATE)


def show_clip(path: Path) -> Path:
    return write_clip(path, generate(SHOW, SHOW_SECONDS, start=40), RATE)
