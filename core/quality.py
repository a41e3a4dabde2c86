"""How good a view of a face is."""

from dataclasses import dataclass
from enum import StrEnum

from stableface.core.arrays import Floats


class Flaw(StrEnum):
    TOO_SMALL = "too small"
    TOO_DARK = "too dark"
    BLURRED = "blurred"
    UNCLEAR = "unclear"  # no face, or too spoiled to tell from others


@dataclass(frozen=True)
class Quality:
    flaw: Flaw | None
    weight: float  # 0 with a flaw, up to 1
    clear: bool  # it faces the camera squarely enough for one embedding to be believed
    sharpness: float
    look: Floats  # a thumbnail of unit length: the dot product of two says how alike they look
