"""Choosing for how long something is kept."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from stableface.core.words import plural

FOR_EVER = 0


class RetentionBox(QComboBox):
    """A shorter time erases, so it goes to `ask`, and isn't shown until it is in force."""

    def __init__(
        self, offered: Sequence[int], keep: Callable[[int], object], ask: Callable[[int], object]
    ) -> None:
        super().__init__()
        self._offered = offered
        self._keep = keep
        self._ask = ask
        self._in_force = FOR_EVER
        self.activated.connect(self._chose)

    def show_days(self, in_force: int) -> None:
        self._in_force = in_force
        self.clear()
        for days in sorted({*self._offered, in_force}):
            self.addItem(f"for {plural(days, 'day')}" if days else "for ever", days)
        self.setCurrentIndex(self.findData(in_force))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page past it must not change a setting

    def _chose(self) -> None:
        days = self.currentData()
        if days != FOR_EVER and (self._in_force == FOR_EVER or days < self._in_force):
            self.show_days(self._in_force)
            self._ask(days)
        else:
            self._keep(days)
