"""One search for new faces, in part of a frame that may be turned."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Box, Detection, nms
from stableface.core.zones import lies_in
from stableface.models.engines.engine import Engine
from stableface.models.engines.front_end import PROPOSAL_SCORE, Sides
from stableface.models.engines.upright import SURELY_TURNED, right_way_up
from stableface.models.faces.pictures import as_picture, shrunk, similarity

HINT_SCORE = 0.05  # the detector's for a face that lies on its side, and seldom for a thing
HEAD = 1.3  # times a face's box


class Found(NamedTuple):
    faces: list[Detection]
    hints: Iterator[Detection]  # weak proposals, the surest first, that are no part of any face
    pixels: int  # that were searched


def search(
    engine: Engine,
    picture: Picture,
    region: Box,
    scale: float,
    degrees: int,
    known: Sequence[Detection],
    ignored: Sequence[Box],
) -> Found:
    front_end = engine.front_end
    copy, back = _copy(picture, region, scale, degrees)
    as_it_is = Sides(*[max(copy.shape[:2])] * 2)
    proposed = [face.moved(back) for face in front_end.propose(copy, as_it_is, HINT_SCORE)]
    proposed = [face for face in proposed if not lies_in(face.box, ignored)]
    rough = [face for face in proposed if face.score >= PROPOSAL_SCORE]
    placed = front_end.place(picture, rough, known)
    placed = [face for face in placed if not lies_in(face.box, ignored)]  # it may have shifted
    faces = [right_way_up(picture, face, front_end, engine.spec) for face in placed]
    faces = nms([*known, *(face for face in faces if face.score >= SURELY_TURNED or not degrees)])
    heads = [face.outline.grown(HEAD) for face in faces]
    weak = (each for each in proposed if each.score < SURELY_TURNED)
    hints = (each for each in weak if not any(map(each.box.covers, heads)))
    return Found(faces[len(known) :], hints, math.prod(copy.shape[:2]))


def _copy(picture: Picture, region: Box, scale: float, degrees: int) -> tuple[Picture, Floats]:
    """That part, smaller and turned, and the matrix that takes its faces back to the picture."""
    copy = shrunk(picture[region.slices()], scale)
    turn = cmath.rect(1, math.radians(degrees))
    rows, columns = copy.shape[:2]
    width = round(abs(turn.real) * columns + abs(turn.imag) * rows)
    height = round(abs(turn.imag) * columns + abs(turn.real) * rows)
    middle = complex(width, height) / 2
    if degrees:
        turning = similarity(turn, complex(columns, rows) / 2, middle)
        copy = as_picture(cv2.warpAffine(copy, turning, (width, height)))
    return copy, similarity(1 / (turn * scale), middle, complex(*region.centre))
