"""The processes of one data folder that publish presence. They must all say the same.

Each keeps its cameras' state in a file, which counts for as long as it holds the lock beside it.
"""

import uuid
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import Timeout

from app.live.destinations.occupancy import CameraState
from core.errors import StablefaceError
from models.folders import RUNNING, lock_in, replacing


class Peer(msgspec.Struct):
    broker: str
    cameras: list[CameraState]


class Peers:
    """In a read-only folder, each process speaks for its own cameras."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._path = home / RUNNING / f"presence-{uuid.uuid4().hex}.json"
        self._lock = lock_in(home, self._path.stem)
        self._shared: Peer | None = None

    def share(self, own: Peer) -> None:
        if own == self._shared or not self._home.is_dir():
            return
        with suppress(OSError, StablefaceError):
            if not self._lock.is_locked:
                self._lock.acquire(blocking=False)
            with replacing(self._path) as scratch:
                scratch.write_bytes(msgspec.json.encode(own))
            self._shared = own

    def others(self) -> list[Peer]:
        found = []
        for path in sorted(self._path.parent.glob("presence-*.json")):
            with suppress(OSError, msgspec.DecodeError):  # it has just left
                if path != self._path and self._is_running(path):
                    found.append(msgspec.json.decode(path.read_bytes(), type=Peer))
        return found

    def leave(self) -> None:
        self._lock.release()
        _remove(self._path)

    def _is_running(self, path: Path) -> bool:
        try:
            with lock_in(self._home, path.stem).acquire(blocking=False):
                pass
        except Timeout:
            return True
        _remove(path)  # left by a crash
        return False


def _remove(path: Path) -> None:
    for each in (path, path.with_suffix(".lock")):
        with suppress(OSError):
            each.unlink()
