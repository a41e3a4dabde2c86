"""From video to the samples of each person in it.

Who a recording is of shows only with time, so everyone in it is collected apart, in memory.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Face
from stableface.core.tracks.liveness import Liveness, Verdict
from stableface.core.tracks.reasons import Reason
from stableface.enrollment.cluster import DOMINANT, Candidate, Moment, prominence, shoot
from stableface.enrollment.clustering import Cast, Fault, NoUsableFace, joined
from stableface.enrollment.drift import untangle
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.quality import Flaw
from stableface.models.tracking.face_tracker import Followed, Follower

LOOK_SECONDS = 0.09  # frames in between add nothing
# The sharpest frame of each such stretch is kept. Short ones come first, for short clips' sake.
FIRST_STRETCH, FIRST_SAMPLES, STRETCH = 0.1, 15, 0.45
MOST_CANDIDATES = 40


@dataclass(frozen=True)
class _Glimpse:
    picture: Picture
    followed: Followed
    everyone: list[Face]
    beside: bool  # a face that is clearly more prominent can't be used


@dataclass
class Run:
    """An unbroken stretch of a track, and so one person."""

    followed: Followed  # at the last look
    liveness: Liveness
    prominence: float = 0.0
    candidate: Candidate | None = None
    unclear: bool = False  # its last sample was
    moments: set[Moment] = field(default_factory=set)  # not yet credited to the candidate
    best: _Glimpse | None = None
    sampled_at: float = -math.inf

    @property
    def fault(self) -> Fault | None:
        if self.liveness.verdict is Verdict.SPOOF:
            return Reason.SPOOF
        return self.followed.quality.flaw or (Flaw.UNCLEAR if self.unclear else None)


class Recorder:
    def __init__(self, engine: Engine, source: str, liveness: bool = False) -> None:
        """With `liveness`, only a face in the flesh gives samples."""
        self.engine, self._source = engine, source
        self._check = LivenessCheck() if liveness else None
        self._follower = Follower(engine.vision)
        self._faults: defaultdict[Fault, float] = defaultdict(float)  # the larger faces' count more
        self._looked_at = -math.inf
        self.runs: dict[int, Run] = {}  # of those in view, by track
        self.candidates: list[Candidate] = []

    def wants(self, time: float) -> bool:
        return time - self._looked_at >= LOOK_SECONDS

    def see(self, picture: Picture, time: float) -> None:
        if not self.wants(time):
            return
        self._looked_at = time
        in_view = self._follower.update(picture, time)
        steady = {each.track for each in in_view if each.steady}
        ended = {track: run for track, run in self.runs.items() if track not in steady}
        for track, run in ended.items():
            self._sample(run)
            run.liveness.distrust()
            del self.runs[track]
        if self._check and not in_view:
            self._check.see_empty(picture, time)
        for each in in_view:
            if each.track not in self.runs:
                liveness = ended[each.track].liveness if each.track in ended else Liveness()
                self.runs[each.track] = Run(each, liveness)
            self._judge(self.runs[each.track], picture, each)
        for run in self.runs.values():
            self._note(run, picture)
            settled = run.candidate and len(run.candidate.shots) >= FIRST_SAMPLES
            if time - run.sampled_at >= (STRETCH if settled else FIRST_STRETCH):
                self._sample(run)

    def keep_only(self, candidates: Sequence[Candidate]) -> None:
        self.candidates, self.runs = list(candidates), {}

    def finish(self) -> Cast:
        for run in self.runs.values():
            self._sample(run)
        people = [part for each in self.candidates for part in self._untangled(each)]
        fault = max(self._faults, key=self._faults.__getitem__, default=None)
        if not people:
            raise NoUsableFace(self._source, fault)
        return Cast(
            self._source, self.engine.recipe, joined(people, self.engine.recipe), fault=fault
        )

    def _judge(self, run: Run, picture: Picture, followed: Followed) -> None:
        run.followed, run.prominence = followed, prominence(picture, followed.face)
        if not self._check:
            run.liveness.waive(followed.time)
        elif not followed.quality.flaw and (
            run.liveness.is_due(followed.time) or not followed.seamless
        ):
            self._check.look(run.liveness, picture, followed.face, followed.time)
        if run.fault:
            self._faults[run.fault] += run.prominence

    def _note(self, run: Run, picture: Picture) -> None:
        """That the face is in view, and whether this is the best look since its last sample."""
        if not run.liveness.passed:
            run.best = None  # it may have been the print already
            return
        followed, everyone = run.followed, self.runs.values()
        run.moments.add((self._source, followed.time))
        sharpest = run.best.followed.quality.sharpness if run.best else -math.inf
        if (
            not (followed.quality.flaw or followed.crowded)
            and followed.quality.sharpness > sharpest
        ):
            unusable = (each for each in everyone if each.fault or not each.liveness.passed)
            beside = any(each.prominence >= DOMINANT * run.prominence for each in unusable)
            run.best = _Glimpse(
                picture, followed, [each.followed.face for each in everyone], beside
            )

    def _sample(self, run: Run) -> None:
        glimpse, run.best = run.best, None
        if glimpse:
            run.sampled_at, run.unclear = glimpse.followed.time, False
            if not (run.candidate and run.candidate.has_seen(glimpse.followed.quality.look)):
                self._file(run, glimpse)
        if run.candidate:
            run.candidate.moments |= run.moments
            run.moments = set()

    def _file(self, run: Run, glimpse: _Glimpse) -> None:
        face, quality = glimpse.followed.face, glimpse.followed.quality
        shot = shoot(self.engine, glimpse.picture, face, glimpse.everyone, quality, run.sampled_at)
        if not len(shot.vectors):
            self._faults[Flaw.UNCLEAR] += run.prominence
            run.unclear = True
            return
        run.candidate = owner = self._owner(shot.y, run)
        if not owner.has_seen(quality.look):
            owner.add(replace(shot, beside=glimpse.beside))

    def _owner(self, y: Floats, run: Run) -> Candidate:
        """Whose face it is. Candidates whom it shows to be one person are joined."""
        recipe = self.engine.recipe
        taken = [other.candidate for other in self.runs.values() if other is not run]
        owners = [
            each
            for each in self.candidates
            if each not in taken
            and each.likeness(y, recipe.strangers)
            > (
                recipe.calibration.plausible
                if each is run.candidate
                else recipe.calibration.certain
            )
        ]
        if not owners:
            if len(self.candidates) >= MOST_CANDIDATES:
                self._retire(min(self.candidates, key=lambda each: len(each.moments)))
            self.candidates.append(Candidate())
            return self.candidates[-1]
        owner, *others = owners
        for other in others:
            if not owner.has_met(other):
                owner.absorb(other)
                self._retire(other)
        return owner

    def _retire(self, candidate: Candidate) -> None:
        self.candidates.remove(candidate)
        for run in self.runs.values():
            if run.candidate is candidate:
                run.candidate = None

    def _untangled(self, candidate: Candidate) -> list[Candidate]:
        """Apart again, if one person turned into another with no break in the picture."""
        shots = sorted(candidate.shots, key=lambda shot: shot.sample.time or 0)
        times = [shot.sample.time or 0 for shot in shots]
        frontal = [bool(shot.sample.face.pose and shot.quality.clear) for shot in shots]
        owners = untangle(Candidate(shots).faces, times, frontal, self.engine.recipe)
        parts = {owner: Candidate() for owner in owners}
        for owner, shot in zip(owners, shots, strict=True):
            parts[owner].shots.append(shot)
        for moment in candidate.moments:
            parts[owners[np.abs(np.subtract(times, moment[1])).argmin()]].moments.add(moment)
        return [part for owner, part in parts.items() if owner is not None]
