"""Spending a frame's time on the tracks that gain most. An embedding costs far more than a box."""

import math
from collections.abc import Iterable

from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.track import Track

NAMED_SHARE = 0.25  # of the turns that an unnamed track gets, when there aren't enough
STRETCH = 1.25  # of a wait, to save a look just before the one that decides


class Budget:
    """A frame's time for the networks. A file waits, so it gives the same on any computer."""

    def has_turn(self, patience: float) -> bool:
        """For the most urgent track, however late the frame is, unless other cameras go first."""
        return True

    def has_time(self) -> bool:
        """For anything more."""
        return True


NO_DEADLINE = Budget()


def queue(tracks: Iterable[Track], point: OperatingPoint) -> list[Track]:
    """Those that are due, the most urgent first. Waiting adds urgency, so each gets its turn."""
    due = [each for each in tracks if wants_embedding(each, point) or _wants_check(each, point)]
    return sorted(
        due, key=lambda each: (_urgency(each, point), each.latest.quality.merit), reverse=True
    )


def patience(track: Track) -> float:
    """The seconds for which its turn can give way to other cameras'."""
    undecided, routine = track.parameters.patience
    is_named = track.identity.person is not None
    if track.jumped or track.doubted or track.liveness.doubted:
        return 0 if is_named else undecided
    has_verdict = is_named or track.stranger is not None
    return routine if has_verdict and not track.jolted else undecided


def wants_embedding(track: Track, point: OperatingPoint) -> bool:
    if track.best is None or track.why_not_live:
        return False
    return not track.looks or track.seen_at - track.looked_at >= _pace(track, point)


def wants_liveness(track: Track, time: float, point: OperatingPoint) -> bool:
    if track.stillness.is_furniture:
        return False
    return track.liveness.is_due(time, guards_name=track.is_candidate(point))


def _wants_check(track: Track, point: OperatingPoint) -> bool:
    time = track.seen_at
    return not track.flaw and (wants_liveness(track, time, point) or track.stillness.is_due(time))


def _urgency(track: Track, point: OperatingPoint) -> float:
    if not track.looks and not track.why_not_live:
        return math.inf
    waited = track.seen_at - track.looked_at
    pace = max(_pace(track, point), track.parameters.grace_seconds / 2)
    return waited / pace * (1 if track.person is None else NAMED_SHARE)


def _pace(track: Track, point: OperatingPoint) -> float:
    """The seconds from one embedding to the next."""
    parameters = track.parameters
    identity = track.identity
    is_named = identity.person is not None
    is_candidate = track.is_candidate(point)
    unsettled = track.jumped or track.doubted
    if is_named and track.is_trusted and (unsettled or (track.jolted and not track.poor_looks)):
        return 0  # a name is at stake
    if unsettled and track.seen_at - track.trusted_at < parameters.coast_seconds:
        return _backed_off(track, track.poor_looks)
    changed = unsettled or track.has_changed
    weighty = identity.weight >= parameters.enough_weight
    soon, later = parameters.decided_pace
    if track.stranger is not None and not is_candidate:
        return _backed_off(track, track.looks) if changed or track.has_better_view else later
    if track.looks >= parameters.enough_looks or (weighty and is_named):
        return soon if changed or (is_named and track.flaw) else later
    pace = _backed_off(track, track.poor_looks if is_candidate and not is_named else track.looks)
    pace = pace if changed or not weighty else max(pace, parameters.undecided_pace[1])
    until_verdict = identity.stranger_from - track.looked_at  # which no backoff may put off
    return until_verdict if 0 < until_verdict < STRETCH * pace else pace


def _backed_off(track: Track, doublings: int) -> float:
    """A wait that doubles while looks tell nothing new. Only a much better view ends it early."""
    parameters = track.parameters
    quickest = parameters.undecided_pace[0]
    if track.identity.person is not None:
        longest = parameters.decided_pace[0]
    elif track.has_better_view:
        return quickest
    else:
        longest = parameters.longest_backoff
    return min(quickest * 2.0 ** min(doublings, parameters.enough_looks), longest)
