"""Which face in this frame continues which track, by where the track should be."""

from collections.abc import Sequence

import numpy as np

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
    if not faces or not motions:
        return {}
    places = np.array([face.place for face in faces])[:, None]
    sizes = np.array([face.box.size for face in faces])[:, None]
    last_places = np.array([each.face.place for each in motions])
    last_sizes = np.array([each.face.box.size for each in motions])
    predicted = last_places + [each.shift(time) for each in motions]
    away = np.array([last_time - each.time for each in motions])
    recent = away <= parameters.grace_seconds
    spreads = np.where(recent, [each.spread(time) for each in motions], 0)
    # A person can also stop dead, though that is the worse guess.
    stopped = abs(places - last_places) / last_sizes + parameters.reach / 2
    distances = np.minimum(abs(places - predicted) / last_sizes, stopped)
    growths = abs(np.log(sizes / last_sizes))
    possible = (distances <= parameters.reach + spreads) & (
        growths <= np.log(parameters.size_change)
    )
    costs = distances + growths + parameters.reach * ~recent
    pairs: dict[int, int] = {}
    for face, motion in np.argwhere(possible)[np.argsort(costs[possible], kind="stable")].tolist():
        if face not in pairs and motion not in pairs.values():
            pairs[face] = motion
    return pairs
