"""Who is there: the one rule for arrivals and departures, in timelines and sightings alike."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple
from uuid import uuid4

LEAVE_AFTER = 30.0  # seconds out of sight, which end a visit before a camera
TIMELINE_GAP = 1.0  # and a stay in a video file


@dataclass(frozen=True)
class Visit:
    """Its times are seconds: since the epoch before a camera, and from the start in a file."""

    id: str
    person: str
    camera: str
    first: float
    last: float
    checked: bool = False  # at some time in it, the face passed the check for photos and screens


class Changes(NamedTuple):
    arrived: list[Visit]
    left: list[Visit]


class Retraction(NamedTuple):
    part: Visit  # that was taken away, as a visit of its own
    rest: Visit | None


@dataclass
class _Stay:
    visit: Visit
    track: int  # on which the person was last seen,
    before: Visit | None = None  # and the visit as it was until that track


class Presence:
    def __init__(
        self, camera: str, leave_after: float = LEAVE_AFTER, longest_frame: float = 0
    ) -> None:
        """A frame stands for up to `longest_frame` seconds: a slow camera's, or a slide show's."""
        self._longest_frame = longest_frame
        self._camera = camera
        self.leave_after = leave_after
        self._stays: dict[str, _Stay] = {}
        self._in_view: set[str] = set()  # in the last frame,
        self._time = 0.0  # at this time

    @property
    def visits(self) -> list[Visit]:
        """Those that have not ended."""
        return [stay.visit for stay in self._stays.values()]

    def see(self, people: Mapping[str, int], time: float, checked: Container[str] = ()) -> Changes:
        """The track of each person in view. A clock that is set far back ends every visit too.

        Nobody leaves between two frames that both show them.
        """
        is_next = 0 <= time - self._time <= self._longest_frame
        stayed = self._in_view.intersection(people) if is_next else ()
        self._in_view = set(people)
        self._time = time
        left = [
            visit
            for visit in self.visits
            if abs(time - visit.last) > self.leave_after and visit.person not in stayed
        ]
        for visit in left:
            del self._stays[visit.person]
        arrived = []
        for person, track in people.items():
            if stay := self._stays.get(person):
                if track != stay.track:
                    stay.track = track
                    stay.before = stay.visit
                passed = stay.visit.checked or person in checked
                stay.visit = replace(stay.visit, last=max(time, stay.visit.last), checked=passed)
            else:
                arrived.append(
                    Visit(uuid4().hex, person, self._camera, time, time, person in checked)
                )
                self._stays[person] = _Stay(arrived[-1], track)
        return Changes(arrived, left)

    def retract(self, person: str, track: int) -> Retraction | None:
        """The track was not that person, so its part of their visit goes."""
        stay = self._stays.get(person)
        if stay is None or stay.track != track or stay.visit is stay.before:
            return None
        if stay.before is None:
            return Retraction(self._stays.pop(person).visit, None)
        part = replace(stay.visit, id=uuid4().hex, first=stay.before.last)
        stay.visit = stay.before
        return Retraction(part, stay.before)

    def close(self) -> list[Visit]:
        left = self.visits
        self._stays = {}
        return left
