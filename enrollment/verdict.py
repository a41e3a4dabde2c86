"""How good a recording is, in a line, and what would make it better."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from stableface.core.arrays import evenly, floats
from stableface.core.words import enumerated, plural
from stableface.enrollment.coverage import FEWEST_PARTS, THIN, WELL_COVERED, Direction, ring
from stableface.enrollment.draft import Draft
from stableface.enrollment.prompts import SIDES
from stableface.models.faces.portraits import portrait_score
from stableface.models.faces.samples import Sample

HIGHLIGHTS = 6
MOVES = {
    "turning to both sides": SIDES,
    "looking up": frozenset({Direction.UP}),
    "looking down": frozenset({Direction.DOWN}),
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    advice: str
    highlights: Sequence[Sample]  # the portrait, and a few from the first to the last


def verdict_on(draft: Draft) -> Verdict:
    samples = draft.samples
    if not samples:
        return Verdict("Nothing to save", "Put a sample back.", [])
    portrait = max(samples, key=portrait_score)
    others = [each for each in samples if each is not portrait]
    return Verdict(*_judged(draft), [portrait, *others[evenly(len(others), HIGHLIGHTS - 1)]])


def _judged(draft: Draft) -> tuple[str, str]:
    samples = draft.samples
    if all(each.time is None for each in samples):
        photos = plural(len(samples), "photo")
        if draft.person:
            return f"Adds {photos}", ""
        return f"Enough to start: {photos}", "A recording with head turns makes the name surer."
    faces = [each.face for each in samples]
    ys = floats([views[0] for take in draft.takes for views in take.vectors if len(views)])
    covered = ring(faces, ys)
    poses = f"{len(covered)} of {len(Direction)} poses"
    is_thin = len(samples) < THIN
    if len(covered) >= WELL_COVERED and not is_thin:
        return f"Good: {poses}", ""
    if draft.person:  # it needn't stand alone
        return f"Adds {poses}", ""
    moves = _lacking(covered) if any(face.pose for face in faces) else []
    how = enumerated(["for longer"] * is_thin + moves or ["drawing a slow circle with the nose"])
    if is_thin or len(covered) < FEWEST_PARTS:
        risk = "They may be missed when they turn, or in other light."
        return f"Weak: {poses}", f"{risk} Record again, {how}, or save now and add more later."
    return f"Fair: {poses}", f"For a surer name, record again, {how}."


def _lacking(covered: Set[Direction]) -> list[str]:
    return [move for move, directions in MOVES.items() if not directions <= covered]
