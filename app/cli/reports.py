"""What `identify` prints: a line of JSON a frame, or who was seen when in words."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from app.cli.terminal import say
from app.live.recogniser import SeenFace
from app.sources.media import Frame

SETTLING_SECONDS = 0.6  # an Unknown face that is named or gone by then is not worth a line
GAP_SECONDS = 1.0


def json_line(source: str, frame: Frame, faces: Sequence[SeenFace]) -> str:
    height, width = frame.picture.shape[:2]

    def box(face: SeenFace) -> list[int]:
        x, y = round(face.box.x), round(face.box.y)
        right, bottom = round(face.box.x + face.box.width), round(face.box.y + face.box.height)
        return [x, y, right - x, bottom - y]

    listed = [
        {
            "track": face.track,
            "box": box(face),
            "name": face.name,
            "confidence": None if face.confidence is None else round(face.confidence, 4),
        }
        for face in faces
    ]
    where = {"source": source, "frame": frame.index, "time": round(frame.time, 4)}
    return json.dumps(where | {"size": [width, height], "faces": listed})


def in_words(face: SeenFace) -> str:
    if face.name is not None:
        return f"{face.name} ({face.percent})"
    return f"Unknown ({face.flaw})" if face.flaw else "Unknown"


@dataclass
class _Stay:
    label: str
    since: float
    until: float
    settled: bool = False


class Timeline:
    """Prints a line for each stay of a person in a video, when it ends."""

    def __init__(self, source: str, live: bool) -> None:
        self._source, self._live = source, live
        self._stays: dict[str | int, _Stay] = {}  # by person, or by track for a stranger
        self._anyone = self._printed = False

    def add(self, time: float, faces: Sequence[SeenFace]) -> None:
        for face in faces:
            label = "Unknown" if face.name is None else face.name
            stay = self._stays.setdefault(face.person or face.track, _Stay(label, time, time))
            stay.until, self._anyone = time, True
            if not stay.settled and (face.person or time - stay.since >= SETTLING_SECONDS):
                stay.settled = True
                if self._live:
                    say(f"{self._source}: {label} is here")
        for key in [key for key, stay in self._stays.items() if time - stay.until > GAP_SECONDS]:
            self._end(self._stays.pop(key))

    def close(self) -> None:
        for stay in self._stays.values():
            self._end(stay)
        if not self._printed:
            say(f"{self._source}: {'Unknown, briefly' if self._anyone else 'no faces'}")

    def _end(self, stay: _Stay) -> None:
        if stay.settled:
            say(f"{self._source}: {stay.label} from {stay.since:.1f} s to {stay.until:.1f} s")
            self._printed = True
