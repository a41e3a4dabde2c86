"""Keeping a page fresh without piling up work."""

from collections.abc import Callable

from stableface.app.gui.session import Session


class Reloader[T]:
    """One read at a time. Of those asked for meanwhile, only the last one follows."""

    def __init__(
        self,
        session: Session,
        show: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        self._session = session
        self._show = show
        self._failed = failed or session.warn
        self._next: Callable[[], T] | None = None
        self.busy = False  # within `show`, it means that a newer result is on its way

    def load(self, work: Callable[[], T]) -> None:
        self._next = work
        if not self.busy:
            self._go_on()

    def _go_on(self) -> None:
        work = self._next
        self._next = None
        self.busy = work is not None
        if work:
            self._session.read(work, self._finish, self._fail)

    def _finish(self, result: T) -> None:
        self._go_on()
        self._show(result)

    def _fail(self, message: str) -> None:
        self._go_on()
        if not self.busy:
            self._failed(message)
