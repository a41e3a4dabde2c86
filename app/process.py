"""What the program sets for its whole process. The API leaves all of this to its host."""

import ctypes
import gc
import os
import sys
import threading

START_SECONDS = 3
M_ARENA_MAX = -8  # glibc's number for that setting


def prepare_process() -> None:
    """Before the libraries load."""
    _use_one_thread_a_task()
    _use_one_heap()
    _put_off_garbage_collection()


def _use_one_thread_a_task() -> None:
    """On data this small, NumPy's and OpenCV's workers cost more than they save."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


def _use_one_heap() -> None:
    """Or each thread would keep for itself the room of every picture that it has let go."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def _put_off_garbage_collection() -> None:
    """Searching the libraries for garbage would cost a tenth of the start, and later on frames."""

    def resume() -> None:
        gc.freeze()
        gc.enable()

    gc.disable()
    timer = threading.Timer(START_SECONDS, resume)
    timer.daemon = True
    timer.start()
