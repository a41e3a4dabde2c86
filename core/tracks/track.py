"""One face through a video: all that is known of it, and the name that this earns it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.detection import Detection
from stableface.core.quality import Flaw, Quality
from stableface.core.tracks.evidence import Evidence
from stableface.core.tracks.identity import Identity, OperatingPoint
from stableface.core.tracks.liveness import ChanceReal, Liveness, Verdict
from stableface.core.tracks.observation import Observation
from stableface.core.tracks.reasons import Reason

# A network's work on a frame, which a track asks for only when it is due.
Embed = Callable[[], tuple[Quality, Floats, Floats]]  # with y (1, p) and everyone's stability


@dataclass(eq=False)
class Track:
    id: int
    face: Detection
    seen_at: float
    latest: Observation = field(init=False)
    identity: Identity = field(default_factory=Identity)
    liveness: Liveness = field(default_factory=Liveness)
    rejected: set[str] = field(default_factory=set)  # the people whom the user says it is not
    stranger: int | None = None  # which of the camera's recent strangers it is

    def update(self, embed: Embed, chance_real: ChanceReal | None, point: OperatingPoint) -> bool:
        """Take in the `latest` observation. Says whether an embedding of it has counted."""
        time = self.latest.time
        counted = False
        if self.latest.quality.flaw is Flaw.TOO_SMALL:
            if not self.identity.outlasts_doubt(time):
                self.start_afresh()
            return False
        if self.needs_embedding(self.latest):
            counted = self._weigh(*embed(), point)
        else:
            self.identity.trusted_at = time
        self.liveness.observe(self.latest, chance_real)
        if self.liveness.verdict is Verdict.SPOOF:
            self.identity = Identity()
            return False
        return counted

    def needs_embedding(self, view: Observation) -> bool:
        if view.quality.flaw is Flaw.TOO_SMALL or self.liveness.verdict is Verdict.SPOOF:
            return False
        return self.identity.is_due(view)

    def start_afresh(self) -> None:
        """Somebody else may be here now, who must earn everything anew."""
        self.identity = Identity()
        self.stranger = None
        self.liveness.distrust()

    def forget_evidence(self) -> None:
        """The gallery has changed, so the next frame judges the face anew."""
        self.identity.evidence = Evidence()
        self.identity.embedded = None

    def stabilities(self, people: Sequence[str]) -> Floats:
        """Its average for each of the people, but none for those whom it is not."""
        averages = self.identity.evidence.stabilities
        if not self.rejected:
            return averages
        return floats(np.where([each in self.rejected for each in people], -1, averages))

    def why_unnamed(self, point: OperatingPoint) -> Reason:
        evidence = self.identity.evidence
        if self.liveness.verdict is Verdict.SPOOF:
            return Reason.SPOOF
        if self.rejected:
            return Reason.REJECTED
        if not (evidence.weight and self.liveness.passed):
            return Reason.LOOKING
        if not len(evidence.stabilities):
            return Reason.NOBODY_ENROLLED
        if evidence.best > evidence.needed(point.threshold, point.calibration):
            return Reason.TOO_CLOSE
        return Reason.LOOKING if evidence.best > point.threshold else Reason.NO_MATCH

    def _weigh(
        self, quality: Quality, y: Floats, stabilities: Floats, point: OperatingPoint
    ) -> bool:
        """Take in an embedding, unless it may be a bad frame."""
        self.latest = view = replace(self.latest, quality=quality)
        self.identity.broken |= not view.seamless
        if not self.identity.agrees(view, y, stabilities, point):
            if self.identity.outlasts_doubt(view.time, quality.clear):
                return False
            self.start_afresh()
        self.identity.accept(view, y, stabilities, point)
        return True


def name_tracks(tracks: Sequence[Track], people: Sequence[str], point: OperatingPoint) -> None:
    """Sets each track's `evidence.person`, an index into `people`. Nobody is on two tracks.

    A photo is no rival, so holding up a portrait doesn't cost its owner their name.
    """
    rivals = [each for each in tracks if each.liveness.passed and each.identity.evidence.weight]
    calibration = point.calibration
    stabilities = floats([each.stabilities(people) for each in rivals])
    needed = floats(
        [each.identity.evidence.needed(point.threshold, calibration) for each in rivals]
    )
    chosen = calibration.choose(stabilities.reshape(len(rivals), len(people)), needed)
    verdicts = dict(zip(rivals, chosen, strict=True))
    for track in tracks:
        track.identity.evidence.person = verdicts.get(track)
