"""From video to the samples of one person, whoever else walks through it.

Who the recording is of shows only with time, so everyone in it is collected apart, in memory, and
the one who stays longest is kept.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Picture
from core.errors import StablefaceError
from core.faces import Face
from core.iss.naming import SAME_SITTING
from enrollment.candidate import Candidate, Shot, prominence
from enrollment.enrolment import Enrolment, NoUsableFace
from models.faces.following import Followed, Follower
from models.faces.quality import Flaw
from models.faces.samples import Take, cut_sample

LOOK_SECONDS = 0.09  # frames in between add nothing
# The sharpest frame of each such stretch is kept. Short ones come first, for short clips' sake.
FIRST_STRETCH, FIRST_SAMPLES, STRETCH = 0.1, 15, 0.35
MOST_CANDIDATES = 12
DOMINANT = 2  # times as prominent as anyone else who stays, to be taken for the subject


@dataclass(frozen=True)
class _Moment:
    picture: Picture
    followed: Followed
    others: list[Face]


@dataclass
class _Run:
    """An unbroken stretch of a track, and so one person."""

    candidate: Candidate | None = None
    seconds: float = 0.0  # in view, and not yet credited to the candidate
    best: _Moment | None = None
    sampled_at: float = -math.inf


class Recorder:
    def __init__(self, enrolment: Enrolment, source: str, wanted: Floats | None = None) -> None:
        """`wanted` are faces (count, p) that say whom to record when there is a choice."""
        self.enrolment, self._engine, self._source = enrolment, enrolment.engine, source
        self._wanted = enrolment.faces if wanted is None else wanted
        self._follower = Follower(self._engine.vision)
        self._runs: dict[int, _Run] = {}
        self._candidates: list[Candidate] = []
        self._flaws: Counter[Flaw] = Counter()
        self._looked_at = -math.inf
        self.subject = Candidate()  # as things stand
        self.in_view: list[Followed] = []

    def wants(self, time: float) -> bool:
        return time - self._looked_at >= LOOK_SECONDS

    def see(self, picture: Picture, time: float) -> None:
        if not self.wants(time):
            return
        elapsed, self._looked_at = min(time - self._looked_at, STRETCH), time
        self.in_view = self._follower.update(picture, time)
        for track in self._runs.keys() - {each.track for each in self.in_view if each.steady}:
            self._sample(self._runs[track])
            del self._runs[track]
        for each in self.in_view:
            run = self._runs.setdefault(each.track, _Run())
            run.seconds += elapsed
            if each.quality.flaw:
                self._flaws[each.quality.flaw] += 1
            elif not each.crowded and _is_sharper(each, run.best):
                others = [other.face for other in self.in_view if other is not each]
                run.best = _Moment(picture, each, others)
            settled = run.candidate and len(run.candidate.shots) >= FIRST_SAMPLES
            if time - run.sampled_at >= (STRETCH if settled else FIRST_STRETCH):
                self._sample(run)

    def finish(self) -> Take:
        for run in self._runs.values():
            self._sample(run)
        if not self._candidates:
            flaws = [f"the face is {flaw}" for flaw, _ in self._flaws.most_common(1)]
            raise NoUsableFace(self._source, *flaws)
        subject, *rivals = self._contenders()
        if any(
            subject.prominence < DOMINANT * rival.prominence
            or subject.seconds < 0.95 * rival.seconds
            for rival in rivals
        ):
            raise StablefaceError(
                f"{self._source} shows several people for about as long, and it isn't clear "
                "whom to enrol. Record the person alone."
            )
        return subject.take(self._source)

    def _sample(self, run: _Run) -> None:
        moment, run.best = run.best, None
        if moment:
            run.sampled_at = moment.followed.time
            if not (run.candidate and run.candidate.has_seen(moment.followed.quality.look)):
                self._file(run, moment)
        if run.candidate:
            run.candidate.seconds += run.seconds
            run.seconds = 0
            self.subject = self._contenders()[0]

    def _file(self, run: _Run, moment: _Moment) -> None:
        face, quality = moment.followed.face, moment.followed.quality
        time = moment.followed.time
        sample = cut_sample(moment.picture, face, moment.others, time, quality.weight)
        vectors = self._engine.vectors(sample)
        run.candidate = owner = self._owner(vectors[0], run.candidate)
        if not owner.has_seen(quality.look):
            owner.add(Shot(sample, vectors, quality.look, prominence(moment.picture, face)))
            if owner is self.subject:
                self.enrolment.practise(owner.faces)

    def _owner(self, y: Floats, so_far: Candidate | None) -> Candidate:
        """Whose face it is. Candidates whom it shows to be one person are joined."""
        recipe = self._engine.recipe
        owners = [
            each
            for each in self._candidates
            if each.likeness(y, recipe.strangers)
            > (recipe.calibration.plausible if each is so_far else recipe.calibration.certain)
        ]
        if not owners:
            self._make_room()
            self._candidates.append(Candidate())
            return self._candidates[-1]
        owner, *same = owners
        for other in same:
            owner.seconds += other.seconds
            for shot in other.shots:
                owner.add(shot)
            self._retire(other, owner)
        return owner

    def _make_room(self) -> None:
        if len(self._candidates) >= MOST_CANDIDATES:
            self._retire(min(self._candidates, key=lambda each: each.seconds), None)

    def _retire(self, candidate: Candidate, successor: Candidate | None) -> None:
        self._candidates.remove(candidate)
        for run in self._runs.values():
            if run.candidate is candidate:
                run.candidate = successor

    def _contenders(self) -> list[Candidate]:
        """Those in view about the longest, the most prominent first."""
        pool = self._candidates
        if len(pool) > 1 and len(self._wanted):
            recipe, wanted = self._engine.recipe, self._wanted.mean(axis=0)
            likeness = np.array([each.likeness(wanted, recipe.strangers) for each in pool])
            if likeness.max() > recipe.calibration.threshold:
                least = max(recipe.calibration.threshold, likeness.max() - SAME_SITTING)
                pool = [pool[index] for index in np.flatnonzero(likeness > least)]
        longest = max(each.seconds for each in pool)
        contenders = [each for each in pool if each.seconds >= 0.8 * longest]
        return sorted(contenders, key=lambda each: -each.prominence)


def _is_sharper(followed: Followed, than: _Moment | None) -> bool:
    return than is None or followed.quality.sharpness > than.followed.quality.sharpness
