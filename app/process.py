"""The process's share of the processor."""

import gc
import os
import sys
import threading

START_SECONDS = 3


def use_one_thread_a_task() -> None:
    """Before NumPy and OpenCV load. On data this small, their workers cost more than they save.

    The API leaves this to its host.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


def put_off_garbage_collection() -> None:
    """Searching the libraries for garbage would cost a tenth of the start, and later on frames."""

    def resume() -> None:
        gc.freeze()
        gc.enable()

    gc.disable()
    timer = threading.Timer(START_SECONDS, resume)
    timer.daemon = True
    timer.start()


def cores() -> int:
    """That this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
