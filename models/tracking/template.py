"""Template tracking: following a face without the detector, for as long as it looks the same.

Each frame is matched against the one in which the face was detected, so errors don't add up.
"""

import cv2

from stableface.core.arrays import Picture
from stableface.core.detection import Detection
from stableface.models.faces.pictures import as_picture, framing

SIDE = 32  # pixels of the face in the template,
REACH = 4  # and how far it may be from its predicted place
SAME_PICTURE = 0.93  # in correlation; above what two people in one place and light reach


def cut_template(grey: Picture, face: Detection) -> Picture:
    return _cut(grey, face, SIDE)


def match_template(
    template: Picture, grey: Picture, face: Detection, expected: complex
) -> Detection | None:
    """The face, shifted to where the template is now, which is near the `expected` shift."""
    step = face.box.size / SIDE  # whole steps only, so that a still face's box stays still
    near = face.shifted(step * complex(round(expected.real / step), round(expected.imag / step)))
    area = _cut(grey, near, SIDE + 2 * REACH)
    scores = cv2.matchTemplate(area, template, cv2.TM_CCOEFF_NORMED)
    _, best, _, (column, row) = cv2.minMaxLoc(scores)
    shift = complex(column - REACH, row - REACH)
    if best < SAME_PICTURE or REACH in (abs(shift.real), abs(shift.imag)):
        return None
    return near.shifted(shift * step)


def _cut(grey: Picture, face: Detection, side: int) -> Picture:
    """Four samples a pixel: a quarter of the time that averaging a large face down would take."""
    matrix = framing(face, 2 * SIDE, 2 * side)
    size = (2 * side, 2 * side)
    sampled = cv2.warpAffine(grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return as_picture(cv2.resize(sampled, (side, side), interpolation=cv2.INTER_AREA))
