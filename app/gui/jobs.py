"""Work on other threads, whose results come back on the GUI thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from stableface.app.crashes import explain
from stableface.core.progress import Progress


class Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    stopped: Callable[[], object] | None = None  # told when the user cancels it
    cancelled: bool = False

    def cancel(self) -> None:
        """The work stops at its next report of progress, and no callback is called."""
        self.cancelled = True


class Jobs(QObject):
    """With one thread, jobs are done in order."""

    progressed = Signal(object, str, float)  # the job, what it does, and the share that is done
    ended = Signal(object)
    _returned = Signal(object, object)

    def __init__(self, name: str, threads: int = 1) -> None:
        super().__init__()
        self._pool = ThreadPoolExecutor(threads, f"stableface-{name}")
        self._unfinished: dict[Job, Future[None]] = {}
        self._closed = False
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._unfinished

    def submit[T](
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[str], object],
        stopped: Callable[[], object] | None = None,
    ) -> Job:
        job = Job(done, failed, stopped)
        if not self._closed:
            self._unfinished[job] = self._pool.submit(self._run, job, work)
        return job

    def cancel_all(self) -> None:
        for job in self._unfinished:
            job.cancel()

    def close(self, seconds: float | None) -> None:
        """Waits that long for the jobs that are left, whose callbacks are no longer called."""
        self._closed = True
        self._pool.shutdown(wait=False)
        wait(self._unfinished.values(), seconds)

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        outcome: Callable[[], object] | None = None
        try:
            if not job.cancelled:
                outcome = partial(job.done, work(partial(self._report, job)))
        except Cancelled:
            pass
        except Exception as error:
            outcome = partial(job.failed, explain(error))
        self._returned.emit(job, outcome)

    def _report(self, job: Job, what: str, done: float, total: float) -> None:
        if job.cancelled:
            raise Cancelled
        self.progressed.emit(job, what, done / total if total else 0)

    def _deliver(self, job: Job, outcome: Callable[[], object] | None) -> None:
        del self._unfinished[job]
        if not self._closed:
            self.ended.emit(job)
            if outcome and not job.cancelled:
                outcome()
