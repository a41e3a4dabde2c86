"""From one camera's named faces to its events, its visits in the sightings, and the inbox."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from stableface.app.cameras.collector import Collector
from stableface.app.cameras.trouble_spot import TroubleSpot
from stableface.app.events import Event, EventKind
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import SeenFace
from stableface.app.sources.cadence import LONGEST_PATIENCE
from stableface.app.workspace.workspace import Workspace
from stableface.core.tracks.presence import Presence, Visit

LOG_SECONDS = 1.0  # between the updates of a visit that lasts
PHOTO = "photo"


class CameraEvents:
    """Its times are seconds since the epoch. Nothing here waits for the disk."""

    def __init__(
        self, workspace: Workspace, camera: str, on_event: Callable[[Event], object] | None
    ) -> None:
        self.trouble_spot = TroubleSpot()
        self._workspace = workspace
        self._camera = camera
        self._on_event = on_event
        self._people = Presence(camera, longest_frame=LONGEST_PATIENCE)
        # Strangers and photos, so that each is told of once.
        self._suspects = Presence(camera, longest_frame=LONGEST_PATIENCE)
        self._names: dict[str, str] = {}  # of those who are here
        self._logged: set[Visit] = set()
        self._logged_at = -math.inf
        self._down = False
        self._collector: Collector | None = None  # while the inbox is on

    def watch(self, recogniser: Recogniser) -> None:
        """After each of its frames, and before `see`."""
        inbox = self._workspace.inbox
        if not inbox.is_on:
            self._collector = None
            return
        if not self._collector or self._collector.recogniser is not recogniser:
            self._collector = Collector(inbox, self._camera, recogniser)
        self._collector.collect()

    def see(self, faces: Sequence[SeenFace], now: float, leave_after: float) -> None:
        """With no faces when there is no frame, so that visits end all the same."""
        self._people.leave_after = self._suspects.leave_after = leave_after
        named = {face.person: face for face in faces if face.person}
        tracks = {person: face.track for person, face in named.items()}
        checked = {person for person, face in named.items() if face.live}
        arrived, left = self._people.see(tracks, now, checked)
        for visit in left:
            self._log(visit)
            self._tell_left(visit)
        self._names |= {person: face.name or "" for person, face in named.items()}
        for visit in arrived:
            face = named[visit.person]
            about = {"name": face.name, "confidence": face.confidence, "live": face.live}
            self._tell(EventKind.ARRIVED, now, person=face.person, **about)
            self.trouble_spot.arrival(face.box)
        if arrived or abs(now - self._logged_at) >= LOG_SECONDS:
            for visit in set(self._people.visits) - self._logged:
                self._log(visit)
            self._logged = set(self._people.visits)
            self._logged_at = now
        if self._collector:
            logged = self._people.visits if self._workspace.settings.sightings else ()
            self._collector.report(faces, logged, now, leave_after)
        self._see_suspects(faces, now)

    def note_feed(self, down: bool, now: float) -> None:
        if down != self._down:
            self._down = down
            self._tell(EventKind.CAMERA_LOST if down else EventKind.CAMERA_BACK, now)

    def reject(self, person: str, track: int) -> Visit | None:
        """Returns what that took from the log."""
        if (retraction := self._people.retract(person, track)) is None:
            return None
        part, rest = retraction
        if rest:
            self._log(rest)
        else:
            self._workspace.forget_visit(part.id)
            self._tell_left(part)  # whoever heard of the arrival must not wait for ever
        return part if self._workspace.settings.sightings else None

    def close(self) -> None:
        for visit in self._people.close():
            self._log(visit)
            self._tell_left(visit)

    def _see_suspects(self, faces: Sequence[SeenFace], now: float) -> None:
        suspects = {
            PHOTO if face.exposed else str(face.stranger): face
            for face in faces
            if face.exposed or face.stranger
        }
        tracks = {key: face.track for key, face in suspects.items()}
        for visit in self._suspects.see(tracks, now).arrived:
            kind = EventKind.SPOOF if visit.person == PHOTO else EventKind.STRANGER
            face = suspects[visit.person]
            tracklet = self._collector.tracklet(face.track) if self._collector else None
            self._tell(kind, now, live=face.live, tracklet=tracklet)
            self.trouble_spot.alarm(face.box, now)

    def _log(self, visit: Visit) -> None:
        if self._workspace.settings.sightings:
            self._workspace.log_visit(visit)

    def _tell_left(self, visit: Visit) -> None:
        last_known = self._names.pop(visit.person)
        names = (each.name for each in self._workspace.people if each.id == visit.person)
        name = next(names, last_known)
        live = visit.checked or None
        self._tell(EventKind.LEFT, visit.last, name=name, person=visit.person, live=live)

    def _tell(self, kind: EventKind, time: float, **about: Any) -> None:
        if self._on_event:
            self._on_event(Event(kind, datetime.fromtimestamp(time, UTC), self._camera, **about))
