"""From video to the samples of each person in it.

Who a recording is of shows only with time, so everyone in it is collected apart, in memory.
"""

import logging
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from stableface.core.arrays import Floats, Picture
from stableface.core.detection import Detection
from stableface.core.quality import Flaw
from stableface.core.tracks.liveness import Liveness, Verdict
from stableface.core.tracks.observation import Observation
from stableface.core.tracks.reasons import Reason
from stableface.enrollment.cluster import DOMINANT, Cluster, Moment, prominence, shoot
from stableface.enrollment.clustering import Clustering, Fault, NoUsableFace, joined
from stableface.enrollment.drift import untangle
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.frames import Frame
from stableface.models.tracking.face_tracker import FaceTracker

LOOK_SECONDS = 0.09  # frames in between add nothing
# The sharpest frame of each such stretch is kept. Short ones come first, for short clips' sake.
FIRST_STRETCH = 0.1
FIRST_SAMPLES = 15
STRETCH = 0.45
MOST_CLUSTERS = 40
CROWDED = "another face is too near"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _BestFrame:
    picture: Picture
    view: Observation
    everyone: list[Detection]
    beside: bool  # a face that is clearly more prominent can't be used


@dataclass
class Tracklet:
    """An unbroken stretch of a track, and so one person."""

    latest: Observation
    liveness: Liveness
    prominence: float = 0.0
    cluster: Cluster | None = None
    unclear: bool = False  # its last sample was
    moments: set[Moment] = field(default_factory=set)  # not yet credited to the cluster
    best: _BestFrame | None = None
    sampled_at: float = -math.inf
    logged: str = ""  # why it was passed over at the last look

    @property
    def fault(self) -> Fault | None:
        if self.liveness.verdict is Verdict.SPOOF:
            return Reason.SPOOF
        return self.latest.quality.flaw or (Flaw.UNCLEAR if self.unclear else None)


class Recorder:
    def __init__(self, engine: Engine, source: str, liveness: bool = False) -> None:
        """With `liveness`, only a face in the flesh gives samples."""
        self.engine = engine
        self._source = source
        self._check = LivenessCheck() if liveness else None
        self._tracker = FaceTracker(engine.front_end)
        self._faults: defaultdict[Fault, float] = defaultdict(float)  # the larger faces' count more
        self._looked_at = -math.inf
        self.tracklets: dict[int, Tracklet] = {}  # of those in view, by track
        self.clusters: list[Cluster] = []

    def wants(self, time: float) -> bool:
        return time - self._looked_at >= LOOK_SECONDS

    def see(self, picture: Picture, time: float) -> None:
        if not self.wants(time):
            return
        self._looked_at = time
        in_view = {each.id: each.latest for each in self._tracker.update(Frame(picture, time=time))}
        steady = {track for track, view in in_view.items() if view.steady}
        ended = {track: each for track, each in self.tracklets.items() if track not in steady}
        for track, tracklet in ended.items():
            self._sample(tracklet)
            tracklet.liveness.distrust()
            del self.tracklets[track]
        if self._check and not in_view:
            self._check.see_empty(picture, time)
        for track, view in in_view.items():
            if track not in self.tracklets:
                liveness = ended[track].liveness if track in ended else Liveness()
                self.tracklets[track] = Tracklet(view, liveness)
            self._judge(self.tracklets[track], picture, view)
        for tracklet in self.tracklets.values():
            self._note(tracklet, picture)
            settled = tracklet.cluster and len(tracklet.cluster.shots) >= FIRST_SAMPLES
            if time - tracklet.sampled_at >= (STRETCH if settled else FIRST_STRETCH):
                self._sample(tracklet)

    def keep_only(self, clusters: Sequence[Cluster]) -> None:
        self.clusters = list(clusters)
        self.tracklets = {}

    def finish(self) -> Clustering:
        for tracklet in self.tracklets.values():
            self._sample(tracklet)
        people = [part for each in self.clusters for part in self._untangled(each)]
        fault = max(self._faults, key=self._faults.__getitem__, default=None)
        if not people:
            raise NoUsableFace(self._source, fault)
        return Clustering(
            self._source, self.engine.spec, joined(people, self.engine.spec), fault=fault
        )

    def _judge(self, tracklet: Tracklet, picture: Picture, view: Observation) -> None:
        tracklet.latest = view
        tracklet.prominence = prominence(picture, view.face)
        chance_real = partial(self._check.chance, picture, view.face) if self._check else None
        if not (chance_real and view.quality.flaw):
            tracklet.liveness.observe(view, chance_real)
        if tracklet.fault:
            self._faults[tracklet.fault] += tracklet.prominence
        if (why := tracklet.fault or (CROWDED if view.crowded else "")) and why != tracklet.logged:
            log.debug("recording, %.1f s: a face is passed over: %s", view.time, why)
        tracklet.logged = why

    def _note(self, tracklet: Tracklet, picture: Picture) -> None:
        """That the face is in view, and whether this is the best look since its last sample."""
        if not tracklet.liveness.passed or tracklet.liveness.doubted:
            tracklet.best = None  # it may have been the print already
            return
        view = tracklet.latest
        everyone = self.tracklets.values()
        tracklet.moments.add((self._source, view.time))
        sharpest = tracklet.best.view.quality.sharpness if tracklet.best else -math.inf
        if not (view.quality.flaw or view.crowded) and view.quality.sharpness > sharpest:
            unusable = (each for each in everyone if each.fault or not each.liveness.passed)
            beside = any(each.prominence >= DOMINANT * tracklet.prominence for each in unusable)
            faces = [each.latest.face for each in everyone]
            tracklet.best = _BestFrame(picture, view, faces, beside)

    def _sample(self, tracklet: Tracklet) -> None:
        if best := tracklet.best:
            tracklet.best = None
            tracklet.sampled_at = best.view.time
            tracklet.unclear = False
            if not (tracklet.cluster and tracklet.cluster.has_seen(best.view.quality.look)):
                self._file(tracklet, best)
        if tracklet.cluster:
            tracklet.cluster.moments |= tracklet.moments
            tracklet.moments = set()

    def _file(self, tracklet: Tracklet, best: _BestFrame) -> None:
        view = best.view
        shot = shoot(self.engine, best.picture, view.face, best.everyone, view.quality, view.time)
        if not len(shot.vectors):
            self._faults[Flaw.UNCLEAR] += tracklet.prominence
            tracklet.unclear = True
            return
        tracklet.cluster = owner = self._owner(shot.y, tracklet)
        if not owner.has_seen(view.quality.look):
            owner.add(replace(shot, beside=best.beside))

    def _owner(self, y: Floats, tracklet: Tracklet) -> Cluster:
        """Whose face it is. Clusters that it shows to be one person are joined."""
        spec = self.engine.spec
        taken = [other.cluster for other in self.tracklets.values() if other is not tracklet]
        owners = [
            each
            for each in self.clusters
            if each not in taken
            and each.likeness(y, spec.cohort)
            > (spec.calibration.plausible if each is tracklet.cluster else spec.calibration.certain)
        ]
        if not owners:
            if len(self.clusters) >= MOST_CLUSTERS:
                self._retire(min(self.clusters, key=lambda each: len(each.moments)))
            self.clusters.append(Cluster())
            return self.clusters[-1]
        owner, *others = owners
        for other in others:
            if not owner.has_met(other):
                owner.absorb(other)
                self._retire(other)
        return owner

    def _retire(self, cluster: Cluster) -> None:
        self.clusters.remove(cluster)
        for tracklet in self.tracklets.values():
            if tracklet.cluster is cluster:
                tracklet.cluster = None

    def _untangled(self, cluster: Cluster) -> list[Cluster]:
        """Apart again, if one person turned into another with no break in the picture."""
        shots = sorted(cluster.shots, key=lambda shot: shot.sample.time or 0)
        times = [shot.sample.time or 0 for shot in shots]
        frontal = [bool(shot.sample.face.pose and shot.quality.clear) for shot in shots]
        owners = untangle(Cluster(shots).faces, times, frontal, self.engine.spec)
        parts = {owner: Cluster() for owner in owners}
        for owner, shot in zip(owners, shots, strict=True):
            parts[owner].shots.append(shot)
        for moment in cluster.moments:
            parts[owners[np.abs(np.subtract(times, moment[1])).argmin()]].moments.add(moment)
        return [part for owner, part in parts.items() if owner is not None]
