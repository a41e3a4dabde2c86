"""Which face in this frame continues which track, by where the track should be."""

import math
from collections.abc import Sequence

from stableface.core.detection import Detection
from stableface.core.tracks.motion import Motion
from stableface.core.tracks.parameters import Parameters


def by_place(
    faces: Sequence[Detection],
    motions: Sequence[Motion],
    time: float,
    last_time: float,
    parameters: Parameters,
) -> dict[int, int]:
    """For each face that has one, the index of its motion. The nearest are paired first.

    Only a face that was in the last frame, or just before, can be far from its predicted place.
    One that was away for longer may be anywhere, and is found again by its embedding.
    """
    sized = [(face.place, face.box.size) for face in faces]
    costs = []
    for number, motion in enumerate(motions):
        last_place = motion.face.place
        last_size = motion.face.box.size
        predicted = last_place + motion.shift(time)
        is_recent = last_time - motion.time <= parameters.grace_seconds
        reach = parameters.reach + (motion.spread(time) if is_recent else 0)
        for index, (place, size) in enumerate(sized):
            # A person can also stop dead, though that is the worse guess.
            stopped = abs(place - last_place) / last_size + parameters.reach / 2
            distance = min(abs(place - predicted) / last_size, stopped)
            if distance > reach:
                continue
            growth = abs(math.log(size / last_size))
            if growth <= math.log(parameters.size_change):
                costs.append(
                    (distance + growth + parameters.reach * (not is_recent), index, number)
                )
    pairs: dict[int, int] = {}
    for _, index, number in sorted(costs):
        if index not in pairs and number not in pairs.values():
            pairs[index] = number
    return pairs
