"""The one pipeline from pictures to named faces, for the window and the command line alike."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from core.arrays import Floats, Picture, floats
from core.faces import Box, Face
from core.iss.naming import choose
from core.tracks.evidence import CAUTION, GRACE_SECONDS, Evidence
from models.engines.engine import Engine
from models.faces.following import Followed, Follower
from models.faces.pictures import bounds
from models.faces.quality import Flaw, assess
from models.faces.samples import Sample, cut_sample
from models.gallery.snapshot import Snapshot

# Seconds between descriptions of a track: while new or changing, and once settled.
EAGER, SETTLED, SETTLED_WEIGHT = 0.075, 0.25, 3
SAME_LOOK = 0.88
SURPRISE = 0.2  # in stability, between a view and its track's average
CLOSEST_SHOWN = 3
RECENT_SAMPLES = 24


@dataclass(frozen=True)
class SeenFace:
    track: int
    box: Box
    flaw: Flaw | None
    person: str | None = None  # an id in the gallery
    name: str | None = None
    confidence: float | None = None
    closest: tuple[tuple[str, float], ...] = ()  # names and stabilities, which explain the verdict
    threshold: float = math.inf

    @property
    def percent(self) -> str:
        """The confidence, which is never shown as certainty."""
        return f"{min(self.confidence or 0, 0.99):.0%}"


@dataclass
class _Trail:
    """What is known of the person on a track. It starts afresh when they change."""

    evidence: Evidence
    y: Floats | None = None  # the last description that agreed,
    look: Floats | None = None  # and how the face looked then
    described_at: float = -math.inf
    trusted_at: float = -math.inf
    broken: bool = False  # the picture has jumped since then
    samples: deque[Sample] = field(default_factory=lambda: deque(maxlen=RECENT_SAMPLES))


class Recogniser:
    def __init__(
        self,
        engine: Engine,
        snapshot: Snapshot,
        strictness: str = "balanced",
        keep_samples: bool = False,
    ) -> None:
        """With `keep_samples`, each track's latest samples are held in memory."""
        self.engine, self.snapshot, self.strictness = engine, snapshot, strictness
        self._keep_samples = keep_samples
        self._follower = Follower(engine.vision)
        self._trails: dict[int, _Trail] = {}

    @property
    def threshold(self) -> float:
        return self.engine.recipe.calibration.threshold_for(len(self.snapshot.ids), self.strictness)

    def use(self, snapshot: Snapshot) -> None:
        """Go on with an edited gallery: every face is judged anew in the next frame."""
        self.snapshot = snapshot
        for trail in self._trails.values():
            trail.evidence, trail.described_at = Evidence(len(snapshot.ids)), -math.inf

    def samples(self, track: int) -> list[Sample]:
        return list(self._trails[track].samples) if track in self._trails else []

    def photo(self, picture: Picture) -> list[SeenFace]:
        faces = self.engine.vision.find(picture)
        flaws = [assess(picture, face).flaw for face in faces]
        usable = [index for index, flaw in enumerate(flaws) if flaw is None]
        ys = self.engine.describe(picture, [faces[index] for index in usable])
        stabilities = self.snapshot.isnn.stability(ys)
        people = choose(stabilities, floats([self.threshold] * len(usable)))
        verdicts = dict(zip(usable, zip(stabilities, people, strict=True), strict=True))
        return [
            self._seen(
                picture, index + 1, face, flaw, *verdicts.get(index, (None, None)), self.threshold
            )
            for index, (face, flaw) in enumerate(zip(faces, flaws, strict=True))
        ]

    def frame(self, picture: Picture, time: float) -> list[SeenFace]:
        """The next frame of a video. A face that is missed for an instant keeps its box."""
        in_view = self._follower.update(picture, time)
        latest = self._follower.latest
        self._trails = {track: self._trails.get(track) or self._new_trail() for track in latest}
        for followed in in_view:
            self._weigh(picture, followed, in_view)

        shown = [each for each in latest.values() if time - each.time <= GRACE_SECONDS]
        evidence = [self._trails[each.track].evidence for each in shown]
        stabilities = floats([each.stabilities for each in evidence])
        thresholds = [each.threshold(self.threshold) for each in evidence]
        people = choose(stabilities.reshape(len(shown), len(self.snapshot.ids)), floats(thresholds))
        seen = []
        for each, known, person, threshold in zip(shown, evidence, people, thresholds, strict=True):
            known.person = person
            scores = known.stabilities if known.weight else None
            seen.append(
                self._seen(
                    picture, each.track, each.face, each.quality.flaw, scores, person, threshold
                )
            )
        return seen

    def _new_trail(self) -> _Trail:
        return _Trail(Evidence(len(self.snapshot.ids)))

    def _weigh(self, picture: Picture, followed: Followed, in_view: list[Followed]) -> None:
        trail, quality, time = self._trails[followed.track], followed.quality, followed.time
        if quality.flaw is Flaw.TOO_SMALL:
            if not trail.evidence.outlasts_doubt(trail.trusted_at, time):
                self._trails[followed.track] = self._new_trail()
            return
        if not _is_due(trail, followed):
            trail.trusted_at = time
            return
        trail.broken |= not followed.seamless
        y = self.engine.describe(picture, [followed.face])
        (stabilities,) = self.snapshot.isnn.stability(y)
        if not self._agrees(trail, followed, y, stabilities):
            if trail.evidence.outlasts_doubt(trail.trusted_at, time, quality.clear):
                return
            trail = self._trails[followed.track] = self._new_trail()
        trail.evidence.add(stabilities, quality.weight, time)
        trail.y, trail.look, trail.broken = y, quality.look, False
        trail.described_at = trail.trusted_at = time
        if self._keep_samples and quality.weight and not followed.crowded:
            others = [each.face for each in in_view if each is not followed]
            trail.samples.append(cut_sample(picture, followed.face, others, time, quality.weight))

    def _agrees(self, trail: _Trail, followed: Followed, y: Floats, stabilities: Floats) -> bool:
        """Whether this is still the person whom the trail is of."""
        if trail.y is None:
            return True
        recipe, evidence = self.engine.recipe, trail.evidence
        calibration, clear = recipe.calibration, followed.quality.clear
        unbroken = not trail.broken
        # Small steps can lead from one person to another, so a clear view must fit the verdict.
        if evidence.person is not None:
            own = stabilities[evidence.person]
            # After a jump, a look-alike could be named, but not come near the track's average.
            usual = max(self.threshold, evidence.stabilities[evidence.person] - SURPRISE)
            if own > (calibration.plausible if unbroken else usual):
                return True
            if clear and own < calibration.doubt:
                return False
        elif clear and len(stabilities):
            best = stabilities.argmax()
            if stabilities[best] > max(
                self.threshold + CAUTION, evidence.stabilities[best] + SURPRISE
            ):
                return False
        likeness = recipe.strangers.likeness(y, trail.y)[0, 0]
        if unbroken and not clear:  # the picture vouches for it more than its description
            return bool(likeness > calibration.doubt)
        return bool(likeness > (calibration.plausible if unbroken else calibration.certain))

    def _seen(
        self,
        picture: Picture,
        track: int,
        face: Face,
        flaw: Flaw | None,
        stabilities: Floats | None,
        person: int | None,
        threshold: float,
    ) -> SeenFace:
        box, names = face.box.within(bounds(picture)), self.snapshot.names
        if stabilities is None or not names:
            return SeenFace(track, box, flaw)
        top = np.argpartition(-stabilities, min(CLOSEST_SHOWN, len(names)) - 1)[:CLOSEST_SHOWN]
        ranked = top[np.argsort(-stabilities[top])]
        closest = tuple((names[index], float(stabilities[index])) for index in ranked)
        if person is None:
            return SeenFace(track, box, flaw, closest=closest, threshold=threshold)
        confidence = self.engine.recipe.calibration.confidence(stabilities)
        return SeenFace(
            track,
            box,
            flaw,
            self.snapshot.ids[person],
            names[person],
            confidence,
            closest,
            threshold,
        )


def _is_due(trail: _Trail, followed: Followed) -> bool:
    """Describing costs far more than following, so a settled track gets less of it."""
    if trail.look is None or trail.evidence.doubted or not followed.seamless:
        return True
    changed = followed.quality.look @ trail.look < SAME_LOOK
    learning = trail.evidence.weight < SETTLED_WEIGHT and followed.quality.weight > 0
    return followed.time - trail.described_at >= (EAGER if changed or learning else SETTLED)
