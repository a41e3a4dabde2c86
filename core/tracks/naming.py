"""From what tracks have shown to their names."""

from collections.abc import Sequence

from stableface.core.arrays import floats
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.track import Track


def name_tracks(rivals: Sequence[Track], people: Sequence[str], point: OperatingPoint) -> None:
    """Of the tracks in one frame that may be named. Each gets an index into `people`, or None."""
    needed = [each.identity.needed(point) for each in rivals]
    chosen = _choose(rivals, needed, people, point)
    for track, least, person in zip(rivals, needed, chosen, strict=True):
        track.identity.person = person
        track.matched |= track.identity.best > least


def name_at_its_end(track: Track, people: Sequence[str], point: OperatingPoint) -> int | None:
    """For a track that was too brief to earn a name. Its clear views are judged as a photo is."""
    identity = track.identity
    if track.matched or not (track.is_live and identity.seen_clearly and identity.weight):
        return None
    return _choose([track], [point.threshold], people, point)[0]


def _choose(
    tracks: Sequence[Track], needed: Sequence[float], people: Sequence[str], point: OperatingPoint
) -> list[int | None]:
    stabilities = floats([each.stabilities(people) for each in tracks])
    ys = floats([each.identity.y for each in tracks if each.identity.y is not None])
    sizes = [each.latest.face.box.size for each in tracks]
    return point.choose(stabilities.reshape(len(tracks), len(people)), floats(needed), ys, sizes)
