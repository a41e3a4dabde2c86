"""What following needs of a frame."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from stableface.core.arrays import Picture
from stableface.models.faces import pictures


class Footage(Protocol):
    """A frame, whose colours are worked out only if somebody asks for them."""

    @property
    def picture(self) -> Picture: ...
    @property
    def grey(self) -> Picture: ...
    @property
    def time(self) -> float: ...


@dataclass(frozen=True)
class Still:
    """Footage that is in colour already."""

    picture: Picture
    time: float

    @cached_property
    def grey(self) -> Picture:
        return pictures.grey(self.picture)
