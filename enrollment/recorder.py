"""From video to the samples of each person in it.

Who a recording is of shows only with time, so everyone in it is collected apart, in memory.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from stableface.core.arrays import Floats, Picture, floats
from stableface.core.quality import Flaw
from stableface.core.tracks.identity import Identity
from stableface.core.tracks.observation import Look, Observation
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.track import Track
from stableface.core.zones import Zone
from stableface.enrollment.cluster import DOMINANT, SAME_LOOK, Cluster, Shot, prominence, shoot
from stableface.enrollment.clustering import Clustering, Fault, NoUsableFace, joined
from stableface.enrollment.drift import untangle
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import LivenessCheck
from stableface.models.faces.frames import Frame
from stableface.models.tracking.face_tracker import FaceTracker

LOOK_SECONDS = 0.09  # frames in between add nothing
# Each embedding is a sample. The first come quickly, for short clips' sake. Each view's pose
# and sharpness count, which a template doesn't tell.
SAMPLING = Parameters(
    same_look=SAME_LOOK,
    undecided_pace=(0, 0.45),
    decided_pace=(0.4, 1.5),
    recent_seconds=0.45,
    template_seconds=0,
    check_pace=(0, 0),
    unnamed_check_seconds=0,
    enough_weight=0,
    enough_looks=18,
)
BLEND_SECONDS = 0.6  # on each side of the moment when one person faded into another
MOST_CLUSTERS = 40
CROWDED = "another face is too near"

log = logging.getLogger(__name__)


def fault_of(track: Track) -> Fault | None:
    return track.why_not_live or track.flaw


def prominence_of(track: Track) -> float:
    return prominence(track.latest.frame.picture, track.latest.face)


class Recorder:
    def __init__(
        self, engine: Engine, source: str, liveness: bool = False, zones: Sequence[Zone] = ()
    ) -> None:
        """With `liveness`, only a face in the flesh gives samples."""
        self.engine = engine
        self.clusters: list[Cluster] = []
        self._source = source
        check = LivenessCheck() if liveness else None
        point = engine.spec.operating_point()
        self._shots: dict[Observation, Shot] = {}  # of the views that this frame has embedded
        embed = partial(_embed, engine, self._shots)
        self._tracker = FaceTracker(engine, point, embed, check, SAMPLING)
        self._tracker.zones = zones
        self._owners: WeakKeyDictionary[Identity, Cluster] = WeakKeyDictionary()
        self._faults: defaultdict[Fault, float] = defaultdict(float)  # the larger faces' count more
        self._logged: dict[Track, str] = {}  # why each was passed over

    @property
    def tracks(self) -> list[Track]:
        """Those in view."""
        return [each for each in self._tracker.shown if each.seen_at == self._tracker.time]

    def cluster_of(self, track: Track) -> Cluster | None:
        """Whose face it shows now, if that is known."""
        cluster = self._owners.get(track.identity)
        is_known = track.is_trusted and not track.doubted
        return cluster if is_known and cluster in self.clusters else None

    def wants(self, time: float) -> bool:
        return time - self._tracker.time >= LOOK_SECONDS

    def see(self, picture: Picture, time: float) -> None:
        if not self.wants(time):
            return
        self._shots.clear()
        self._tracker.see(Frame(picture, time=time))
        for track, look in self._tracker.looks:
            if time - track.faded_at < BLEND_SECONDS:
                self._drop_blends(track.faded_at)
            elif _is_real(track) and _is_one_face(track, look.view):
                self._file(track, self._shots[look.view])
        for track in self.tracks:
            if _is_real(track) and (cluster := self.cluster_of(track)):
                cluster.moments.add((self._source, time))
        self._note_faults()

    def keep_only(self, clusters: Sequence[Cluster]) -> None:
        self.clusters = list(clusters)

    def finish(self) -> Clustering:
        people = [part for each in self.clusters for part in self._untangled(each)]
        fault = max(self._faults, key=self._faults.__getitem__, default=None)
        if not people:
            raise NoUsableFace(self._source, fault)
        return Clustering(
            self._source, self.engine.spec, joined(people, self.engine.spec), fault=fault
        )

    def _note_faults(self) -> None:
        logged = {}
        for track in self.tracks:
            if fault := fault_of(track):
                self._faults[fault] += prominence_of(track)
            why = logged[track] = fault or (CROWDED if track.latest.crowded else "")
            if why and why != self._logged.get(track):
                log.debug("recording, %.1f s: a face is passed over: %s", track.seen_at, why)
        self._logged = logged

    def _drop_blends(self, faded_at: float) -> None:
        for cluster in self.clusters:
            cluster.shots = [
                shot for shot in cluster.shots if (shot.sample.time or 0) < faded_at - BLEND_SECONDS
            ]
        self.clusters = [each for each in self.clusters if each.shots]

    def _file(self, track: Track, shot: Shot) -> None:
        owner = self._owner(shot.y, track)
        owner.moments.add((self._source, track.seen_at))
        if not track.doubted:
            self._owners[track.identity] = owner
        if not owner.has_seen(shot.quality.look):
            unusable = (each for each in self.tracks if fault_of(each) or not each.is_live)
            beside = any(prominence_of(each) >= DOMINANT * shot.prominence for each in unusable)
            owner.add(replace(shot, beside=beside))

    def _owner(self, y: Floats, track: Track) -> Cluster:
        """Whose face it is. Clusters that it shows to be one person are joined."""
        spec = self.engine.spec
        own = self.cluster_of(track)
        taken = [self.cluster_of(other) for other in self.tracks if other is not track]
        owners = [
            each
            for each in self.clusters
            if each not in taken
            and each.likeness(y, spec.cohort)
            > (spec.calibration.plausible if each is own else spec.calibration.certain)
        ]
        if not owners:
            if len(self.clusters) >= MOST_CLUSTERS:
                self.clusters.remove(min(self.clusters, key=lambda each: len(each.moments)))
            self.clusters.append(Cluster())
            return self.clusters[-1]
        owner, *others = owners
        for other in others:
            if not owner.has_met(other):
                owner.absorb(other)
                self.clusters.remove(other)
        return owner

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


def _embed(engine: Engine, shots: dict[Observation, Shot], view: Observation) -> Look:
    """From the sample, as the gallery would, so that a view is embedded only once."""
    shot = shoot(engine, view.frame.picture, view.face, view.others, view.quality, view.time)
    if not len(shot.vectors):
        unclear = replace(view, quality=view.quality.spoiled_by(Flaw.UNCLEAR))
        return Look(unclear, floats([]), floats([]))
    shots[view] = shot
    return Look(view, shot.y, floats([]))


def _is_real(track: Track) -> bool:
    """After one doubtful look, it may be the print already."""
    return track.is_live and not track.liveness.doubted


def _is_one_face(track: Track, view: Observation) -> bool:
    may_be_fading = track.doubted and not track.jumped
    return not (view.quality.flaw or view.crowded or may_be_fading)
