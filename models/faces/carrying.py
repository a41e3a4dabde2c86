"""Carrying a face from frame to frame without the detector, for as long as it looks the same.

Each frame is matched against the one in which the face was detected, so errors don't add up.
"""

from dataclasses import dataclass

import cv2

from core.arrays import Picture
from core.faces import Face
from models.faces.pictures import framing, similarity, warp

SIDE, REACH = 32, 4  # pixels: the face in the pattern, and how far it may move in a frame
SAME_PICTURE = 0.93  # in correlation; above what two people in one place and light reach


@dataclass(frozen=True)
class Pattern:
    levels: Picture  # grey, (SIDE, SIDE)

    @classmethod
    def of(cls, grey: Picture, face: Face) -> "Pattern":
        return cls(warp(grey, framing(face, SIDE, SIDE), SIDE))

    def find(self, grey: Picture, near: Face) -> Face | None:
        """The face, shifted to where the pattern is now."""
        side = SIDE + 2 * REACH
        area = warp(grey, framing(near, SIDE, side), side)
        scores = cv2.matchTemplate(area, self.levels, cv2.TM_CCOEFF_NORMED)
        _, best, _, (column, row) = cv2.minMaxLoc(scores)
        shift = complex(column - REACH, row - REACH)
        if best < SAME_PICTURE or REACH in (abs(shift.real), abs(shift.imag)):
            return None
        return near.moved(similarity(1, 0, shift * near.box.size / SIDE)) if shift else near
