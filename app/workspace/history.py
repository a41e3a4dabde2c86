"""Undo and Redo. They are held in memory, and end with the process."""

from collections import deque

from stableface.core.errors import StablefaceError
from stableface.models.gallery import edits
from stableface.models.gallery.change import Change
from stableface.models.gallery.errors import UndoBlocked
from stableface.models.gallery.gallery import Gallery

MOST_STEPS = 100


class History:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self._done: deque[Change] = deque(maxlen=MOST_STEPS)
        self._undone: deque[Change] = deque()

    @property
    def next_undo(self) -> str | None:
        return next((each.sentence for each in reversed(self._done.copy())), None)

    @property
    def next_redo(self) -> str | None:
        return next((each.sentence for each in reversed(self._undone.copy())), None)

    def add(self, change: Change) -> None:
        if not change.is_empty:
            self._done.append(change)
            self._undone.clear()

    def undo(self) -> str:
        return self._step("undo", "Undone", self._done, self._undone)

    def redo(self) -> str:
        return self._step("redo", "Redone", self._undone, self._done)

    def clear(self) -> None:
        self._done.clear()
        self._undone.clear()

    def _step(self, verb: str, done: str, source: deque[Change], target: deque[Change]) -> str:
        if not source:
            raise StablefaceError(f"There is nothing to {verb}.")
        sentence = source[-1].sentence
        try:
            target.append(edits.undo(self._gallery, source[-1]))
        except UndoBlocked as cause:
            source.pop()  # it never will work, and must not hide those before it
            raise UndoBlocked(
                f'Can\'t {verb} "{sentence.removesuffix(".")}": {cause}. Nothing was changed.'
            ) from cause
        source.pop()
        return f"{done}: {sentence}"
