"""One picture of a source, with its time."""

import copy
from typing import Self

from stableface.core.arrays import Picture
from stableface.models.faces.pictures import grey


class Frame:
    """Each view of it is made when it is first asked for, since most frames need few of them."""

    def __init__(self, picture: Picture, index: int = 0, time: float = 0.0) -> None:
        self.index = index
        self.time = time  # seconds; never goes back
        self._picture = picture
        self._grey: Picture | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._picture.shape[1], self._picture.shape[0]

    @property
    def picture(self) -> Picture:
        """Upright, in its true shape, as 8-bit BGR."""
        return self._picture

    @property
    def grey(self) -> Picture:
        if self._grey is None:
            self._grey = self._make_grey()
        return self._grey

    @property
    def at_hand(self) -> Picture:
        """The picture or its grey, whichever costs less."""
        return self.picture

    def decode(self) -> Frame:
        """Now, if it is a kind of frame that would wait until it is looked at."""
        return self

    def at(self, index: int, time: float) -> Self:
        """The same picture at another place in a sequence."""
        moved = copy.copy(self)
        moved.index = index
        moved.time = time
        return moved

    def _make_grey(self) -> Picture:
        return grey(self.picture)
