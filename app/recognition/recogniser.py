"""The one pipeline from pictures to named faces, for the window, the commands and the API."""

from dataclasses import replace

from stableface.app.recognition.photo import name_photo
from stableface.app.recognition.seen import LIVE, SeenFace
from stableface.app.recognition.verdict_log import VerdictLog, log_photo
from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Box
from stableface.core.quality import Flaw, Quality
from stableface.core.tracks.identity import GRACE_SECONDS, OperatingPoint
from stableface.core.tracks.liveness import Verdict
from stableface.core.tracks.presence import LEAVE_AFTER
from stableface.core.tracks.reasons import Reason
from stableface.core.tracks.strangers import RecentStrangers
from stableface.core.tracks.track import name_tracks
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.frames import Frame
from stableface.models.faces.samples import Sample, cut_sample
from stableface.models.gallery.snapshot import Snapshot
from stableface.models.tracking.face_tracker import FaceTrack, FaceTracker


class Recogniser:
    def __init__(
        self,
        snapshot: Snapshot,
        strictness: str = "balanced",
        liveness: bool = False,
        keep_samples: bool = False,
        label: str = "video",
    ) -> None:
        """`keep_samples` holds each track's latest samples in memory. `label` is for the log."""
        self._log = VerdictLog(label)
        self.snapshot = snapshot
        self._point = _point(snapshot, strictness)
        self.strictness = strictness
        self._keep_samples = keep_samples
        self._check = LivenessCheck() if liveness else None
        self._tracker = FaceTracker(snapshot.engine.front_end)
        self._strangers = RecentStrangers()
        # Those that were last named. While they only match their templates, their names stand.
        self._rivals: list[FaceTrack] | None = None

    def warm_up(self) -> None:
        """Load now what the first face would otherwise wait for."""
        self.snapshot.isnn.stability(self.snapshot.engine.spec.cohort.faces[:1])

    def use(self, snapshot: Snapshot, strictness: str) -> None:
        """Go on with an edited gallery, another engine or another strictness."""
        if snapshot is self.snapshot and strictness == self.strictness:
            return
        if snapshot.engine.name != self.snapshot.engine.name:
            self._tracker = FaceTracker(snapshot.engine.front_end)
            self._strangers = RecentStrangers()
        for track in self._tracker.tracks:
            if snapshot is not self.snapshot:
                track.forget_evidence()
            track.identity.evidence.person = None  # the name must be earned at the new threshold
        self.snapshot = snapshot
        self.strictness = strictness
        self._point = _point(snapshot, strictness)
        self._rivals = None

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
        faces = name_photo(picture, self.snapshot, self._point, self._check is not None)
        log_photo(faces)
        return faces

    def frame(self, frame: Frame) -> list[SeenFace]:
        """The next frame of a video. A face that is missed for an instant keeps its box."""
        time = frame.time
        tracker = self._tracker
        if not tracker.tracks and tracker.detector.rests(time):
            return []

        def may_match(track: FaceTrack) -> bool:
            """Whether the face needs no embedding, provided that it looks as it did."""
            return not track.needs_embedding(replace(track.latest, time=time, continuity=1))

        for track in tracker.update(frame, may_match):
            self._examine(frame, track)
        self._strangers.forget(before=time - LEAVE_AFTER)
        if self._check and not tracker.tracks and tracker.detector.detected_at == time:
            self._check.see_empty(frame.picture, time)
        shown = [track for track in tracker.tracks if time - track.seen_at <= GRACE_SECONDS]
        rivals = [track for track in shown if track.liveness.passed]
        if rivals != self._rivals or any(track.detected_at == time for track in shown):
            name_tracks(shown, self.snapshot.ids, self._point)
            self._rivals = rivals
        faces = [self._seen(track, Box(0, 0, *frame.size)) for track in shown]
        self._log.frame(faces, time)
        return faces

    def _track(self, number: int) -> FaceTrack | None:
        return next((track for track in self._tracker.tracks if track.id == number), None)

    def _examine(self, frame: Frame, track: FaceTrack) -> None:
        def embed() -> tuple[Quality, Floats, Floats]:
            y, quality = engine.examine(frame.picture, track.face, track.latest.quality)
            return quality, y[None], self.snapshot.isnn.stability(y[None])[0]

        engine = self.snapshot.engine
        check = self._check
        chance_real = (lambda: check.chance(frame.picture, track.face)) if check else None
        if track.update(embed, chance_real, self._point) and self._keep_samples:
            self._keep_sample(frame.picture, track)
        if track.liveness.verdict is Verdict.SPOOF:
            track.samples.clear()

    def _keep_sample(self, picture: Picture, track: FaceTrack) -> None:
        view = track.latest
        if view.quality.weight and track.liveness.passed and not view.crowded:
            others = [each.face for each in self._tracker.tracks if each is not track]
            sample = cut_sample(picture, track.face, others, view.time, view.quality.weight)
            track.samples.append(sample)

    def _seen(self, track: FaceTrack, whole: Box) -> SeenFace:
        point = self._point
        evidence = track.identity.evidence
        liveness = track.liveness
        reason: Flaw | Reason = track.why_unnamed(point)
        if reason in (Reason.LOOKING, Reason.NO_MATCH):
            reason = track.latest.quality.flaw or reason
        face = SeenFace(
            track.id,
            track.face.box.within(whole),
            reason,
            threshold=evidence.needed(point.threshold, point.calibration),
            live=LIVE.get(liveness.verdict),
            unchecked=self._check is not None and liveness.verdict is Verdict.UNCHECKED,
            stranger=self._strangers.number(track, point),
            exposed=liveness.exposed,
        )
        if not evidence.weight:
            return face
        return face.matched(self.snapshot, track.stabilities(self.snapshot.ids), evidence.person)


def _point(snapshot: Snapshot, strictness: str) -> OperatingPoint:
    spec = snapshot.engine.spec
    threshold = spec.calibration.threshold_for(len(snapshot.ids), strictness)
    return OperatingPoint(spec.calibration, threshold, spec.cohort.likeness)
