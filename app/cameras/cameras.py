"""The one owner of running cameras, for the window, the commands and the API alike."""

import time
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager

from stableface.app.cameras.claims import Claims
from stableface.app.cameras.liveness_download import LivenessDownload
from stableface.app.cameras.turns import Turns
from stableface.app.cameras.worker import CameraOptions, CameraWorker
from stableface.app.sources.kinds import NamedSource, Video
from stableface.app.workspace.workspace import Workspace


class Cameras(AbstractContextManager["Cameras"]):
    """One thread opens and closes them, and any may read `workers`, which is never changed."""

    def __init__(self, workspace: Workspace, options: CameraOptions) -> None:
        self.workers: Mapping[str, CameraWorker] = {}
        self.download = LivenessDownload(allowed=workspace.download)
        self._turns = Turns()
        self._shared = workspace, options, Claims(workspace.home), self.download, self._turns
        self._closing: list[CameraWorker] = []

    def __exit__(self, *error: object) -> None:
        self.close_all()

    @property
    def working(self) -> Mapping[str, bool]:
        """For each camera, whether someone who came now would be announced from here."""
        workers = self.workers.items()
        return {n: w.is_working for n, w in workers if not isinstance(w.feed.source, Video)}

    def run(self, wanted: Iterable[NamedSource]) -> None:
        """These and no others. One that is running as it is wanted goes on, with its new zones."""
        by_name = {each.name: each for each in wanted}
        self._turns.share_among(len(by_name))
        for name, worker in self.workers.items():
            named = by_name.get(name)
            if named and named._replace(zones=worker.named.zones) == worker.named:
                worker.named = named
            else:
                self.close(name)
        self.workers = {
            name: self.workers.get(name) or CameraWorker(each, *self._shared)
            for name, each in by_name.items()
        }

    def close(self, name: str) -> None:
        """Returns at once. The camera's visits end a moment later."""
        if worker := self.workers.get(name):
            self.workers = {key: each for key, each in self.workers.items() if key != name}
            worker.stop()
            self._closing = [each for each in self._closing if each.thread.is_alive()] + [worker]

    def close_all(self, wait: float = 2.0) -> None:
        """Waits for the last events, then for the devices, but not for a driver that is stuck."""
        self.run([])
        deadline = time.monotonic() + wait
        for worker in self._closing:
            worker.thread.join(max(0, deadline - time.monotonic()))
        deadline = min(deadline, time.monotonic() + wait / 4)
        for worker in self._closing:
            worker.feed.stop(max(0, deadline - time.monotonic()))
        self._closing = []
