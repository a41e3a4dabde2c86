"""A sample is a small picture of one face. Everything else about a person is derived from them."""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Box, Detection
from stableface.models.faces.pictures import TILTED, as_picture, framing, warp

SIDE = 224
FACE_SIZE = 128  # leaves either engine the margin that it needs to find the face again
BLANK = 128
SHEET_COLUMNS = 4


@dataclass(frozen=True, eq=False)
class Sample:
    jpeg: bytes
    face: Detection  # in the sample's own picture
    time: float | None  # seconds into its video; a photo has none
    quality: float  # 0 to 1

    def picture(self) -> Picture:
        with Image.open(io.BytesIO(self.jpeg), formats=["JPEG"]) as image:
            if image.size != (SIDE, SIDE):
                raise OSError(f"a sample is {SIDE} px square")
            return as_picture(cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR))


@dataclass(frozen=True, eq=False)
class Take:
    """A recording that is not saved yet: what was kept of one video, or of one set of photos."""

    source: str
    samples: Sequence[Sample]
    vectors: Sequence[Floats]  # (views, p) for each sample

    @property
    def faces(self) -> Floats:
        return np.vstack(self.vectors)


def cut_sample(
    picture: Picture,
    face: Detection,
    others: Sequence[Detection],
    time: float | None,
    quality: float,
) -> Sample:
    matrix = framing(face, FACE_SIZE, SIDE, level=face.roll > TILTED)
    cut = warp(picture, matrix, SIDE)
    placed = face.moved(matrix)
    own = cut[placed.box.slices()].copy()
    for other in others:
        cut[other.moved(matrix).outline.grown(1.2).slices()] = BLANK
    cut[placed.box.slices()] = own
    jpeg = cv2.imencode(".jpg", cut, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
    return Sample(jpeg, face_from_json(face_to_json(placed)), time, quality)


def face_to_json(face: Detection) -> str:
    box = [round(value, 2) for value in face.box]
    points = None if face.landmarks is None else face.landmarks.astype(float).round(2).tolist()
    return json.dumps({"box": box, "landmarks": points})


def face_from_json(text: str) -> Detection:
    """Raises ValueError, TypeError or KeyError for anything but a face within a sample."""
    fields = json.loads(text)
    box = Box(*map(float, fields["box"]))
    points = fields["landmarks"]
    landmarks = None if points is None else np.array(points, float).reshape(5, 2)
    inside = all(np.all(np.abs(each) <= 2 * SIDE) for each in (box, landmarks) if each is not None)
    if not inside or min(box.width, box.height) < 1:
        raise ValueError("the face lies outside its sample")
    return Detection(box, None if landmarks is None else floats(landmarks))


def contact_sheet(samples: Sequence[Sample]) -> Picture:
    columns = max(1, min(SHEET_COLUMNS, len(samples)))
    sheet = np.full(
        (max(1, -(-len(samples) // columns)) * SIDE, columns * SIDE, 3), BLANK, np.uint8
    )
    for place, sample in enumerate(samples):
        top, left = (SIDE * each for each in divmod(place, columns))
        sheet[top : top + SIDE, left : left + SIDE] = sample.picture()
    return sheet
