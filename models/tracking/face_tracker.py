"""The tracker's eyes: finding each frame's faces cheaply, and examining those that it asks about.

A face is matched against its template while it looks the same, and is re-detected in its region
when it doesn't. Motion-gated detection adds the newcomers.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from stableface.core.arrays import Floats
from stableface.core.detection import Detection, nms
from stableface.core.tracks.liveness import ScreenSigns, Verdict, edge_matters
from stableface.core.tracks.observation import Look, Observation
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.scheduler import NO_DEADLINE, Budget, wants_liveness
from stableface.core.tracks.stillness import Movement
from stableface.core.tracks.track import State, Track
from stableface.core.tracks.tracker import Tracker
from stableface.core.zones import Zone, lies_in
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.engines.upright import right_way_up
from stableface.models.faces.frames import Frame
from stableface.models.faces.quality import SURE, UNSURE, assess, look_at
from stableface.models.tracking.motion_gate import MotionGatedDetector
from stableface.models.tracking.picture_motion import has_device_edge, movement_against_background
from stableface.models.tracking.template import cut_template, match_template

OFF_CENTRE = 0.15  # face widths, from which re-detection sees only part of the face


class FaceTracker(Tracker):
    def __init__(
        self,
        engine: Engine,
        point: OperatingPoint,
        embed: Callable[[Observation], Look],
        check: LivenessCheck | None,
        parameters: Parameters,
    ) -> None:
        super().__init__(point, replace(parameters, is_checked=check is not None))
        self.embed_view = embed
        self.zones: Sequence[Zone] = ()  # to ignore
        self._check = check
        self._front_end = engine.front_end
        self._spec = engine.spec
        self._detector = MotionGatedDetector(engine, parameters)

    def see(self, frame: Frame, budget: Budget = NO_DEADLINE) -> None:
        ignored = [zone.box(frame.size) for zone in self.zones]
        followed = []
        matched = {}
        lost_one = False
        for track in sorted(self.tracks, key=lambda each: -each.seen_at):
            if track.motion and not track.concluded and self._is_sought(track, frame.time):
                face, by_template = self._follow(frame, track)
                if face and lies_in(face.box, ignored):
                    track.motion = None
                elif face:
                    followed.append(face)
                    matched[track] = face if by_template else None
                elif track.seen_at == self.time and track.state is State.CONFIRMED:
                    lost_one = True
        faces = nms(followed)
        faces += self._detector.new_faces(
            frame, frame.time - self.time, faces, ignored, lost_one, budget
        )
        faces = _without_fragments(faces)

        def observe(track: Track, face: Detection) -> Observation:
            others = [each for each in faces if each is not face]
            others += map(Detection, ignored)  # so that no sample keeps what is there
            if face is not matched.get(track):
                return self._observe(frame, track, face, others)
            view = track.latest
            return replace(
                view, frame=frame, time=frame.time, face=face, others=others, continuity=1
            )

        self.update(faces, frame.time, observe, budget)
        if self._check and self._shows_empty_room(frame.time):
            self._check.see_empty(frame.picture, frame.time)

    def embed(self, view: Observation) -> Look:
        """A template places a face well enough for its box, but not for this."""
        picture = view.frame.picture
        if view.detected_at < view.time and (face := self._front_end.redetect(picture, view.face)):
            view = replace(view, face=face, quality=assess(picture, face))
        look = self.embed_view(view)
        return look if look.view.quality.flaw else look._replace(faint=self._spec.is_faint(look.y))

    def chance_real(self, view: Observation, is_proven: bool) -> float | None:
        return self._check.chance(view.frame.picture, view.face, is_proven) if self._check else None

    def screen_signs(
        self, view: Observation, chance: float, earlier: Observation | None
    ) -> ScreenSigns:
        assert self._check
        margin = self._check.screen_margin(view.frame.picture, view.face, chance)
        if earlier and edge_matters(margin):
            return ScreenSigns(margin, has_device_edge(view, earlier))
        return ScreenSigns(margin)

    def movement(self, view: Observation, earlier: Observation) -> Movement:
        """A slow camera that repeats its picture has sent one photo, for the network to judge."""
        is_slow = self.interval >= self._parameters.slow_verdict_seconds
        if is_slow and np.array_equal(view.frame.grey, earlier.frame.grey):
            can_judge = self.chance_real(view, is_proven=False) is not None
            return Movement.CLEAR if can_judge else Movement.NONE
        return movement_against_background(view, earlier)

    def _shows_empty_room(self, time: float) -> bool:
        """Only now and then: in a frame whose pixels something else has just needed."""
        shown = self.shown
        looks = self._detector.searched_at, *(each.latest.detected_at for each in shown)
        return time in looks and all(each.stillness.is_furniture for each in shown)

    def _is_sought(self, track: Track, time: float) -> bool:
        """A face that is lost has mostly left, so not in every frame."""
        pace = self._parameters.retry_seconds
        tries, tried = ((each - track.seen_at) // pace for each in (time, self.time))
        return track.state is not State.LOST or tries > tried

    def _follow(self, frame: Frame, track: Track) -> tuple[Detection | None, bool]:
        """Its face in this frame, and whether that has only matched its template."""
        view = track.latest
        age = frame.time - view.detected_at
        matched = None
        if track.motion and track.seen_at == self.time:
            shift = track.motion.shift(frame.time)
            matched = match_template(view.template, frame.grey, view.face, shift)
        if matched and not self._wants_redetection(track, frame.time):
            return matched, True
        if face := self._redetect(frame, track):
            return face, False
        # The detector can miss a face that is still there.
        may_coast = track.person is not None and age < self._parameters.coast_seconds
        return (matched if may_coast else None), True

    def _wants_redetection(self, track: Track, time: float) -> bool:
        """Though it matches its template. Mostly that waits while there is no time for names."""
        age = time - track.latest.detected_at
        pace = self._parameters.template_seconds
        if track.latest.quality.flaw:
            return age >= pace
        if self.is_behind:
            return track.person is not None and age >= 2 * pace
        is_pending = track.liveness.verdict is Verdict.PENDING  # another box is another chance
        return age >= pace or (is_pending and wants_liveness(track, time, self.point))

    def _redetect(self, frame: Frame, track: Track) -> Detection | None:
        """Where it should be by now, or else where it was."""
        last = track.latest.face
        expected = track.face_at(frame.time)
        # A still face isn't chased, or the detector's noise would keep its box moving.
        for guess in [expected, last] if _is_off(expected, last) else [last]:
            if face := self._front_end.redetect(frame.picture, guess):
                again = _is_off(face, guess) and self._front_end.redetect(frame.picture, face)
                return self._reconsidered(frame, track, again or face)
        return None

    def _reconsidered(self, frame: Frame, track: Track, face: Detection) -> Detection:
        """A young track that shows nobody clearly may have been read the wrong way up."""
        age = frame.time - track.born_at
        is_due = int(age) > int(track.latest.detected_at - track.born_at)
        is_young = age <= self._parameters.keep_seconds
        if not (is_due and is_young) or track.identity.seen_clearly or self.is_behind:
            return face
        return right_way_up(frame.picture, face, self._front_end, self._spec)

    def _observe(
        self, frame: Frame, track: Track, face: Detection, others: Sequence[Detection]
    ) -> Observation:
        quality = assess(frame.picture, face)
        crowded = self._is_crowded(track, face)
        continuity = self._continuity(frame, track, face, quality.look)
        template = cut_template(frame.grey, face)
        time = frame.time
        return Observation(frame, time, face, others, crowded, continuity, time, quality, template)

    def _continuity(self, frame: Frame, track: Track, face: Detection, look: Floats) -> float:
        """How much the face looks like the track's last view, if that was just now."""
        missed_for = self.time - self.interval - track.seen_at
        if track.born_at == frame.time or missed_for > self._parameters.grace_seconds:
            return 0
        last = track.latest
        was_matched = last.detected_at < last.time
        before = look_at(last.frame.grey, last.face) if was_matched else last.quality.look
        continuity = float(look @ before)
        # A detector's guesses jump, so the last one is tried too: carried along, and where it was.
        for guess in (last.face.shifted(face.place - last.face.place), last.face):
            if continuity <= self._parameters.jolt:
                continuity = max(continuity, float(look_at(frame.grey, guess) @ before))
        return continuity

    def _is_crowded(self, track: Track, face: Detection) -> bool:
        room = face.box.grown(self._parameters.elbow_room)
        return any(
            room.covers(each.motion.face.box) > 0.05
            for each in self.tracks
            if each is not track and each.motion and not each.concluded
            if each.id or each.motion.face.score >= UNSURE
        )


def _without_fragments(faces: Sequence[Detection]) -> list[Detection]:
    """Where a face has vanished behind another, the detector makes one out of that one's parts."""
    return [
        face
        for face in faces
        if face.score >= SURE
        or not any(each.score > face.score and each.box.covers(face.box) > 0.5 for each in faces)
    ]


def _is_off(face: Detection, other: Detection) -> bool:
    return abs(face.place - other.place) > OFF_CENTRE * face.box.size
