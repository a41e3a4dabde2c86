"""Spending a frame's time on the tracks that gain most. An embedding costs far more than a box."""

import math
from collections.abc import Callable, Iterable

from stableface.core.tracks.track import Track

HasTime = Callable[[], bool]

NAMED_SHARE = 0.25  # of the turns that an unnamed track gets, when there aren't enough


def no_deadline() -> bool:
    """A file waits, so its results don't depend on the computer's speed."""
    return True


def queue(tracks: Iterable[Track]) -> list[Track]:
    """Those that are due, the most urgent first. Waiting adds urgency, so each gets its turn."""
    due = [each for each in tracks if wants_embedding(each) or wants_check(each)]
    return sorted(due, key=lambda each: (_urgency(each), each.latest.quality.merit), reverse=True)


def wants_embedding(track: Track) -> bool:
    if track.best is None or track.why_not_live:
        return False
    return not track.looks or track.seen_at - track.looked_at >= _pace(track)


def wants_check(track: Track) -> bool:
    time = track.seen_at
    return not track.flaw and (wants_liveness(track, time) or track.stillness.is_due(time))


def wants_liveness(track: Track, time: float) -> bool:
    return not track.stillness.is_furniture and track.liveness.is_due(time)


def _urgency(track: Track) -> float:
    if not track.looks and not track.why_not_live:
        return math.inf
    waited = track.seen_at - track.looked_at
    pace = max(_pace(track), track.parameters.grace_seconds / 2)
    return waited / pace * (1 if track.person is None else NAMED_SHARE)


def _pace(track: Track) -> float:
    """The seconds from one embedding to the next."""
    parameters = track.parameters
    identity = track.identity
    unsettled = track.jumped or track.doubted
    if identity.person is not None and (unsettled or track.jolted) and track.is_trusted:
        return 0  # a name is at stake
    if unsettled and track.seen_at - track.trusted_at < parameters.coast_seconds:
        return parameters.undecided_pace[0]
    looked = track.looked
    likeness = track.latest.quality.look @ looked.look if looked else 0
    changed = unsettled or track.jolted or likeness < parameters.same_look
    weighty = identity.weight >= parameters.enough_weight
    if track.looks >= parameters.enough_looks or (weighty and identity.person is not None):
        soon, later = parameters.decided_pace
        return soon if changed or (identity.person is not None and track.flaw) else later
    soon, later = parameters.undecided_pace
    return soon if changed or not weighty else later
