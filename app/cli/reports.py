"""What `identify` prints: a line of JSON a frame, or who was seen when in words."""

import json
import math
from collections.abc import Sequence

from stableface.app.cli.terminal import say
from stableface.app.recognition.results import faces_in
from stableface.app.recognition.seen import SeenFace, View
from stableface.core.tracks.presence import TIMELINE_GAP, Presence, Visit
from stableface.core.tracks.reasons import Reason

SETTLING_SECONDS = 0.6  # an unnamed face that is named or gone by then is not worth a line
LOOKING_SECONDS = 2.0  # and one that is still being looked at may turn out a portrait
LABELS: dict[object, str] = {Reason.SPOOF: "Photo or screen", Reason.FURNITURE: "Portrait"}


def json_line(view: View) -> str:
    where = {"source": view.source, "frame": view.frame.index, "time": round(view.frame.time, 4)}
    return json.dumps(where | {"size": view.size, "faces": [*map(vars, faces_in(view))]})


def photo_line(view: View) -> str:
    words = [
        f"Unknown ({face.reason})"
        if face.name is None
        else f"{face.name} ({face.percent}{', unchecked' if face.unchecked else ''})"
        for face in view.faces
    ]
    return f"{view.source}: {', '.join(words) or 'no faces'}"


class Timeline:
    """Prints a line for each stay in a video when it ends, and if `live`, when it begins."""

    def __init__(self, source: str, live: bool) -> None:
        self._source = source
        self._live = live
        self._presence = Presence(source, TIMELINE_GAP, math.inf)
        self._labels: dict[str, str] = {}  # of the stays that deserve a line, by their id
        self._anyone = self._printed = False

    def add(self, time: float, faces: Sequence[SeenFace]) -> None:
        seen = {face.person or f"{_label(face)} {face.track}": face for face in faces}
        self._anyone |= bool(seen)
        for stay in self._presence.see({key: face.track for key, face in seen.items()}, time).left:
            self._end(stay)
        for stay in self._presence.visits:
            face = seen.get(stay.person)
            if face and stay.id not in self._labels and _is_settled(face, stay.last - stay.first):
                self._labels[stay.id] = _label(face)
                if self._live:
                    mark = " (unchecked)" if face.unchecked else ""
                    say(f"{self._source}: {_label(face)} is here{mark}")

    def close(self) -> None:
        for stay in self._presence.close():
            self._end(stay)
        if not self._printed:
            say(f"{self._source}: {'Unknown, briefly' if self._anyone else 'no faces'}")

    def _end(self, stay: Visit) -> None:
        if label := self._labels.pop(stay.id, None):
            say(f"{self._source}: {label} from {stay.first:.1f} s to {stay.last:.1f} s")
            self._printed = True


def _is_settled(face: SeenFace, lasted: float) -> bool:
    needed = LOOKING_SECONDS if face.reason is Reason.LOOKING else SETTLING_SECONDS
    return bool(face.person) or lasted >= needed


def _label(face: SeenFace) -> str:
    return face.name or LABELS.get(face.reason, "Unknown")
