"""Naming the faces of a photo, each from its one look."""

from dataclasses import replace

from stableface.app.recognition.seen import LIVE, SeenFace
from stableface.core.arrays import Floats, Picture, floats
from stableface.core.tracks.identity import OperatingPoint
from stableface.core.tracks.liveness import at_one_look
from stableface.core.tracks.reasons import Reason
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.pictures import bounds
from stableface.models.faces.quality import assess
from stableface.models.gallery.snapshot import Snapshot


def name_photo(
    picture: Picture, snapshot: Snapshot, point: OperatingPoint, liveness: bool
) -> list[SeenFace]:
    """From left to right, in the picture as it is given."""
    check = LivenessCheck() if liveness else None
    upright = snapshot.engine.find_upright(picture)
    seen: list[SeenFace] = []
    ys: dict[int, Floats] = {}  # of those that can be named
    for index, face in enumerate(sorted(upright.faces, key=lambda each: upright.box(each).centre)):
        quality = assess(upright.picture, face)
        if not quality.flaw:
            y, quality = snapshot.engine.examine(upright.picture, face, quality)
        found = SeenFace(index + 1, upright.box(face).within(bounds(picture)), quality.flaw)
        if check and not found.reason:
            live = LIVE.get(at_one_look(check.chance(upright.picture, face)))
            reason = Reason.SPOOF if live is False else None
            found = replace(found, reason=reason, live=live, unchecked=live is None)
        if not found.reason:
            ys[index] = y
        seen.append(found)
    if ys:
        stabilities = snapshot.isnn.stability(floats(list(ys.values())))
        people = point.calibration.choose(stabilities, floats([point.threshold] * len(ys)))
        for index, scores, person in zip(ys, stabilities, people, strict=True):
            unnamed = replace(seen[index], reason=_why(scores, point), threshold=point.threshold)
            seen[index] = unnamed.matched(snapshot, scores, person)
    return seen


def _why(stabilities: Floats, point: OperatingPoint) -> Reason:
    """A face with these stabilities would have no name."""
    if not len(stabilities):
        return Reason.NOBODY_ENROLLED
    return Reason.TOO_CLOSE if stabilities.max() > point.threshold else Reason.NO_MATCH
