"""What is going wrong in the background, where there is no caller to raise it to."""

from collections.abc import Callable

from stableface.app.crashes import explain

SUBJECTS = {"settings": "", "gallery": "", "visits": "Visits are not being saved. ", "expiry": ""}


class Troubles:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._errors = dict.fromkeys(SUBJECTS, "")
        self._messages = dict.fromkeys(SUBJECTS, "")

    @property
    def first(self) -> str:
        return next(filter(None, self._messages.values()), "")

    def attempt(self, subject: str, work: Callable[[], None]) -> bool:
        """Whether it worked."""
        try:
            work()
        except Exception as error:
            self.report(subject, error)
            return False
        self.report(subject, None)
        return True

    def report(self, subject: str, error: Exception | None) -> None:
        kind = repr(error) if error else ""
        if kind != self._errors[subject]:  # or the log would grow every second
            self._errors[subject] = kind
            self._messages[subject] = SUBJECTS[subject] + explain(error) if error else ""
            self._on_change()
