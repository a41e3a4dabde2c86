"""The one tracker, for naming and enrolling alike: from each frame's faces to tracks of people.

A face continues the track that should be at its place. Its embedding then has the last word: it
splits off somebody else, and finds again whoever was lost or has moved far.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from stableface.core.detection import Detection
from stableface.core.tracks import scheduler
from stableface.core.tracks.association import by_place
from stableface.core.tracks.liveness import NEUTRAL, NOT_SOUGHT, ScreenSigns
from stableface.core.tracks.observation import Look, Observation
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.scheduler import NO_DEADLINE, Budget
from stableface.core.tracks.stillness import Movement
from stableface.core.tracks.track import State, Track


class Tracker(ABC):
    def __init__(self, point: OperatingPoint, parameters: Parameters) -> None:
        self.point = point
        self.tracks: list[Track] = []
        self.time = -math.inf
        self.interval = math.inf  # since the frame before
        self.looks: list[tuple[Track, Look]] = []  # made in this frame
        self.concluded: list[Track] = []  # in this frame, after more than a glimpse
        self.is_behind = False  # this frame's time ran out
        self._parameters = parameters
        self._ids = itertools.count(1)

    @abstractmethod
    def embed(self, view: Observation) -> Look: ...

    @abstractmethod
    def chance_real(self, view: Observation, is_proven: bool) -> float | None: ...

    @abstractmethod
    def screen_signs(
        self, view: Observation, chance: float, earlier: Observation | None
    ) -> ScreenSigns: ...

    @abstractmethod
    def movement(self, view: Observation, earlier: Observation) -> Movement: ...

    @property
    def shown(self) -> list[Track]:
        """Those in view, or missed only for an instant."""
        return [track for track in self.tracks if track.state is State.CONFIRMED]

    def update(
        self,
        faces: Sequence[Detection],
        time: float,
        observe: Callable[[Track, Detection], Observation],
        budget: Budget = NO_DEADLINE,
    ) -> None:
        """`observe` is asked about each face, once every track has been moved."""
        if not faces and not self.tracks:  # most frames of most cameras
            self.time = time
            self.looks = []
            self.concluded = []
            return
        for track, face in zip(self._associate(faces, time), faces, strict=True):
            track.see(observe(track, face))
        self._lose_the_missed()
        self._examine(budget)
        self._confirm()
        overdue = time - self._parameters.conclude_seconds
        self.conclude(lambda track: track.state is State.LOST and track.seen_at <= overdue)

    def conclude(self, is_over: Callable[[Track], bool] = lambda track: True) -> None:
        """No more is expected of these tracks, so each is to be judged on what it has shown."""
        self.concluded = []
        for track in self.tracks:
            if track.id and not track.concluded and is_over(track):
                track.concluded = True
                track.state = State.LOST
                track.liveness.conclude()
                lasted = track.seen_at - track.born_at + self.interval
                if lasted >= self._parameters.glimpse_seconds:
                    self.concluded.append(track)

    def _associate(self, faces: Sequence[Detection], time: float) -> list[Track]:
        if time - self.time > self._parameters.memory_seconds:  # the camera was away
            self.tracks = []
        expired = time - self._parameters.keep_seconds
        self.tracks = [
            each for each in self.tracks if not (each.concluded and each.seen_at < expired)
        ]
        placed = [(each, each.motion) for each in self.tracks if each.motion]
        motions = [motion for _, motion in placed]
        pairs = by_place(faces, motions, time, self.time, self._parameters)
        in_view = []
        for index, face in enumerate(faces):
            if index in pairs:
                track, motion = placed[pairs[index]]
                miss = abs(face.place - motion.face.place - motion.shift(time)) / face.box.size
                if miss > self._parameters.reach:  # only a guess, which no name may rest on
                    track.distrust()
                motion.update(face, time)
            else:
                track = Track(face, time, self._parameters)
                self.tracks.append(track)
            in_view.append(track)
        self.interval = time - self.time
        self.time = time
        return in_view

    def _lose_the_missed(self) -> None:
        """At once if another face is near, or the missed one's name would hang on that."""
        in_view = [each.latest.face.box for each in self.tracks if each.seen_at == self.time]
        for track in [each for each in self.tracks if each.seen_at < self.time]:
            is_late = self.time - track.seen_at > self._parameters.grace_seconds
            box = track.face_at(self.time).box
            if not (is_late or track.latest.crowded or any(map(box.covers, in_view))):
                continue
            if track.id:
                track.state = State.LOST
            else:
                self.tracks.remove(track)

    def _examine(self, budget: Budget) -> None:
        self.looks = []
        self.is_behind = False
        for place, track in enumerate(scheduler.queue(self.tracks, self.point)):
            if not (budget.has_time() if place else budget.has_turn(scheduler.patience(track))):
                self.is_behind = True
                break
            self._take_turn(track)

    def _take_turn(self, track: Track) -> None:
        point = self.point
        view = None if track.latest.quality.flaw else track.latest
        if track.best and scheduler.wants_embedding(track, point):
            look = self.embed(track.best)
            if not track.weigh(look, point):
                if track.state is State.LOST:
                    return
                track = track.give_way()
                self.tracks.append(track)
                track.weigh(look, point)
            self.looks.append((track, look))
            view = None if look.view.quality.flaw else view or look.view
        elif track.flaw:
            view = None
        if view:
            self._check_liveness(track, view)

    def _check_liveness(self, track: Track, view: Observation) -> None:
        stillness = track.stillness
        if stillness.anchor and stillness.is_due(view.time):
            stillness.add(self.movement(view, stillness.anchor), view)
        if scheduler.wants_liveness(track, track.seen_at, self.point):
            chance = self.chance_real(view, track.liveness.is_proven)
            signs = NOT_SOUGHT
            if chance and chance >= NEUTRAL and not track.liveness.is_proven:
                signs = self.screen_signs(view, chance, track.checked)
            track.check(view, chance, signs)

    def _confirm(self) -> None:
        """A sure face is shown at once, unless a better view may show it to be a lost track's."""
        parameters = self._parameters
        for track in [each for each in self.tracks if each.state is State.TENTATIVE]:
            if track.seen_at < self.time:
                continue
            lost = [each for each in self.tracks if each.id and each.seen_at < track.born_at]
            usable = not track.flaw and (track.looks or track.liveness.doubted)
            sure = track.latest.quality.sure and (not lost or self.is_behind)
            lasted = self.time - track.born_at + self.interval > parameters.confirm_seconds
            if usable or sure or lasted:
                if earlier := self._recall(track, lost):
                    track.take_over(earlier, self.point)
                    self.tracks.remove(earlier)
                track.id = track.id or next(self._ids)
                track.state = State.CONFIRMED

    def _recall(self, track: Track, lost: Sequence[Track]) -> Track | None:
        """The lost track whose face this is."""
        point = self.point
        y = track.identity.y
        if y is None:
            return None
        likenesses = {each: each.identity.likeness(y, point) for each in lost}
        best = max(likenesses, key=likenesses.__getitem__, default=None)
        return best if best and likenesses[best] > point.threshold else None
