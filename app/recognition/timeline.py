"""Who appears when in a video file."""

import math
from collections.abc import Iterable, Iterator

from stableface.app.recognition.recogniser import Recogniser
from stableface.core.tracks.presence import TIMELINE_GAP, Presence, Visit
from stableface.models.faces.frames import Frame
from stableface.models.gallery.snapshot import Snapshot

LOOK_SECONDS = 0.07
REPORT_SECONDS = 1.0


def scan(
    frames: Iterable[Frame], snapshot: Snapshot, strictness: str
) -> Iterator[tuple[float, list[Visit]]]:
    """Now and then, and at the end: the seconds that are done, and every visit so far."""
    recogniser = Recogniser(snapshot, strictness)
    presence = Presence("", TIMELINE_GAP, math.inf)
    ended: list[Visit] = []
    time = 0.0
    look_at = 0.0
    report_at = REPORT_SECONDS
    for frame in frames:
        time = frame.time
        if time >= look_at:
            faces = [*recogniser.frame(frame), *recogniser.passers_by()]
            people = {face.person: face.track for face in faces if face.person}
            ended += presence.see(people, time).left
            look_at = time + LOOK_SECONDS
        if time >= report_at:
            yield time, ended + presence.visits
            report_at = time + REPORT_SECONDS
    yield time, ended + presence.close()
