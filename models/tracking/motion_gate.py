"""Motion-gated detection: searching for new faces only where the picture has changed.

A search is followed by a rest in proportion to its pixels. So a change at the edge, as when
somebody walks in, is searched in every frame for what a whole picture costs now and then.

Searches of the turned picture get only a small share of that time. Most turned faces are found
sooner, by the faint hints that they give upright.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from stableface.core.arrays import Picture
from stableface.core.detection import Box, Detection, nms
from stableface.core.tracks.parameters import Parameters
from stableface.core.tracks.scheduler import Budget
from stableface.core.zones import lies_in
from stableface.models.engines.engine import Engine
from stableface.models.engines.front_end import Sides, search_scale
from stableface.models.engines.upright import turned_face
from stableface.models.faces.frames import Frame
from stableface.models.faces.pictures import THUMBNAIL, TILTED, thumbnail
from stableface.models.tracking.search import search

USUAL = Sides(320, 640)
FINE = Sides(640, 640)  # to tell a far face that it is too small
COLUMNS, ROWS = THUMBNAIL
CHANGE, CHANGE_IN_THE_DARK = 14, 6  # grey levels, in any cell of the scene's thumbnail
EVERYWHERE = Box(0, 0, COLUMNS, ROWS)
MARGIN = 6  # cells around the changes, since part of a face may be like what it covers
HEAD, SHOULDERS = 2.5, 4.5  # times a face's box, with room to turn
OVERHEAD = 96**2  # of any search, in pixels
QUARTER_TURNS = 90, 270, 180
TURNS = *QUARTER_TURNS, 45, 315, 135, 225
MOST_SAVED = 3.0  # searches of the whole picture: one for each quarter turn
MOST_HINTS = 3

Cells = NDArray[np.bool]


class MotionGatedDetector:
    def __init__(self, engine: Engine, parameters: Parameters) -> None:
        self.searched_at = -math.inf
        self._engine = engine
        self._ignored: Sequence[Box] = []
        self._parameters = parameters
        self._searched: Picture | None = None  # each cell as it was when last searched
        self._watch_at = self._hints_rest_until = -math.inf
        self._all_searched_at = self._finely_searched_at = -math.inf
        self._unexplained_at = np.full((ROWS, COLUMNS), -math.inf)  # a change that no face made
        self._moved = EVERYWHERE  # where there last was one,
        self._moved_at = -math.inf  # and when
        # After one quarter turn, any face is near enough upright or upside down to give a hint.
        self._saved = 1 if engine.front_end.has_landmarks else MOST_SAVED
        self._turns = itertools.cycle(TURNS)
        self._still_turns = itertools.cycle(QUARTER_TURNS[::-1])
        self._turns_left = 0

    def new_faces(
        self,
        frame: Frame,
        elapsed: float,
        known: Sequence[Detection],
        ignored: Sequence[Box],
        lost_one: bool,
        budget: Budget,
    ) -> list[Detection]:
        """Beside those that were tracked into this frame, which is `elapsed` after the last."""
        parameters = self._parameters
        if ignored != self._ignored:  # a still face may have been in a zone that has gone
            self._ignored = ignored
            self._searched = None
        if known or frame.time - self._moved_at < parameters.coast_seconds:
            self._saved = min(self._saved + elapsed / parameters.turned_search_seconds, MOST_SAVED)
        faces = []
        if lost_one or frame.time >= self._watch_at:
            faces = self._search_changes(frame, known, lost_one, budget)
        # One turn a frame. After a long wait, as for a slow camera, as many as are saved up for.
        for _ in TURNS if elapsed >= parameters.search_seconds else TURNS[:1]:
            if self._may_turn and budget.has_time():
                faces += self._search_turned(frame, [*known, *faces])
        return faces

    @property
    def _may_turn(self) -> bool:
        return bool(self._turns_left) and self._saved >= self._moved.area / EVERYWHERE.area

    def _search_changes(
        self, frame: Frame, known: Sequence[Detection], lost_one: bool, budget: Budget
    ) -> list[Detection]:
        parameters = self._parameters
        time = frame.time
        scene = thumbnail(frame.at_hand)
        is_first = self._searched is None
        if self._searched is None:
            self._searched = scene
        least = min(CHANGE, max(CHANGE_IN_THE_DARK, cv2.mean(scene)[0] / 4))
        changes = np.asarray(cv2.absdiff(scene, self._searched) >= least) | is_first
        for zone in self._ignored:
            changes[_cells(zone, frame).slices()] = False
        has_changes = bool(np.count_nonzero(changes))
        is_changing = has_changes and bool(_beyond(known, changes, frame).any())
        self._watch_at = time + (0 if is_changing else parameters.watch_seconds)
        soon, later = parameters.search_all_seconds
        rest = parameters.search_people_seconds if budget.has_time() else soon
        is_due = time - self.searched_at >= rest
        if not (is_changing or lost_one or is_due):
            return []
        has_changed = has_changes or self.searched_at > self._all_searched_at
        if time - self._all_searched_at >= (soon if has_changed else later):
            cells = EVERYWHERE
            self._all_searched_at = time
        elif has_changes:
            cells = _around(changes)
        else:
            return []
        # A scene that is as it was has been searched upright already.
        degrees = 0 if has_changed else next(self._still_turns)
        faces, cost = self._search(frame, cells, known, degrees)
        self.searched_at = time
        if not is_first:
            self._watch_at = max(self._watch_at, time + cost * parameters.search_seconds)
        self._searched[cells.slices()] = scene[cells.slices()]
        shoulders = HEAD if is_first else SHOULDERS  # someone may be lying right beside them
        if (unexplained := _beyond([*known, *faces], changes, frame, shoulders)).any():
            self._unexplained_at[unexplained] = time
            self._moved_at = -math.inf if is_first else time
            self._moved = _around(self._unexplained_at >= time - parameters.recent_seconds)
            self._turns_left = len(TURNS)
            faces = faces if known or faces else self._search_finely(frame, cells)
        return faces

    def _search_finely(self, frame: Frame, cells: Box) -> list[Detection]:
        rested = frame.time - self._finely_searched_at >= self._parameters.fine_search_seconds
        if not rested or self._scale(frame, FINE) <= self._scale(frame, USUAL):
            return []
        self._finely_searched_at = frame.time
        return self._search(frame, cells, [], sides=FINE)[0]

    def _search_turned(self, frame: Frame, known: Sequence[Detection]) -> list[Detection]:
        """Where something moved last."""
        faces, cost = self._search(frame, self._moved, known, next(self._turns))
        self._saved -= cost
        self._turns_left -= 1
        return faces

    def _search(
        self,
        frame: Frame,
        cells: Box,
        known: Sequence[Detection],
        degrees: int = 0,
        sides: Sides = USUAL,
    ) -> tuple[list[Detection], float]:
        """The new faces there, and what finding them cost, in searches of the whole picture."""
        across, down = frame.size[0] / COLUMNS, frame.size[1] / ROWS
        left, top = math.floor(cells.x * across), math.floor(cells.y * down)
        region = Box(left, top, math.ceil(cells.width * across), math.ceil(cells.height * down))
        region = region.within(Box(0, 0, *frame.size))
        scale = self._scale(frame, sides)
        found = search(self._engine, frame.picture, region, scale, degrees, known, self._ignored)
        faces = nms([*known, *found.faces, *self._follow_hints(frame, found.hints)])[len(known) :]
        if any(face.roll > TILTED for face in faces):  # where one is turned, more will be
            self._saved = MOST_SAVED
        whole = math.prod(frame.size) * self._scale(frame, USUAL) ** 2
        return faces, (found.pixels + OVERHEAD) / (whole + OVERHEAD)

    def _follow_hints(self, frame: Frame, hints: Iterator[Detection]) -> list[Detection]:
        """Each that is no face costs a rest."""
        if frame.time < self._hints_rest_until:
            return []
        front_end = self._engine.front_end
        faces = [
            turned_face(frame.picture, hint, front_end)
            for hint in itertools.islice(hints, MOST_HINTS)
        ]
        rest = faces.count(None) * self._parameters.turned_search_seconds
        self._hints_rest_until = frame.time + rest
        return [face for face in faces if face and not lies_in(face.box, self._ignored)]

    def _scale(self, frame: Frame, sides: Sides) -> float:
        return search_scale(frame.size, self._engine.front_end.proposal_scale, sides)


def _around(cells: Cells) -> Box:
    x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
    return Box(x - MARGIN, y - MARGIN, width + 2 * MARGIN, height + 2 * MARGIN).within(EVERYWHERE)


def _cells(box: Box, frame: Frame) -> Box:
    return box.scaled(COLUMNS / frame.size[0], ROWS / frame.size[1])


def _beyond(
    faces: Sequence[Detection], changes: Cells, frame: Frame, shoulders: float = SHOULDERS
) -> Cells:
    """The changes that aren't these people's heads, or the bodies below them."""
    others = changes.copy()
    for face in faces:
        below_chin = face.box.grown(shoulders)._replace(y=face.box.y + face.box.height)
        for part in face.box.grown(HEAD), below_chin:
            others[_cells(part, frame)._replace(height=2 * ROWS).slices()] = False
    return others
