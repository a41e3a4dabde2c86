"""Naming the faces of a photo, each from its one look."""

from dataclasses import replace

from stableface.app.recognition.seen import SeenFace, rank
from stableface.core.arrays import Floats, Picture, floats
from stableface.core.detection import Detection
from stableface.core.quality import Flaw, Quality
from stableface.core.tracks.liveness import blur_explains, passes_at_one_look
from stableface.core.tracks.operating_point import OperatingPoint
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
    engine = snapshot.engine
    upright = engine.find_upright(picture)
    seen: list[SeenFace] = []
    ys: dict[int, Floats] = {}  # of those that can be named
    qualities = []
    for index, face in enumerate(sorted(upright.faces, key=lambda each: upright.box(each).centre)):
        quality = assess(upright.picture, face)
        if not quality.flaw:
            y, quality = engine.examine(upright.picture, face, quality)
        found = SeenFace(index + 1, upright.box(face).within(bounds(picture)), quality.flaw)
        if not found.reason:
            # A photo has no better view to wait for, so a smeared face may still earn its name.
            quality = engine.judge_smear(y, quality)
            if check:
                found = _checked(found, check, upright.picture, face, quality)
        if not found.reason:
            ys[index] = y
        seen.append(found)
        qualities.append(quality)
    if ys:
        faces = floats(list(ys.values()))
        stabilities = snapshot.isnn.stability(faces)
        sizes = [seen[index].box.size for index in ys]
        people = point.choose(stabilities, floats([point.threshold] * len(ys)), faces, sizes)
        for index, scores, person in zip(ys, stabilities, people, strict=True):
            why = _why(scores, point, qualities[index])
            unnamed = replace(seen[index], reason=why, threshold=point.threshold)
            seen[index] = unnamed.matched(snapshot, rank(snapshot, scores), person)
    return seen


def _checked(
    seen: SeenFace, check: LivenessCheck, picture: Picture, face: Detection, quality: Quality
) -> SeenFace:
    chance = check.chance(picture, face)
    if chance is None:
        return replace(seen, unchecked=True)
    if passes_at_one_look(chance, check.screen_margin(picture, face, chance)):
        return replace(seen, live=True)
    if quality.flaw or (quality.soft and blur_explains(chance)):
        return replace(seen, reason=Flaw.BLURRED)
    return replace(seen, reason=Reason.SPOOF, live=False)


def _why(stabilities: Floats, point: OperatingPoint, quality: Quality) -> Flaw | Reason:
    """A face with these stabilities would have no name."""
    if not len(stabilities):
        return Reason.NOBODY_ENROLLED
    if stabilities.max() > point.threshold:
        return Reason.TOO_CLOSE
    return quality.flaw or point.why_no_match(float(stabilities.max()), quality.soft)
