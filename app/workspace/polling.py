"""Noticing that another process has changed a file. Its signature is far cheaper than a read."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from stableface.models.folders import signature

POLL_SECONDS = 0.05
AGAIN_SECONDS = 1.0

Read = Callable[[], bool]  # returns whether to call it again soon, even if nothing changes


def poll(files: Mapping[Path, Read], closing: threading.Event) -> None:
    seen: dict[Path, object] = {}
    due: dict[Path, float] = {}
    while not closing.wait(POLL_SECONDS):
        for path, read in files.items():
            if (now := signature(path)) != seen.get(path, ()) or time.monotonic() > due[path]:
                seen[path] = now
                due[path] = time.monotonic() + AGAIN_SECONDS if read() else math.inf
