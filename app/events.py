"""What happens before a camera, as it is told to the outside."""

import json
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class EventKind(StrEnum):
    ARRIVED = "arrived"
    LEFT = "left"
    STRANGER = "stranger"
    SPOOF = "spoof"
    CAMERA_LOST = "camera_lost"
    CAMERA_BACK = "camera_back"
    TEST = "test"  # a kind of its own, so that trying a destination opens no door


CAMERA_EVENTS = tuple(kind for kind in EventKind if kind is not EventKind.TEST)
SENTENCES = {
    EventKind.ARRIVED: "{name} arrived at {camera}",
    EventKind.LEFT: "{name} left {camera}",
    EventKind.STRANGER: "A stranger is at {camera}",
    EventKind.SPOOF: "A photo or screen was shown to {camera}",
    EventKind.CAMERA_LOST: "{camera} stopped sending pictures",
    EventKind.CAMERA_BACK: "{camera} is back",
    EventKind.TEST: "This is a test from Stableface",
}


@dataclass(frozen=True)
class Event:
    kind: EventKind
    time: datetime  # with a time zone
    camera: str
    name: str | None = None
    confidence: float | None = None
    person: str | None = None  # an id in the gallery, which outlasts a rename
    live: bool | None = None  # whether the face passed the check for photos, if it had one
    tracklet: str | None = None  # leads the window to a stranger's card, and is never sent

    @property
    def sentence(self) -> str:
        return SENTENCES[self.kind].format(name=self.name, camera=self.camera)

    @property
    def json(self) -> str:
        """One line, the same for every destination."""
        fields = {
            "event": self.kind,
            "time": self.time.astimezone().isoformat(timespec="seconds"),
            "name": self.name,
            "camera": self.camera,
            "confidence": None if self.confidence is None else round(self.confidence, 3),
            "live": self.live,
        }
        return json.dumps(fields, ensure_ascii=False)
