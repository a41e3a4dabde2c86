"""One face through a video: all that is known of it, and the name that this earns it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.detection import Face
from stableface.core.tracks.evidence import Evidence
from stableface.core.tracks.identity import Glimpse, Identity, Scale
from stableface.core.tracks.liveness import Liveness, Verdict
from stableface.core.tracks.reasons import Reason


@dataclass(eq=False)
class Track:
    id: int
    face: Face
    seen_at: float
    identity: Identity = field(default_factory=Identity)
    liveness: Liveness = field(default_factory=Liveness)
    rejected: set[str] = field(default_factory=set)  # the people whom the user says it is not
    stranger: int | None = None  # which of the camera's recent strangers it is

    def start_afresh(self) -> None:
        """Somebody else may be here now, who must earn everything anew."""
        self.identity, self.stranger = Identity(), None
        self.liveness.distrust()

    def weigh(self, glimpse: Glimpse, y: Floats, stabilities: Floats, scale: Scale) -> bool:
        """Take in a description (1, p), unless it may be a bad frame. Says whether it did."""
        self.identity.broken |= not glimpse.seamless
        if not self.identity.agrees(glimpse, y, stabilities, scale):
            if self.identity.outlasts_doubt(glimpse.time, glimpse.clear):
                return False
            self.start_afresh()
        self.identity.accept(glimpse, y, stabilities, scale)
        return True

    def forget_evidence(self) -> None:
        """The gallery has changed, so the next frame judges the face anew."""
        self.identity.evidence, self.identity.described = Evidence(), None

    def doubt(self, time: float) -> None:
        """The face is there, but can't be described."""
        if not self.identity.outlasts_doubt(time):
            self.start_afresh()

    def stabilities(self, people: Sequence[str]) -> Floats:
        """Its average for each of the people, but none for those whom it is not."""
        averages = self.identity.evidence.stabilities
        if not self.rejected:
            return averages
        return floats(np.where([each in self.rejected for each in people], -1, averages))

    def why_unnamed(self, scale: Scale) -> Reason:
        evidence = self.identity.evidence
        if self.liveness.verdict is Verdict.SPOOF:
            return Reason.SPOOF
        if self.rejected:
            return Reason.REJECTED
        if not (evidence.weight and self.liveness.passed):
            return Reason.LOOKING
        if not len(evidence.stabilities):
            return Reason.NOBODY_ENROLLED
        if evidence.best > evidence.needed(scale.threshold, scale.calibration):
            return Reason.TOO_CLOSE
        return Reason.LOOKING if evidence.best > scale.threshold else Reason.NO_MATCH


def name_tracks(tracks: Sequence[Track], people: Sequence[str], scale: Scale) -> None:
    """Sets each track's `evidence.person`, an index into `people`. Nobody is on two tracks.

    A photo is no rival, so holding up a portrait doesn't cost its owner their name.
    """
    rivals = [each for each in tracks if each.liveness.passed and each.identity.evidence.weight]
    calibration = scale.calibration
    stabilities = floats([each.stabilities(people) for each in rivals])
    needed = floats(
        [each.identity.evidence.needed(scale.threshold, calibration) for each in rivals]
    )
    chosen = calibration.choose(stabilities.reshape(len(rivals), len(people)), needed)
    verdicts = dict(zip(rivals, chosen, strict=True))
    for track in tracks:
        track.identity.evidence.person = verdicts.get(track)
