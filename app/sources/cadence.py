"""How often a source sends a picture, and so how long a silence means that it is lost."""

from collections import deque
from itertools import pairwise

LONGEST_PATIENCE = 25.0  # seconds: enough for a camera that sends a picture every ten
MISSED = 2.5  # times its longest recent gap
FEWEST = 5  # pictures that show a rate. Even a slow camera can begin with a few at once.


class Cadence:
    """One thread notes arrivals, and any may ask."""

    def __init__(self) -> None:
        self._arrivals: deque[float] = deque(maxlen=60)

    def note(self, time: float) -> None:
        self._arrivals.append(time)

    def forget(self) -> None:
        self._arrivals.clear()

    @property
    def rate(self) -> float:
        """Frames a second."""
        times = list(self._arrivals)
        return (len(times) - 1) / (times[-1] - times[0] or 1) if len(times) > 1 else 0

    def patience(self, least: float) -> float:
        """The seconds to wait for the next picture."""
        times = list(self._arrivals)[-2 * FEWEST :]
        if len(times) < FEWEST:
            return LONGEST_PATIENCE
        gap = max(later - earlier for earlier, later in pairwise(times))
        return min(max(least, MISSED * gap), LONGEST_PATIENCE)
