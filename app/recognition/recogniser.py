"""The one pipeline from pictures to named faces, for the window and the command line alike."""

from dataclasses import replace

from stableface.app.recognition.photo import name_photo
from stableface.app.recognition.seen import LIVE, SeenFace
from stableface.core.arrays import Picture, floats
from stableface.core.detection import Box
from stableface.core.tracks.identity import GRACE_SECONDS, Glimpse, Identity, Scale
from stableface.core.tracks.liveness import Verdict
from stableface.core.tracks.presence import LEAVE_AFTER
from stableface.core.tracks.reasons import Reason
from stableface.core.tracks.strangers import RecentStrangers
from stableface.core.tracks.track import name_tracks
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.frames import Frame
from stableface.models.faces.quality import Flaw
from stableface.models.faces.samples import Sample, cut_sample
from stableface.models.gallery.snapshot import Snapshot
from stableface.models.tracking.face_tracker import FollowedTrack, Follower


class Recogniser:
    def __init__(
        self,
        snapshot: Snapshot,
        strictness: str = "balanced",
        liveness: bool = False,
        keep_samples: bool = False,
    ) -> None:
        """With `keep_samples`, each track's latest samples are held in memory."""
        self.snapshot, self._scale = snapshot, _scale(snapshot, strictness)
        self.strictness, self._keep_samples = strictness, keep_samples
        self._check = LivenessCheck() if liveness else None
        self._follower = Follower(snapshot.engine.vision)
        self._strangers = RecentStrangers()
        # Those that were last named. While they are only carried along, their names stand.
        self._rivals: list[FollowedTrack] | None = None

    def warm_up(self) -> None:
        """Load now what the first face would otherwise wait for."""
        self.snapshot.isnn.stability(self.snapshot.engine.recipe.strangers.faces[:1])

    def use(self, snapshot: Snapshot, strictness: str) -> None:
        """Go on with an edited gallery, another engine or another strictness."""
        if snapshot is self.snapshot and strictness == self.strictness:
            return
        if snapshot.engine.name != self.snapshot.engine.name:
            self._follower, self._strangers = Follower(snapshot.engine.vision), RecentStrangers()
        for track in self._follower.tracks:
            if snapshot is not self.snapshot:
                track.forget_evidence()
            track.identity.evidence.person = None  # the name must be earned at the new threshold
        self.snapshot, self.strictness = snapshot, strictness
        self._scale, self._rivals = _scale(snapshot, strictness), None

    def samples(self, track: int) -> list[Sample]:
        """Any thread may ask."""
        found = self._track(track)
        return list(found.samples) if found else []

    def reject(self, track: int, person: str) -> None:
        if found := self._track(track):
            found.rejected.add(person)
            self._rivals = None

    def photo(self, picture: Picture) -> list[SeenFace]:
        """From left to right."""
        return name_photo(picture, self.snapshot, self._scale, self._check is not None)

    def frame(self, frame: Frame) -> list[SeenFace]:
        """The next frame of a video. A face that is missed for an instant keeps its box."""
        time, follower = frame.time, self._follower
        if not follower.tracks and follower.sweeper.rests(time):
            return []
        for track in follower.follow(frame, lambda track: self._may_rest(track, time)):
            self._examine(frame, track)
        self._strangers.forget(before=time - LEAVE_AFTER)
        if self._check and not follower.tracks and follower.sweeper.swept_at == time:
            self._check.see_empty(frame.picture, time)
        shown = [track for track in follower.tracks if time - track.seen_at <= GRACE_SECONDS]
        rivals = [track for track in shown if track.liveness.passed]
        if rivals != self._rivals or any(track.detected_at == time for track in shown):
            name_tracks(shown, self.snapshot.ids, self._scale)
            self._rivals = rivals
        return [self._seen(track, Box(0, 0, *frame.size)) for track in shown]

    def _track(self, number: int) -> FollowedTrack | None:
        return next((track for track in self._follower.tracks if track.id == number), None)

    def _may_rest(self, track: FollowedTrack, time: float) -> bool:
        """Whether the face needs no description, provided that it looks as it did."""
        glimpse = track.latest.glimpse._replace(time=time, seamless=True, jolted=False)
        return not self._is_due(track, glimpse)

    def _is_due(self, track: FollowedTrack, glimpse: Glimpse) -> bool:
        if track.latest.quality.flaw is Flaw.TOO_SMALL or track.liveness.verdict is Verdict.SPOOF:
            return False
        return track.identity.is_due(glimpse)

    def _examine(self, frame: Frame, track: FollowedTrack) -> None:
        time, described = frame.time, False
        if track.latest.quality.flaw is Flaw.TOO_SMALL:
            track.doubt(time)
            return
        if self._is_due(track, track.latest.glimpse):
            described = self._describe(frame.picture, track)
        else:
            track.identity.trusted_at = time
        self._check_liveness(frame, track)
        if track.liveness.verdict is Verdict.SPOOF:
            track.identity = Identity()
            track.samples.clear()
        elif described and self._keep_samples:
            self._keep_sample(frame.picture, track)

    def _check_liveness(self, frame: Frame, track: FollowedTrack) -> None:
        liveness, glimpse = track.liveness, track.latest.glimpse
        if not self._check:
            liveness.waive(frame.time)
        elif liveness.is_due(frame.time) or glimpse.jolted or not glimpse.seamless:
            if glimpse.weight and not glimpse.seamless:
                liveness.jump()
            self._check.look(liveness, frame.picture, track.face, frame.time)

    def _describe(self, picture: Picture, track: FollowedTrack) -> bool:
        """Whether the description counted."""
        y, quality = self.snapshot.engine.examine(picture, track.face, track.latest.quality)
        track.latest, ys = replace(track.latest, quality=quality), floats(y[None])
        (stabilities,) = self.snapshot.isnn.stability(ys)
        return track.weigh(track.latest.glimpse, ys, stabilities, self._scale)

    def _keep_sample(self, picture: Picture, track: FollowedTrack) -> None:
        followed = track.latest
        if followed.quality.weight and track.liveness.passed and not followed.crowded:
            others = [each.face for each in self._follower.tracks if each is not track]
            sample = cut_sample(picture, track.face, others, followed.time, followed.quality.weight)
            track.samples.append(sample)

    def _seen(self, track: FollowedTrack, whole: Box) -> SeenFace:
        scale, evidence, liveness = self._scale, track.identity.evidence, track.liveness
        reason: Flaw | Reason = track.why_unnamed(scale)
        if reason in (Reason.LOOKING, Reason.NO_MATCH):
            reason = track.latest.quality.flaw or reason
        face = SeenFace(
            track.id,
            track.face.box.within(whole),
            reason,
            threshold=evidence.needed(scale.threshold, scale.calibration),
            live=LIVE.get(liveness.verdict),
            unchecked=self._check is not None and liveness.verdict is Verdict.UNCHECKED,
            stranger=self._strangers.number(track, scale),
            exposed=liveness.exposed,
        )
        if not evidence.weight:
            return face
        return face.matched(self.snapshot, track.stabilities(self.snapshot.ids), evidence.person)


def _scale(snapshot: Snapshot, strictness: str) -> Scale:
    recipe = snapshot.engine.recipe
    threshold = recipe.calibration.threshold_for(len(snapshot.ids), strictness)
    return Scale(recipe.calibration, threshold, recipe.strangers.likeness)
