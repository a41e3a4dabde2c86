"""Work on every core, with the results in their order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

MOST_WORKERS = 8  # each holds a whole photo, and more would wait for the interpreter's lock


def cores() -> int:
    """That this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_order[T, R](work: Callable[[T], R], items: Iterable[T]) -> Generator[Future[R]]:
    """Works only a little ahead of its reader, so that the results don't fill the memory."""
    workers = min(MOST_WORKERS, cores())
    pool = ThreadPoolExecutor(workers, "pictures")
    ahead = deque[Future[R]]()
    try:
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > 2 * workers:
                yield ahead.popleft()
        while ahead:
            yield ahead.popleft()
    finally:
        pool.shutdown(cancel_futures=True)
