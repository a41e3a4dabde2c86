"""Undo and Redo, which say what they will do."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from app.gui.session import Session
from app.gui.widgets.basics import button, literal, plain_tip, row, short

LONGEST = 30  # letters of the edit's sentence on the button; its tooltip has them all


class HistoryButtons(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._workspace = session.workspace
        self.undo, self.redo = (
            button("Undo", session.undo, "quiet"),
            button("Redo", session.redo, "quiet"),
        )
        self.redo.setShortcut(QKeySequence.StandardKey.Redo)
        self.setLayout(row(self.undo, self.redo, gap=0))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        undo, redo = self._workspace.next_undo, self._workspace.next_redo
        self.undo.setText(literal(f"Undo: {short(undo.rstrip('.'), LONGEST)}") if undo else "Undo")
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)  # a new text clears it
        for each, verb, sentence in ((self.undo, "Undo", undo), (self.redo, "Redo", redo)):
            each.setEnabled(sentence is not None)
            each.setToolTip(plain_tip(f"{verb}: {sentence}" if sentence else ""))
            each.setAccessibleDescription(sentence or "")
