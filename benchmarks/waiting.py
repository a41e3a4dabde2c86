"""Waiting for what another thread or process does."""

import time


def eventually(condition, seconds=60):
    """Returns the condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.01)
    return result
