"""What is going wrong in the background, where there is no caller to raise it to."""

from collections.abc import Callable

from stableface.app.crashes import explain

SUBJECTS = {
    "settings": "",
    "gallery": "",
    "visits": "Visits are not being saved. ",
    "inbox": "The inbox is not being filled. ",
    "expiry": "",
}


class Troubles:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._errors = dict.fromkeys(SUBJECTS, repr(None))
        self._messages = dict.fromkeys(SUBJECTS, "")

    @property
    def first(self) -> str:
        return next(filter(None, self._messages.values()), "")

    def attempt(self, subject: str, work: Callable[[], None]) -> bool:
        """Whether it worked."""
        error = None
        try:
            work()
        except Exception as raised:
            error = raised
        if repr(error) != self._errors[subject]:  # or the log would grow every second
            self._errors[subject] = repr(error)
            self._messages[subject] = SUBJECTS[subject] + explain(error) if error else ""
            self._on_change()
        return error is None
