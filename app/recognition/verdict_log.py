"""Logging why each face has no name. A name is never logged, nor a path, which may spell one."""

import logging
from collections.abc import Sequence

from stableface.app.recognition.seen import SeenFace

log = logging.getLogger(__name__)


class VerdictLog:
    """A line for a track each time that its verdict changes."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._reasons: dict[int, str | None] = {}

    def frame(self, faces: Sequence[SeenFace], time: float) -> None:
        if log.isEnabledFor(logging.DEBUG):
            for face in faces:
                if self._reasons.get(face.track, "") != face.reason:
                    log.debug("%s, %.1f s: track %d %s", self._label, time, face.track, _why(face))
            self._reasons = {face.track: face.reason for face in faces}


def log_photo(faces: Sequence[SeenFace]) -> None:
    if log.isEnabledFor(logging.DEBUG):
        verdicts = "; ".join(f"face {face.track} {_why(face)}" for face in faces)
        log.debug("photo: %s", verdicts or "no face was found")


def _why(face: SeenFace) -> str:
    verdict = f"is passed over: {face.reason}" if face.reason else "is named"
    figures = f"{face.box.size:.0f} px"
    if face.closest:
        figures += f", best stability {face.closest[0].stability:.2f} against {face.threshold:.2f}"
    return f"{verdict} ({figures})"
