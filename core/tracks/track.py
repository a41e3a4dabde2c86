"""One person's face through a video: all that is known of it, and the name that this earns it."""

import copy
import math
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from stableface.core.arrays import Floats, floats
from stableface.core.detection import Detection
from stableface.core.quality import Flaw, Quality
from stableface.core.tracks.identity import Identity
from stableface.core.tracks.liveness import Liveness, ScreenSigns, Verdict
from stableface.core.tracks.motion import Motion
from stableface.core.tracks.observation import Look, Observation
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.reasons import NotLive, Reason
from stableface.core.tracks.stillness import Stillness


class State(Enum):
    TENTATIVE = auto()  # it may be no face, or the face of a lost track
    CONFIRMED = auto()
    LOST = auto()


class Track:
    latest: Observation

    def __init__(self, face: Detection, time: float, parameters: Parameters) -> None:
        self.id = 0  # until it is confirmed
        self.state = State.TENTATIVE
        self.parameters = parameters
        self.born_at = self.seen_at = time
        self.motion: Motion | None = Motion(face, time, parameters)  # until another has its place
        self.identity = Identity(parameters)
        self.liveness = Liveness(parameters)
        self.stillness = Stillness(parameters)
        self.best: Observation | None = None  # of the views that wait to be embedded
        self.checked: Observation | None = None  # last, while it may be on a screen
        self.looks = 0
        self.poor_looks = 0  # in a row, that had a flaw
        self.looked_at = -math.inf
        self._was_crowded = False  # at the last look
        self._last_best = -math.inf  # of the last look's stabilities, even if that had a flaw
        self._weightiest = 0.0  # of the views that were embedded
        self.looked: Quality | None = None  # as the last embedding found it
        self.jumped = self.jolted = self.doubted = False  # since the last look that agreed
        self.trusted_at = self._usable_at = time
        self.faded_at = -math.inf  # when it last became somebody else with no jump in the picture
        self.matched = False  # at some time it fitted somebody well enough for their name
        self.concluded = False
        self.rejected: set[str] = set()  # the people whom the user says it is not
        self.stranger: int | None = None  # which of the camera's recent strangers it is

    @property
    def flaw(self) -> Flaw | None:
        return self.latest.quality.flaw or (self.looked.flaw if self.looked else None)

    @property
    def is_soft(self) -> bool:
        """Its face may be a little smeared, though it can be used."""
        speed = self.motion.speed if self.motion else 0
        return self.latest.quality.soft or speed > self.parameters.smearing_speed

    @property
    def has_changed(self) -> bool:
        """Since it was last embedded. Beside another face, its box may have slipped unnoticed."""
        return self.jolted or self.latest.crowded or not self._looks_the_same(self.latest)

    @property
    def has_better_view(self) -> bool:
        """Than any that was embedded: by much, or as the first that faces the camera."""
        if self.best is None:
            return False
        quality = self.best.quality
        is_first = quality.clear and not (self.identity.seen_clearly or self.poor_looks)
        return is_first or quality.weight > self._weightiest + self.parameters.better_weight

    @property
    def is_trusted(self) -> bool:
        """Whether what is known of the track can be said of its latest view."""
        return self.seen_at - self.trusted_at <= self.parameters.grace_seconds

    @property
    def is_live(self) -> bool:
        """It is no photo, screen or furniture, as far as that can be told."""
        has_passed_by = self.concluded and self.stillness.is_untested(self.latest)
        return self.liveness.passed and (self.stillness.has_moved or has_passed_by)

    @property
    def why_not_live(self) -> NotLive | None:
        """Once that is settled."""
        if self.liveness.verdict is Verdict.SPOOF:
            return Reason.SPOOF
        return Reason.FURNITURE if self.stillness.is_furniture else None

    @property
    def is_exposed(self) -> bool:
        """A portrait on the wall is no cause for alarm."""
        return self.liveness.exposed and self.stillness.has_moved

    @property
    def may_be_named(self) -> bool:
        return self.is_trusted and self.is_live and bool(self.identity.weight)

    @property
    def person(self) -> int | None:
        return self.identity.person if self.may_be_named else None

    @property
    def stays_unknown(self) -> bool:
        """In the flesh and never named, though it may resemble somebody too much for a stranger."""
        settled = self.identity.stays_unknown(self.concluded, was_known=False)
        return settled and self.is_live and not self.matched

    def is_candidate(self, point: OperatingPoint) -> bool:
        """For a name: it has one, or it or its last look comes near enough to earn one."""
        best = max(self.identity.best, self._last_best)
        return self.identity.person is not None or best > point.calibration.plausible

    def face_at(self, time: float) -> Detection:
        return self.motion.predicted(time) if self.motion else self.latest.face

    def see(self, view: Observation) -> None:
        if self.state is State.LOST:
            self.state = State.CONFIRMED
        if self.concluded:
            self.concluded = False
            self.liveness.distrust()
        self.stillness.see(view)
        self.latest = view
        self.seen_at = view.time
        if not self.flaw:
            self._usable_at = view.time
        self._judge_continuity(view)
        if not (self.jumped or self.doubted):
            self.trusted_at = view.time
        if not view.quality.flaw:
            self._keep_if_best(view)

    def weigh(self, look: Look, point: OperatingPoint) -> bool:
        """Takes in an embedding of its best view. False if that plainly shows somebody else."""
        self._weightiest = max(self._weightiest, (self.best or look.view).quality.weight)
        self._last_best = float(look.stabilities.max(initial=-math.inf))
        self._was_crowded = look.view.crowded
        self.looked = look.view.quality
        self.poor_looks = self.poor_looks + 1 if self.looked.flaw else 0
        self.best = None
        self.looks += 1
        self.looked_at = self.seen_at
        if self.looked.flaw:  # a poor view counts neither for nor against anyone
            return True
        if not self.identity.agrees(look, self.jumped, point):
            overrules = self._overrules(look, point)
            self.doubted = True
            if not overrules:
                return True
            if not self.jumped:
                self.faded_at = self.seen_at
            least = point.calibration.plausible if self.jumped else point.calibration.doubt
            if self.identity.is_established and self.identity.likeness(look.y, point) < least:
                return False
            self._start_afresh()
        self.identity.add(look, self.seen_at, point)
        self.jumped = self.jolted = self.doubted = False
        self.trusted_at = self._usable_at = self.seen_at
        return True

    def check(self, view: Observation, chance_real: float | None, signs: ScreenSigns) -> None:
        """Takes in the liveness network's answers."""
        self.liveness.add(chance_real, self.seen_at, self.is_soft, signs)
        self.checked = view if chance_real and not self.liveness.is_proven else None
        if self.liveness.verdict is Verdict.SPOOF:
            self.identity = Identity(self.parameters)
            self.looks = 0
            self.looked = None

    def distrust(self) -> None:
        """Its next view gets no benefit of the doubt."""
        self.jumped = True
        self.trusted_at = min(self.trusted_at, self.seen_at - 2 * self.parameters.grace_seconds)

    def give_way(self) -> Track:
        """To whoever is in its place now. Returns their track, and is lost."""
        successor = Track(self.latest.face, self.seen_at, self.parameters)
        successor.liveness = copy.copy(self.liveness)
        successor.liveness.distrust()
        successor.faded_at = self.faded_at
        successor.see(self.latest)
        self.state = State.LOST
        self.seen_at = self.trusted_at
        self.motion = None
        return successor

    def take_over(self, lost: Track, point: OperatingPoint) -> None:
        """It is that track's face again. It has had to pass as real by itself."""
        self.id = lost.id
        self.born_at = lost.born_at
        self.matched |= lost.matched
        self.rejected |= lost.rejected
        self.stranger = lost.stranger
        y = self.identity.y
        if y is not None and lost.identity.likeness(y, point) > point.calibration.certain:
            self.identity.absorb(lost.identity)

    def forget_gallery(self) -> None:
        """It has been edited, so the next frame judges the face anew."""
        self.identity.forget_gallery()
        self.looks = 0

    def stabilities(self, people: Sequence[str]) -> Floats:
        """Its average for each of the people, but none for those whom it is not."""
        averages = self.identity.stabilities
        if not self.rejected:
            return averages
        return floats(np.where([each in self.rejected for each in people], -1, averages))

    def why_unnamed(self, point: OperatingPoint) -> Flaw | Reason:
        identity = self.identity
        if reason := self.why_not_live:
            return reason
        if self.rejected:
            return Reason.REJECTED
        if not self.may_be_named:
            excused = self.latest.quality.soft or (self.liveness.doubted and self.is_soft)
            return self.flaw or (Flaw.BLURRED if excused else Reason.LOOKING)
        if not len(identity.stabilities):
            return Reason.NOBODY_ENROLLED
        if identity.best > identity.needed(point):
            return Reason.TOO_CLOSE
        if self.flaw or identity.best > point.threshold:
            return self.flaw or Reason.LOOKING
        return point.why_no_match(identity.best, self.latest.quality.soft)

    def _judge_continuity(self, view: Observation) -> None:
        """A view from before a change says nothing of who is there now."""
        parameters = self.parameters
        quality = view.quality
        least = parameters.jump if quality.frontal else parameters.jump_when_turned
        coasted = view.time - self._usable_at > parameters.coast_seconds
        if view.continuity <= least or quality.flaw is Flaw.TOO_SMALL or coasted:
            self.jumped = True
            self.best = None
            self.liveness.jump()
            if view.crowded:  # its box may have slipped onto the neighbour
                self.distrust()
        elif self._is_jolt(view):
            self.jolted = True
            self.best = None
            self.liveness.jolt()

    def _is_jolt(self, view: Observation) -> bool:
        """So is meeting another face, and any slow change while that is near."""
        if view.continuity < self.parameters.jolt:
            return view.quality.frontal or view.crowded
        return view.crowded and not (self._was_crowded and self._looks_the_same(view))

    def _looks_the_same(self, view: Observation) -> bool:
        """As the last view that was embedded."""
        likeness = view.quality.look @ self.looked.look if self.looked else 0
        return bool(likeness >= self.parameters.same_look)

    def _overrules(self, look: Look, point: OperatingPoint) -> bool:
        """Whether a look that disagrees is believed. A turned or faint one must go on doing so."""
        clear = look.view.quality.clear
        if self.is_trusted and not (self.doubted and clear):  # it may be one bad frame
            return False
        return (
            (clear and not look.faint)
            or not self.identity.is_established
            or self.identity.shows_another(look, point)
            or self.seen_at - self.trusted_at > self.parameters.verdict_seconds
        )

    def _start_afresh(self) -> None:
        """Somebody else may be here now, who must earn everything anew."""
        self.identity = Identity(self.parameters)
        self.looks = 1
        self._weightiest = 0.0
        self.stillness = Stillness(self.parameters)
        self.stillness.see(self.latest)
        self.liveness.distrust()

    def _keep_if_best(self, view: Observation) -> None:
        """A named track is embedded to see who is there now, so only its latest view will do."""
        best = self.best
        if (
            best is None
            or self.person is not None
            or view.time - best.time > self.parameters.recent_seconds
            or view.quality.merit > best.quality.merit
        ):
            self.best = view
