"""Who is before which camera, and of whom that can't be known, for the presence sensors."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from stableface.app.events import Event, EventKind

UNNOTICED_SECONDS = 10.0  # for which a camera can be dead before it is called lost

Working = Callable[[], Mapping[str, bool]]  # for each camera, whether it can name people now


class CameraState(Struct):
    name: str
    working: bool
    present: dict[str, float]  # when each person arrived
    last_known: list[str]  # who was before it when it was lost


class Reading(NamedTuple):
    available: bool
    camera: str | None  # that they came to last, while they are present


class Occupancy:
    """That of this process's cameras. For any thread."""

    def __init__(self, working: Working) -> None:
        self._working = working
        self._arrivals: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._departures: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self._last_known: dict[str, list[str]] = {}
        self._lock = threading.Lock()

    def note(self, event: Event) -> None:
        camera = event.camera
        time = event.time.timestamp()
        with self._lock:
            arrivals = self._arrivals[camera]
            departures = self._departures[camera]
            match event.kind:
                case EventKind.ARRIVED if event.person:
                    arrivals[event.person] = time
                case EventKind.LEFT if event.person:
                    arrivals.pop(event.person, None)
                    departures[event.person] = time
                case EventKind.CAMERA_LOST:
                    just_left = (p for p, at in departures.items() if time - at < UNNOTICED_SECONDS)
                    self._last_known[camera] = [*arrivals, *just_left]
                case EventKind.CAMERA_BACK:
                    self._last_known.pop(camera, None)

    @property
    def cameras(self) -> list[CameraState]:
        working = self._working()
        with self._lock:
            return [
                CameraState(name, works, dict(self._arrivals[name]), self._last_known.get(name, []))
                for name, works in working.items()
            ]


def reading(person: str, cameras: Sequence[CameraState]) -> Reading:
    """Somebody counts as away only if a camera that could tell has not seen them."""
    if visits := [(each.present[person], each.name) for each in cameras if person in each.present]:
        return Reading(True, max(visits)[1])
    lost = any(person in each.last_known for each in cameras if not each.working)
    return Reading(any(each.working for each in cameras) and not lost, None)
