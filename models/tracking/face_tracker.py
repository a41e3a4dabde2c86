"""Following faces through video cheaply.

A face is carried along while it looks the same, and gets a close look when it doesn't. Sweeps
of the whole picture add the newcomers.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Face, distinct
from stableface.core.tracks.association import Tracker
from stableface.core.tracks.identity import Glimpse
from stableface.core.tracks.track import Track
from stableface.models.engines.front_end import Vision
from stableface.models.faces.footage import Footage, Still
from stableface.models.faces.quality import UNSURE, Quality, assess, look_at
from stableface.models.faces.samples import Sample
from stableface.models.tracking.motion_gate import Sweeper
from stableface.models.tracking.template import Pattern

STEADY_LOOK, SEAMLESS_LOOK, SMOOTH_LOOK, STEADY_SECONDS = 0.8, 0.89, 0.95, 0.35
CARRY_SECONDS = 0.5
ELBOW_ROOM = 1.3  # times its box: what the engines see of a face
RECENT_SAMPLES = 24


@dataclass(frozen=True)
class Followed:
    track: int
    face: Face
    quality: Quality  # as of its last close look
    time: float
    crowded: bool  # another face is in, or has just vanished into, its surroundings
    continuity: float  # how much it looks like the track's last frame, up to 1

    @property
    def steady(self) -> bool:
        return self.continuity > STEADY_LOOK

    @property
    def seamless(self) -> bool:
        """Two people who face the camera in the same light can pass for steady, but not this."""
        return self.continuity > (SEAMLESS_LOOK if self.quality.clear else STEADY_LOOK)

    @property
    def glimpse(self) -> Glimpse:
        quality = self.quality
        jolted = quality.clear and self.continuity < SMOOTH_LOOK
        return Glimpse(
            self.time, quality.look, quality.weight, quality.clear, self.seamless, jolted
        )


@dataclass(eq=False)
class FollowedTrack(Track):
    """A track, with the part of what is known of it that is pixels."""

    latest: Followed = field(init=False)
    surely_a_face: bool = False  # an ear or a collar can pass for one, but only weakly
    detected_at: float = -math.inf
    pattern: Pattern | None = None  # from then
    look: Floats | None = None  # of its place in the last frame, unless the thread was broken
    samples: deque[Sample] = field(default_factory=lambda: deque(maxlen=RECENT_SAMPLES))

    def carried_into(self, frame: Footage) -> Face | None:
        if self.pattern is None or frame.time - self.detected_at >= CARRY_SECONDS:
            return None
        return self.pattern.find(frame.grey, self.face)

    def start_afresh(self) -> None:
        super().start_afresh()
        self.samples.clear()


class Follower:
    def __init__(self, vision: Vision) -> None:
        self._vision = vision
        self._tracker = Tracker(FollowedTrack)
        self._last: Footage | None = None
        self._time = -math.inf
        self.sweeper = Sweeper(vision)

    @property
    def tracks(self) -> list[FollowedTrack]:
        """Those in view, and those that may yet come back."""
        return self._tracker.tracks

    def update(self, picture: Picture, time: float) -> list[Followed]:
        """The faces in this frame, each after a close look."""
        return [track.latest for track in self.follow(Still(picture, time), lambda _: False)]

    def follow(
        self, frame: Footage, may_carry: Callable[[FollowedTrack], bool]
    ) -> list[FollowedTrack]:
        """The tracks in this frame."""
        unbroken = 0 <= frame.time - self._time <= STEADY_SECONDS
        carried = {
            track: face
            for track in self.tracks
            if unbroken and track.seen_at == self._time
            if may_carry(track) and (face := track.carried_into(frame))
        }
        in_view = self._tracker.update(self._faces(frame, carried), frame.time)
        for track in in_view:
            track.surely_a_face |= track.face.score >= UNSURE
        for track in self.tracks:
            if track.face is carried.get(track):
                track.latest = replace(track.latest, face=track.face, time=frame.time, continuity=1)
                track.look = None
                continue
            look = self._last_look(track) if unbroken else None
            if track in in_view:
                self._assess(frame, track, look)
            else:  # the detector can miss a face that is still there
                place = look_at(frame.grey, track.face)
                track.look = place if look is not None and place @ look > STEADY_LOOK else None
        self._last, self._time = frame, frame.time
        return in_view

    def _faces(self, frame: Footage, carried: dict[FollowedTrack, Face]) -> list[Face]:
        faces, lost_one = list(carried.values()), False
        for track in sorted(self.tracks, key=lambda each: -each.seen_at):
            if track in carried:
                continue
            if face := self._vision.look_closer(frame.picture, track.face):
                faces.append(face)
            else:
                lost_one |= track.seen_at == self._time
        return self.sweeper.complete(frame, distinct(faces), lost_one)

    def _last_look(self, track: FollowedTrack) -> Floats | None:
        """That of a carried face is taken only now that it is needed."""
        if self._last and track.pattern and track.detected_at < track.latest.time == self._time:
            return look_at(self._last.grey, track.latest.face)
        return track.look

    def _is_crowded(self, track: FollowedTrack) -> bool:
        room = track.face.box.grown(ELBOW_ROOM)
        others = (each for each in self.tracks if each is not track and each.surely_a_face)
        return any(room.covers(each.face.box) > 0.05 for each in others)

    def _assess(self, frame: Footage, track: FollowedTrack, look: Floats | None) -> None:
        quality, crowded = assess(frame.picture, track.face), self._is_crowded(track)
        continuity = 0.0
        if look is not None and not crowded:
            continuity = float(quality.look @ look)
            if continuity <= SMOOTH_LOOK:  # a detector's guesses jump, so try the old place too
                continuity = max(continuity, float(look_at(frame.grey, track.latest.face) @ look))
        track.latest = Followed(track.id, track.face, quality, frame.time, crowded, continuity)
        track.look, track.detected_at = quality.look, frame.time
        track.pattern = Pattern.of(frame.grey, track.face)
