"""Telling those who show the workspace what has changed in it."""

from collections.abc import Callable
from enum import Flag, auto


class Changed(Flag):
    PEOPLE = auto()  # or the engine's name
    SNAPSHOT = auto()
    SETTINGS = auto()
    VISITS = auto()
    HISTORY = auto()
    TROUBLE = auto()


Subscriber = Callable[[Changed], object]


class Subscribers:
    def __init__(self) -> None:
        self._callbacks: list[Subscriber] = []

    def add(self, callback: Subscriber) -> Callable[[], None]:
        self._callbacks.append(callback)
        return lambda: self._callbacks.remove(callback)

    def tell(self, changed: Changed) -> None:
        if changed:
            for callback in list(self._callbacks):
                callback(changed)
