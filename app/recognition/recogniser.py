"""The one pipeline from pictures to named faces, for the window, the commands and the API."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from stableface.app.recognition.photo import name_photo
from stableface.app.recognition.seen import Ranking, SeenFace, rank
from stableface.app.recognition.verdict_log import VerdictLog, log_photo
from stableface.core.arrays import Picture
from stableface.core.detection import Box
from stableface.core.tracks.identity import Identity
from stableface.core.tracks.liveness import Verdict
from stableface.core.tracks.naming import name_at_its_end, name_tracks
from stableface.core.tracks.observation import Look, Observation
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.presence import LEAVE_AFTER
from stableface.core.tracks.scheduler import NO_DEADLINE, Budget
from stableface.core.tracks.strangers import RecentStrangers
from stableface.core.tracks.track import Track
from stableface.core.zones import Zone
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.frames import Frame
from stableface.models.faces.samples import Sample, cut_sample
from stableface.models.gallery.snapshot import Snapshot
from stableface.models.tracking.face_tracker import FaceTracker

RECENT_SAMPLES = 24
LIVE = {Verdict.REAL: True, Verdict.SPOOF: False}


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
        self.strictness = strictness
        self.point = snapshot.engine.spec.operating_point(len(snapshot.ids), strictness)
        self._keep_samples = keep_samples
        self._samples: WeakKeyDictionary[Identity, deque[Sample]] = WeakKeyDictionary()
        self._check = LivenessCheck() if liveness else None
        self._rivals: list[Track] | None = None  # last named; until a new look, their names stand
        self._rankings = WeakKeyDictionary[Track, Ranking]()  # since they were named
        self._start_tracking()

    @property
    def tracks(self) -> list[Track]:
        """Those that have been shown, and may still be found again."""
        return [track for track in self._tracker.tracks if track.id]

    @property
    def looks(self) -> Sequence[tuple[Track, Look]]:
        """Those of the last frame."""
        return self._tracker.looks

    @property
    def concluded(self) -> Sequence[Track]:
        """Those that have just proved to be gone."""
        return self._tracker.concluded

    def use(self, snapshot: Snapshot, strictness: str) -> None:
        """Go on with an edited gallery, another engine or another strictness."""
        if snapshot is self.snapshot and strictness == self.strictness:
            return
        before = self.snapshot
        self.snapshot = snapshot
        self.strictness = strictness
        self.point = snapshot.engine.spec.operating_point(len(snapshot.ids), strictness)
        if snapshot.engine.name != before.engine.name:
            self._start_tracking()
        self._tracker.point = self.point
        self._tracker.embed_view = partial(_embed, snapshot)
        self._rivals = None
        for track in self._tracker.tracks:
            if snapshot is not before:
                track.forget_gallery()
            track.identity.person = None  # the name must be earned at the new threshold

    def ignore(self, zones: Sequence[Zone]) -> None:
        """From the next frame on."""
        self._tracker.zones = zones

    def samples(self, track: int) -> list[Sample]:
        """Any thread may ask."""
        found = self._track(track)
        return list(self._samples.get(found.identity, ())) if found else []

    def reject(self, track: int, person: str) -> None:
        if found := self._track(track):
            found.rejected.add(person)
            self._rivals = None

    def accept(self, track: int, person: str) -> None:
        """It may be them after all."""
        if found := self._track(track):
            found.rejected.discard(person)
            self._rivals = None

    def photo(self, picture: Picture) -> list[SeenFace]:
        """From left to right."""
        faces = name_photo(picture, self.snapshot, self.point, self._check is not None)
        log_photo(faces)
        return faces

    def frame(self, frame: Frame, budget: Budget = NO_DEADLINE) -> list[SeenFace]:
        """The next frame of a video. A face that is missed for an instant keeps its box."""
        tracker = self._tracker
        tracker.see(frame, budget)
        self._strangers.forget(before=frame.time - LEAVE_AFTER)
        if not tracker.tracks:
            return []
        if self._keep_samples:
            for track, look in tracker.looks:
                self._keep_sample(track, look.view)
        shown = tracker.shown
        # A photo is no rival, so holding up a portrait doesn't cost its owner their name.
        rivals = [track for track in shown if track.may_be_named]
        if rivals != self._rivals or tracker.looks:
            name_tracks(rivals, self.snapshot.ids, self.point)
            self._rivals = rivals
            self._rankings.clear()
        whole = Box(0, 0, *frame.size)
        faces = [self._seen(each, self._box(each).within(whole), each.person) for each in shown]
        faces = [face for face in faces if face.box.area]
        self._log.frame(faces, frame.time)
        return faces

    def passers_by(self, is_over: bool = False) -> list[SeenFace]:
        """Those whom the last frame showed to be gone, if that has made them known or a stranger.

        When the video `is_over`, everyone is gone.
        """
        if is_over:
            self._tracker.conclude()
        faces = (
            self._seen(each, self._box(each), name_at_its_end(each, self.snapshot.ids, self.point))
            for each in self._tracker.concluded
            if each.stranger is None  # or else it has been told of
        )
        return [face for face in faces if face.person or face.stranger]

    def _start_tracking(self) -> None:
        engine = self.snapshot.engine
        embed = partial(_embed, self.snapshot)
        self._tracker = FaceTracker(engine, self.point, embed, self._check, Parameters())
        self._strangers = RecentStrangers()

    def _track(self, number: int) -> Track | None:
        return next((track for track in self._tracker.tracks if track.id == number), None)

    def _keep_sample(self, track: Track, view: Observation) -> None:
        weight = view.quality.weight
        if weight and track.is_live and not (view.crowded or track.doubted):
            sample = cut_sample(view.frame.picture, view.face, view.others, view.time, weight)
            self._samples.setdefault(track.identity, deque(maxlen=RECENT_SAMPLES)).append(sample)

    def _box(self, track: Track) -> Box:
        return track.face_at(self._tracker.time).outline

    def _seen(self, track: Track, box: Box, person: int | None) -> SeenFace:
        point = self.point
        verdict = track.liveness.verdict
        if track.liveness.passed and not track.is_live:  # it has yet to move
            verdict = Verdict.PENDING
        face = SeenFace(
            track.id,
            box,
            track.why_unnamed(point),
            threshold=track.identity.needed(point),
            live=LIVE.get(verdict),
            unchecked=self._check is not None and verdict is Verdict.UNCHECKED,
            stranger=self._strangers.number(track, point),
            exposed=track.is_exposed,
        )
        if not track.identity.weight:
            return face
        if track not in self._rankings:
            self._rankings[track] = rank(self.snapshot, track.stabilities(self.snapshot.ids))
        return face.matched(self.snapshot, self._rankings[track], person)


def _embed(snapshot: Snapshot, view: Observation) -> Look:
    engine = snapshot.engine
    y, quality = engine.examine(view.frame.picture, view.face, view.quality)
    (stabilities,) = snapshot.isnn.stability(y[None])
    is_known = stabilities.max(initial=-1) > engine.spec.calibration.certain
    quality = engine.judge_smear(y, quality, is_known)
    return Look(replace(view, quality=quality), y, stabilities)
