"""Fetching the liveness network in the background, so that no camera waits for it."""

import math
import threading
import time

from stableface.models.engines.liveness import CheckUnavailable, fetch_network, load_network
from stableface.models.engines.networks import LIVENESS, may_download, missing

RETRY_SECONDS = 600


class LivenessDownload:
    def __init__(self, allowed: bool) -> None:
        self._allowed = allowed
        self._failure: CheckUnavailable | None = None
        self._lock = threading.Lock()
        self._thread = threading.Thread()
        self._started_at = -math.inf

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        with self._lock:
            if self._allowed and may_download() and missing([LIVENESS]) and not self.is_running:
                self._started_at = time.monotonic()
                self._thread = threading.Thread(target=self._fetch, name="liveness", daemon=True)
                self._thread.start()

    def lack(self) -> CheckUnavailable | None:
        """Why faces can't be checked yet. A download that has failed is tried again in time."""
        if time.monotonic() - self._started_at >= RETRY_SECONDS:
            self.start()
        with self._lock:  # or each camera would load the network
            if self.is_running:
                return CheckUnavailable("It is being downloaded.")
            try:
                load_network()
            except CheckUnavailable as error:
                return self._failure if self._failure and missing([LIVENESS]) else error
        return None

    def _fetch(self) -> None:
        try:
            fetch_network()
        except CheckUnavailable as error:
            self._failure = error
