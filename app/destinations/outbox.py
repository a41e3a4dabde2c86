"""One destination's own queue and thread, so that a dead one delays nothing else."""

import threading
from collections import deque
from collections.abc import Callable, Mapping

from stableface.app.crashes import explain
from stableface.app.events import Event
from stableface.core.errors import StablefaceError

MOST_WAITING = 1000
TIMEOUT_SECONDS = 10.0  # for any one attempt
RETRY_SECONDS = (1.0, 2.0, 4.0, 8.0, 15.0, 30.0)
PREPARE_AGAIN_SECONDS = 60.0
TEND_SECONDS = 0.5

Report = Callable[[str | None], None]  # a failure, or None once things work


class TryAgain(StablefaceError):
    """A failure that may pass."""


class Destination:
    trouble = ""  # why events that it has taken are held up

    @property
    def held_up(self) -> int:
        """How many those are."""
        return 0

    def prepare(self) -> None:
        """Whatever may wait, such as asking the keyring. It can be called again."""

    def show_people(self, names: Mapping[str, str]) -> None:
        """Who is enrolled, by id. It must not wait."""

    def tend(self) -> None:
        """Called now and then between events."""

    def deliver(self, event: Event) -> None:
        raise NotImplementedError

    def test(self, event: Event) -> None:
        """Returns only once the event has been taken."""
        self.deliver(event)

    def close(self) -> None:
        pass


class Outbox:
    def __init__(self, destination: Destination, report: Report) -> None:
        self.destination = destination
        self._report = report
        self._waiting: deque[Event] = deque(maxlen=MOST_WAITING)
        self._sending = False
        self._arrival = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="stableface-outbox", daemon=True)
        self._thread.start()

    def put(self, event: Event) -> None:
        with self._arrival:
            full = len(self._waiting) == self._waiting.maxlen
            self._waiting.append(event)
            self._arrival.notify()
        if full:
            self._report(f"Over {MOST_WAITING} events are waiting, so the oldest are dropped.")

    def close(self) -> None:
        """What is waiting is still sent, until the first failure."""
        with self._arrival:
            self._closing.set()
            self._arrival.notify()

    def join(self, seconds: float) -> int:
        """Returns how many events have not got out."""
        self._thread.join(seconds)
        with self._arrival:
            return len(self._waiting) + self._sending + self.destination.held_up

    def _run(self) -> None:
        try:
            while not self._prepared():
                if self._closing.wait(PREPARE_AGAIN_SECONDS):
                    return
            while event := self._next():
                if not self._delivered(event) and self._closing.is_set():
                    return
                self._sending = False
        finally:
            self.destination.close()

    def _prepared(self) -> bool:
        try:
            self.destination.prepare()
        except Exception as error:
            self._report(explain(error))
            return False
        return True

    def _next(self) -> Event | None:
        while True:
            with self._arrival:
                if self._arrival.wait_for(
                    lambda: self._waiting or self._closing.is_set(), TEND_SECONDS
                ):
                    self._sending = bool(self._waiting)
                    return self._waiting.popleft() if self._waiting else None
            self.destination.tend()

    def _delivered(self, event: Event) -> bool:
        for pause in (*RETRY_SECONDS, None):
            try:
                self.destination.deliver(event)
            except TryAgain as error:
                self._report(str(error))
                if pause is None or self._closing.wait(pause):
                    break
            except Exception as error:
                self._report(explain(error))
                break
            else:
                self._report(self.destination.trouble or None)
                return True
        return False
