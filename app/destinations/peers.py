"""The processes of one data folder that publish presence. They must all say the same.

Each keeps its cameras' state in a file, which counts for as long as it holds the lock beside it.
"""

import uuid
from contextlib import suppress
from pathlib import Path

import msgspec

from stableface.app.destinations.occupancy import CameraState
from stableface.core.errors import StablefaceError
from stableface.models.folders import RUNNING, lock_in, replacing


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
        for path in filter(self._is_running, self._other_files()):
            with suppress(OSError, msgspec.DecodeError):  # it has just left
                found.append(msgspec.json.decode(path.read_bytes(), type=Peer))
        return found

    def forget_ended(self) -> bool:
        """Whether any has ended, so that what it published last may no longer hold."""
        ended = [path for path in self._other_files() if not self._is_running(path)]
        for path in ended:
            _remove(path)
        return bool(ended)

    def leave(self) -> None:
        """The file stays for the others to find, as after a crash."""
        self._lock.release()
        if not self.others():
            _remove(self._path)

    def _other_files(self) -> list[Path]:
        return sorted(set(self._path.parent.glob("presence-*.json")) - {self._path})

    def _is_running(self, path: Path) -> bool:
        try:
            with lock_in(self._home, path.stem).acquire(blocking=False):
                return False
        except OSError:  # Timeout is one
            return True


def _remove(path: Path) -> None:
    for each in (path, path.with_suffix(".lock")):
        with suppress(OSError):
            each.unlink()
