"""The process's share of the processor."""

import os
import sys


def use_one_thread_a_task() -> None:
    """Before NumPy and OpenCV load. On data this small, their workers cost more than they save.

    The API leaves this to its host.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")


def cores() -> int:
    """That this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
