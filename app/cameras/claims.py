"""Which process logs a camera's visits and sends its events: the first to watch it."""

import hashlib
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from stableface.models.folders import lock_in

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Claims:
    """Those of one `Cameras`, which may itself watch a camera under two names."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._locks: dict[str, BaseFileLock] = {}
        self._counting = threading.Lock()

    def take(self, camera: str) -> bool:
        """Never waits. `camera` is its `saved_form`."""
        with self._counting:
            if camera not in self._locks:
                digest = hashlib.sha256(camera.encode(errors="replace")).hexdigest()[:16]
                self._locks[camera] = lock_in(self._home, f"camera-{digest}")
            try:
                self._locks[camera].acquire(blocking=False)
            except TimeoutError:
                return False
            except OSError:  # a read-only folder is no reason to hold events back
                pass
            return True

    def release(self, camera: str) -> None:
        with self._counting:
            self._locks[camera].release()
