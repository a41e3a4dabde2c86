"""Takes visits from the recognition threads to the disk, so that they never wait for it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from stableface.core.tracks.presence import Visit
from stableface.models.gallery.errors import GalleryGone
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.visits import save_visits

WRITE_SECONDS = 1.0  # between two writes, so that many cameras share each
LAST_TRIES = 8  # of a quarter of a second each, if the gallery is locked at the end


class VisitWriter:
    """It keeps the newest word of each visit until the gallery has taken it."""

    def __init__(self, gallery: Gallery, attempt: Callable[[Callable[[], None]], bool]) -> None:
        """`attempt` runs a write, reports its failure, and says whether it worked."""
        self._gallery = gallery
        self._try_to_write = partial(attempt, self._write)
        self._pending: dict[str, Visit | None] = {}  # None forgets one
        self._queueing = threading.Lock()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def put(self, key: str, visit: Visit | None) -> None:
        with self._queueing:
            self._pending[key] = visit
            if self._thread is None and not self._closing.is_set():
                self._thread = threading.Thread(
                    target=self._run, name="stableface-visits", daemon=True
                )
                self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()

    def _run(self) -> None:
        self._try_to_write()
        while not self._closing.wait(WRITE_SECONDS):
            self._try_to_write()
        for _ in range(LAST_TRIES):
            if self._try_to_write():
                break

    def _write(self) -> None:
        with self._queueing:
            batch = self._pending
            self._pending = {}
        if not batch:
            return
        forgotten = [key for key, visit in batch.items() if visit is None]
        try:
            with self._gallery.store.hurried(), suppress(GalleryGone):  # and its people with it
                save_visits(self._gallery, filter(None, batch.values()), forgotten)
        except Exception:
            with self._queueing:
                self._pending = batch | self._pending
            raise
