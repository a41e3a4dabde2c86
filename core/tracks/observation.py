"""What one frame shows of a tracked face, and what the engine makes of that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Detection
from stableface.core.quality import Quality


class Pixels(Protocol):
    """A frame. The tracker only hands it back to whoever examines it."""

    @property
    def picture(self) -> Picture: ...

    @property
    def grey(self) -> Picture: ...


@dataclass(frozen=True, eq=False)
class Observation:
    frame: Pixels
    time: float
    face: Detection
    others: Sequence[Detection]  # in the same frame
    crowded: bool  # another face is in, or has just vanished into, its surroundings
    continuity: float  # how much it looks like the track's last frame, up to 1
    # These three are from its last detection. Since then it has matched its template.
    detected_at: float
    quality: Quality
    template: Picture


class Look(NamedTuple):
    """An embedded view. Its quality may have a flaw that only the embedding shows."""

    view: Observation
    y: Floats  # (p,)
    stabilities: Floats  # (people,)
    faint: bool = False  # the network made little of it, as of a dark or half-hidden face
