"""Takes what the cameras find to the disk, so that their threads never wait for it."""

import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial

from stableface.models.gallery.errors import GalleryGone
from stableface.models.gallery.gallery import Gallery

WRITE_SECONDS = 1.0  # between two writes, so that many cameras share each
LAST_TRIES = 8  # of a quarter of a second each, if the gallery is locked at the end


class Writer[Key: Hashable, Item]:
    """It keeps the newest item under each key until the gallery has taken it."""

    def __init__(
        self,
        gallery: Gallery,
        save: Callable[[Mapping[Key, Item]], None],
        attempt: Callable[[Callable[[], None]], bool],
        most_waiting: int | None = None,
    ) -> None:
        """`attempt` runs a write, reports its failure, and says whether it worked."""
        self._gallery = gallery
        self._save = save
        self._most_waiting = most_waiting
        self._try_to_write = partial(attempt, self.flush)
        self._pending: dict[Key, Item] = {}
        self._queueing = threading.Lock()
        self._writing = threading.Lock()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def put(self, key: Key, item: Item) -> None:
        with self._queueing:
            self._pending[key] = item
            if self._most_waiting and len(self._pending) > self._most_waiting:
                del self._pending[next(iter(self._pending))]
            if self._thread is None and not self._closing.is_set():
                self._thread = threading.Thread(
                    target=self._run, name="stableface-writer", daemon=True
                )
                self._thread.start()

    def flush(self) -> None:
        """Now, on the caller's thread. After a failure, all of it still waits."""
        with self._writing:
            with self._queueing:
                batch = self._pending
                self._pending = {}
            try:
                with self._gallery.store.hurried(), suppress(GalleryGone):  # and its people with it
                    if batch:
                        self._save(batch)
            except Exception:
                with self._queueing:
                    self._pending = batch | self._pending
                raise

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
