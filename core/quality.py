"""How good a view of a face is."""

from dataclasses import dataclass, replace
from enum import StrEnum

from stableface.core.arrays import Floats

SOFT = 0.44


class Flaw(StrEnum):
    TOO_SMALL = "too small"
    TOO_DARK = "too dark"
    BLURRED = "blurred"
    UNCLEAR = "unclear"  # no face, or too spoiled to tell from others


@dataclass(frozen=True)
class Quality:
    flaw: Flaw | None
    weight: float  # 0 with a flaw, up to 1
    sure: bool  # that it is a face: an ear or a collar can pass for one, but only weakly
    frontal: bool
    sharpness: float  # in the direction that has least
    look: Floats  # a thumbnail of unit length: the dot product of two says how alike they look

    @property
    def clear(self) -> bool:
        """It faces the camera squarely enough for one embedding to be believed."""
        return self.frontal and not self.flaw

    @property
    def soft(self) -> bool:
        """Perhaps smeared, which then shows in its embedding and in the check for photos."""
        return self.sharpness < SOFT

    @property
    def merit(self) -> float:
        """To pick the best of some views."""
        return self.weight * self.sharpness

    def spoiled_by(self, flaw: Flaw) -> Quality:
        return replace(self, flaw=flaw, weight=0)
