"""The tracker without video: faces are boxes that carry a vector. A stability here is a cosine."""

from dataclasses import dataclass, replace

import numpy as np

from stableface.core.arrays import floats
from stableface.core.detection import Box, Detection
from stableface.core.quality import Flaw, Quality
from stableface.core.tracks.liveness import NOT_SOUGHT, ScreenSigns
from stableface.core.tracks.naming import name_at_its_end, name_tracks
from stableface.core.tracks.observation import Look, Observation
from stableface.core.tracks.operating_point import OperatingPoint
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.scheduler import NO_DEADLINE, Budget
from stableface.core.tracks.stillness import Movement
from stableface.core.tracks.strangers import RecentStrangers
from stableface.core.tracks.tracker import Tracker
from stableface.models.engines.table import ENGINES

RATE = 25
PEOPLE = ["ada", "ben"]
ADA, BEN, STRANGER, OTHER_STRANGER, NOISE, *OTHERS = floats(np.eye(40))
CALIBRATION = replace(
    ENGINES["deep"].tuning.calibration,
    threshold=0.4,
    doubt=0.1,
    caution=0.05,
    hysteresis=0.02,
    switch_margin=0.2,
    same_sitting=0.15,
)
POINT = OperatingPoint(CALIBRATION, 0.4, lambda left, right: left @ right.T)
LOOK = floats([1])
JOLT = 0.92  # a continuity that is no jump, but more than a moving head's
PRINT = 0.001
WIDTH = 100


def like(person, stability, rest=STRANGER):
    return floats(stability * person + np.sqrt(1 - stability**2) * rest)


@dataclass(frozen=True, eq=False)
class Face:
    y: np.ndarray
    at: complex = 0  # in face widths
    size: float = 1
    weight: float = 1
    frontal: bool = True
    sure: bool = True
    sharpness: float = 0.5
    flaw: Flaw | None = None
    found_flaw: Flaw | None = None  # only by embedding it
    faint: bool = False
    continuity: float = 1
    crowded: bool = False
    look: np.ndarray | None = None
    real: float = 0.99
    screen: ScreenSigns = NOT_SOUGHT
    moves: Movement = Movement.CLEAR

    def detection(self):
        middle = WIDTH * self.at.real, WIDTH * self.at.imag
        return Detection(Box.around(middle, WIDTH * self.size, WIDTH * self.size))

    def quality(self):
        weight = 0 if self.flaw else self.weight
        look = LOOK if self.look is None else self.look
        return Quality(self.flaw, weight, self.sure, self.frontal, self.sharpness, look)


class Late(Budget):
    def has_time(self):
        return False


LATE = Late()


class Camera(Tracker):
    """It names its tracks and counts their strangers, as the recogniser does."""

    def __init__(self, rate=RATE, is_checked=False):
        super().__init__(POINT, Parameters(is_checked=is_checked))
        self.checks = self.screen_looks = 0
        self.rate = rate
        self.now = 0
        self.embedded = []
        self.strangers = RecentStrangers()
        self.told = []  # each stranger's number, and each name that came only at a track's end

    def embed(self, view):
        face = view.frame
        self.embedded.append(face)
        if face.found_flaw:
            view = replace(view, quality=view.quality.spoiled_by(face.found_flaw))
        return Look(view, face.y, face.y[: len(PEOPLE)], face.faint)

    def chance_real(self, view, is_proven):
        self.checks += 1
        return view.frame.real

    def screen_signs(self, view, chance, earlier):
        self.screen_looks += 1
        return view.frame.screen

    def movement(self, view, earlier):
        return view.frame.moves

    def frame(self, *faces, budget=NO_DEADLINE):
        """The names of the shown tracks, from left to right."""
        self.now += 1 / self.rate
        detected = {face.detection(): face for face in faces}

        def observe(track, detection):
            face = detected[detection]
            continuity = face.continuity if track.born_at < self.now else 0
            view = face, self.now, detection, [], face.crowded, continuity
            return Observation(*view, self.now, face.quality(), None)

        self.update([*detected], self.now, observe, budget)
        name_tracks([each for each in self.shown if each.may_be_named], PEOPLE, POINT)
        for track in self.shown + self.concluded:
            if (number := self.strangers.number(track, POINT)) and number not in self.told:
                self.told.append(number)
        ends = (name_at_its_end(each, PEOPLE, POINT) for each in self.concluded)
        self.told += [PEOPLE[person] for person in ends if person is not None]
        return [None if each.person is None else PEOPLE[each.person] for each in self.in_order]

    def show(self, y, frames=1, cut=False, **traits):
        """The name of one face after each frame."""
        face = Face(y, **traits)
        faces = [replace(face, continuity=0) if cut else face, *[face] * (frames - 1)]
        return [next(iter(self.frame(each)), None) for each in faces]

    def wait(self, seconds):
        for _ in range(max(1, round(seconds * self.rate))):
            self.frame()

    @property
    def in_order(self):
        return sorted(self.shown, key=lambda each: each.face_at(self.now).place.real)

    @property
    def ids(self):
        return [each.id for each in self.in_order]

    @property
    def reasons(self):
        return [each.why_unnamed(POINT) for each in self.in_order]
