"""Parts of a camera's picture to ignore, such as a television or the street."""

from collections.abc import Sequence
from typing import NamedTuple

from stableface.core.detection import Box
from stableface.core.errors import StablefaceError

DIGITS = 4
FORM = (
    "A zone is X,Y,W,H in fractions of the picture, from its top left corner, and lies inside it. "
    "The top right quarter is 0.5,0,0.5,0.5"
)

Size = tuple[float, float]


class Zone(NamedTuple):
    """In fractions of the picture as it is shown: rotated, but not mirrored."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def parse(cls, text: str) -> Zone:
        try:
            zone = cls(*map(float, text.split(",")))
            zone.validate()
        except (TypeError, ValueError) as error:
            raise StablefaceError(f"{FORM}.") from error
        return zone

    @classmethod
    def of(cls, box: Box, size: Size) -> Zone:
        """The part of the box that lies in a picture of that size."""
        inside = box.within(Box(0, 0, *size)).scaled(1 / size[0], 1 / size[1])
        return cls(*(round(each, DIGITS) for each in inside))

    def __str__(self) -> str:
        return ",".join(f"{each:g}" for each in self)

    def validate(self) -> None:
        """Raises ValueError. Thirds may be rounded up."""
        for start, length in (self.x, self.width), (self.y, self.height):
            if not (0 <= start < 1 and length > 0 and start + length <= 1.01):
                raise ValueError(FORM)

    def box(self, size: Size) -> Box:
        return Box(*self).scaled(*size)

    def turned(self, degrees: int) -> Zone:
        """With its picture: clockwise, by a multiple of 90."""
        zone = self
        for _ in range(degrees % 360 // 90):
            left = round(max(0, 1 - zone.y - zone.height), DIGITS)
            zone = Zone(left, zone.x, zone.height, zone.width)
        return zone


def lies_in(face: Box, zones: Sequence[Box]) -> bool:
    """By its centre."""
    x, y = face.centre
    return any(0 <= x - each.x <= each.width and 0 <= y - each.y <= each.height for each in zones)
