"""Tracking faces through video cheaply.

A face is matched against its template while it looks the same, and is re-detected in its region
when it doesn't. Motion-gated detection in the whole picture adds the newcomers.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from stableface.core.arrays import Floats
from stableface.core.detection import Detection, nms
from stableface.core.tracks.association import IouTracker
from stableface.core.tracks.observation import SMOOTH_LOOK, STEADY_LOOK, Observation
from stableface.core.tracks.track import Track
from stableface.models.engines.front_end import FrontEnd
from stableface.models.faces.frames import Frame
from stableface.models.faces.quality import UNSURE, assess, look_at
from stableface.models.faces.samples import Sample
from stableface.models.tracking.motion_gate import MotionGatedDetector
from stableface.models.tracking.template import TemplateTracker

STEADY_SECONDS = 0.35
TEMPLATE_SECONDS = 0.5
ELBOW_ROOM = 1.3  # times its box: what the engines see of a face
RECENT_SAMPLES = 24


@dataclass(eq=False)
class FaceTrack(Track):
    """A track, with the part of what is known of it that is pixels."""

    surely_a_face: bool = False  # an ear or a collar can pass for one, but only weakly
    detected_at: float = -math.inf
    template: TemplateTracker | None = None  # from then
    look: Floats | None = None  # of its place in the last frame, unless the thread was broken
    samples: deque[Sample] = field(default_factory=lambda: deque(maxlen=RECENT_SAMPLES))

    def match_template(self, frame: Frame) -> Detection | None:
        if self.template is None or frame.time - self.detected_at >= TEMPLATE_SECONDS:
            return None
        return self.template.find(frame.grey, self.face)

    def start_afresh(self) -> None:
        super().start_afresh()
        self.samples.clear()


class FaceTracker:
    def __init__(self, front_end: FrontEnd) -> None:
        self._front_end = front_end
        self._tracker = IouTracker(FaceTrack)
        self._last: Frame | None = None
        self._time = -math.inf
        self.detector = MotionGatedDetector(front_end)

    @property
    def tracks(self) -> list[FaceTrack]:
        """Those in view, and those that may yet come back."""
        return self._tracker.tracks

    def update(
        self, frame: Frame, may_match: Callable[[FaceTrack], bool] = lambda track: False
    ) -> list[FaceTrack]:
        """The tracks in this frame. Each is re-detected, unless it `may_match` its template."""
        unbroken = 0 <= frame.time - self._time <= STEADY_SECONDS
        matched = {
            track: face
            for track in self.tracks
            if unbroken and track.seen_at == self._time
            if may_match(track) and (face := track.match_template(frame))
        }
        in_view = self._tracker.update(self._faces(frame, matched), frame.time)
        for track in in_view:
            track.surely_a_face |= track.face.score >= UNSURE
        for track in self.tracks:
            if track.face is matched.get(track):
                track.latest = replace(track.latest, face=track.face, time=frame.time, continuity=1)
                track.look = None
                continue
            look = self._last_look(track) if unbroken else None
            if track in in_view:
                self._assess(frame, track, look)
            else:  # the detector can miss a face that is still there
                place = look_at(frame.grey, track.face)
                track.look = place if look is not None and place @ look > STEADY_LOOK else None
        self._last = frame
        self._time = frame.time
        return in_view

    def _faces(self, frame: Frame, matched: dict[FaceTrack, Detection]) -> list[Detection]:
        faces = list(matched.values())
        lost_one = False
        for track in sorted(self.tracks, key=lambda each: -each.seen_at):
            if track in matched:
                continue
            if face := self._front_end.redetect(frame.picture, track.face):
                faces.append(face)
            else:
                lost_one |= track.seen_at == self._time
        return self.detector.complete(frame, nms(faces), lost_one)

    def _last_look(self, track: FaceTrack) -> Floats | None:
        """That of a matched face is taken only now that it is needed."""
        if self._last and track.template and track.detected_at < track.latest.time == self._time:
            return look_at(self._last.grey, track.latest.face)
        return track.look

    def _is_crowded(self, track: FaceTrack) -> bool:
        room = track.face.box.grown(ELBOW_ROOM)
        others = (each for each in self.tracks if each is not track and each.surely_a_face)
        return any(room.covers(each.face.box) > 0.05 for each in others)

    def _assess(self, frame: Frame, track: FaceTrack, look: Floats | None) -> None:
        quality = assess(frame.picture, track.face)
        crowded = self._is_crowded(track)
        continuity = 0.0
        if look is not None and not crowded:
            continuity = float(quality.look @ look)
            if continuity <= SMOOTH_LOOK:  # a detector's guesses jump, so try the old place too
                continuity = max(continuity, float(look_at(frame.grey, track.latest.face) @ look))
        track.latest = Observation(track.face, quality, frame.time, crowded, continuity)
        track.look = quality.look
        track.detected_at = frame.time
        track.template = TemplateTracker(frame.grey, track.face)
