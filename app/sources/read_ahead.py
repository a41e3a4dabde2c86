"""Reading on while a stream's pictures wait their turn, so that their true age is known."""

import threading
import time
from collections.abc import Generator, Iterable
from queue import Queue

MOST_WAITING = 256


class ReadAhead[T]:
    def __init__(self, items: Iterable[T]) -> None:
        self.arrived_at = 0.0  # the item that was last given, on the monotonic clock
        self._items = items
        self._queue: Queue[tuple[T, float] | Exception | None] = Queue(MOST_WAITING)
        self._closed = False

    def items(self) -> Generator[T]:
        """Closing it waits for the read that is under way, so that the source can be closed."""
        threading.Thread(target=self._read, name="stableface-read-ahead", daemon=True).start()
        entry = None
        try:
            while (entry := self._queue.get()) is not None:
                if isinstance(entry, Exception):
                    raise entry
                item, self.arrived_at = entry
                yield item
        finally:
            self._closed = True
            while entry is not None:
                entry = self._queue.get()

    def _read(self) -> None:
        try:
            for item in self._items:
                self._queue.put((item, time.monotonic()))
                if self._closed:
                    break
        except Exception as error:
            self._queue.put(error)
        finally:
            self._queue.put(None)
