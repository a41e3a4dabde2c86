"""Undo and Redo. They are held in memory, and end with the process."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from stableface.core.errors import StablefaceError
from stableface.models.gallery.change import Change
from stableface.models.gallery.errors import UndoBlocked

MOST_STEPS = 100


class Step(NamedTuple):
    sentence: str
    reverse: Callable[[], Step]  # takes it back, and gives the step that takes that back


class History:
    def __init__(self, take_back: Callable[[Change], Change]) -> None:
        self._take_back = take_back
        self._done: deque[Step] = deque(maxlen=MOST_STEPS)
        self._undone: deque[Step] = deque()

    @property
    def next_undo(self) -> str | None:
        return next((each.sentence for each in reversed(self._done.copy())), None)

    @property
    def next_redo(self) -> str | None:
        return next((each.sentence for each in reversed(self._undone.copy())), None)

    def add(self, change: Change) -> None:
        if not change.is_empty:
            self.add_step(self._as_step(change))

    def add_step(self, step: Step) -> None:
        self._done.append(step)
        self._undone.clear()

    def undo(self) -> str:
        return self._step("undo", "Undone", self._done, self._undone)

    def redo(self) -> str:
        return self._step("redo", "Redone", self._undone, self._done)

    def clear(self) -> None:
        self._done.clear()
        self._undone.clear()

    def _as_step(self, change: Change) -> Step:
        return Step(change.sentence, lambda: self._as_step(self._take_back(change)))

    def _step(self, verb: str, done: str, source: deque[Step], target: deque[Step]) -> str:
        if not source:
            raise StablefaceError(f"There is nothing to {verb}.")
        sentence = source[-1].sentence
        try:
            target.append(source[-1].reverse())
        except UndoBlocked as cause:
            source.pop()  # it never will work, and must not hide those before it
            raise UndoBlocked(
                f'Can\'t {verb} "{sentence.removesuffix(".")}": {cause}. Nothing was changed.'
            ) from cause
        source.pop()
        return f"{done}: {sentence}"
