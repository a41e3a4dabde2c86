"""Work for a Workspace, done in order on its own thread. Results come back on the GUI thread."""

import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from app.crashes import explain
from app.workspace.workspace import Workspace

T = TypeVar("T")


class Cancelled(Exception):
    pass


class Job:
    def __init__(
        self,
        work: Callable[[Workspace], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        self.work, self.done, self.failed = work, done, failed
        self.cancelled = False

    def cancel(self) -> None:
        """The work stops at its next report of progress, and neither callback is called."""
        self.cancelled = True


class Jobs(QObject):
    progressed = Signal(object, str, float)  # the job, what it does, and the share that is done
    ended = Signal(object)
    failed = Signal(str)  # for jobs that don't handle that themselves
    _returned = Signal(object, object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._unfinished: set[Job] = set()
        self._closing = False
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, name="stableface-jobs", daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        return not self._unfinished

    def submit(
        self,
        work: Callable[[Workspace], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Callable[[str], object] | None = None,
    ) -> Job:
        job = Job(work, done, failed or self.failed.emit)
        self._unfinished.add(job)
        self._queue.put(job)
        return job

    def close(self, wait: float) -> None:
        """Short jobs that are waiting, such as a save, still run. Long ones stop."""
        self._closing = True
        self._queue.put(None)
        self._thread.join(wait)

    def _run(self) -> None:
        while job := self._queue.get():
            self._workspace.progress = partial(self._report, job)
            outcome: Callable[[], object] | None = None
            try:
                if not job.cancelled:
                    outcome = partial(job.done, job.work(self._workspace))
            except Cancelled:
                pass
            except Exception as error:
                outcome = partial(job.failed, explain(error))
            self._returned.emit(job, outcome)
        self._workspace.close()

    def _report(self, job: Job, what: str, done: float, total: float) -> None:
        if job.cancelled or self._closing:
            raise Cancelled
        self.progressed.emit(job, what, done / total if total else 0)

    def _deliver(self, job: Job, outcome: Callable[[], object] | None) -> None:
        self._unfinished.discard(job)
        if not self._closing:
            self.ended.emit(job)
            if outcome and not job.cancelled:
                outcome()
