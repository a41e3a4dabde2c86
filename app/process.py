"""What the program sets for its whole process. The API leaves all of this to its host."""

import os


def use_one_thread_a_task() -> None:
    """Before NumPy and OpenCV load. On data this small, their workers cost more than they save."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
