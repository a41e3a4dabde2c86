"""Whether a track's face has ever moved against its background. One that hasn't is furniture."""

import math
from enum import Enum, auto

from stableface.core.detection import Box
from stableface.core.tracks.observation import Observation
from stableface.core.tracks.parameters import Parameters

TO_WAKE = 3  # movements in a row, for furniture, which has all night to seem to move once


class Movement(Enum):
    """Of a face since an earlier view. The doubtful kinds count half."""

    NONE = auto()
    CLEAR = auto()
    SHAKEN = auto()  # the background has moved too, though not as much
    CHANGED = auto()  # the face isn't found there: it was turned away, or hidden


class Stillness:
    def __init__(self, parameters: Parameters) -> None:
        self.has_moved = not parameters.is_checked
        self.anchor: Observation | None = None  # the view that later ones are compared with
        self._parameters = parameters
        self._box: Box | None = None
        self._movements = 0.0
        self._due_at = -math.inf
        self._still_since = math.inf
        self._still_for = 0.0

    @property
    def is_furniture(self) -> bool:
        return not self.has_moved and self._still_for >= self._parameters.verdict_seconds

    def is_untested(self, latest: Observation) -> bool:
        """It was never seen to stay, as with a passer-by on a slow camera."""
        return self.anchor is latest and self._still_since == math.inf

    def is_due(self, time: float) -> bool:
        return self.anchor is not None and time > max(self._due_at, self.anchor.time)

    def see(self, view: Observation) -> None:
        """A box that has leapt may be on a portrait now, so its face must go on moving."""
        parameters = self._parameters
        box, self._box = self._box, view.face.box
        if not self.has_moved:
            self.anchor = self.anchor or view
        elif box and parameters.is_checked and self._has_leapt(view, box):
            self.anchor = view
            self._due_at = view.time + parameters.verdict_seconds

    def add(self, movement: Movement, view: Observation) -> None:
        """Since the anchor."""
        parameters = self._parameters
        if movement is Movement.NONE:
            self.has_moved = False
            self._movements = 0
            self._still_since = min(self._still_since, view.time)
            self._still_for = view.time - self._still_since
        else:
            self._movements += 1 if movement is Movement.CLEAR else 0.5
            self.has_moved |= self._movements >= (TO_WAKE if self.is_furniture else 1)
        is_old = self.anchor and view.time - self.anchor.time > parameters.memory_seconds
        if self.has_moved:
            self.anchor = None
            self._still_since = math.inf
        elif movement is Movement.CHANGED or is_old:
            self.anchor = view
        is_settled = self.is_furniture and not self._movements
        self._due_at = view.time + parameters.check_pace[is_settled]

    def _has_leapt(self, view: Observation, box: Box) -> bool:
        """A jump in place is only the light, which must not cost a sleeper their name."""
        parameters = self._parameters
        return view.continuity <= parameters.jump and view.face.box.iou(box) < parameters.same_box
