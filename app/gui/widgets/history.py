"""Undo and Redo, which say what they will do."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button, literal, plain_tip
from stableface.app.gui.widgets.layouts import row

WIDEST = 250  # pixels of the edit's sentence on the button; its tooltip has all of it


class HistoryButtons(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._workspace = session.workspace
        self.undo = button("Undo", session.undo, "quiet")
        self.redo = button("Redo", session.redo, "quiet")
        self.redo.setShortcut(QKeySequence.StandardKey.Redo)
        self.setLayout(row(self.undo, self.redo, gap=0))
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        undo = self._workspace.history.next_undo
        redo = self._workspace.history.next_redo
        text = f"Undo: {undo.rstrip('.')}" if undo else "Undo"
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, WIDEST)
        self.undo.setText(literal(text))
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)  # a new text clears it
        for each, verb, sentence in ((self.undo, "Undo", undo), (self.redo, "Redo", redo)):
            each.setEnabled(sentence is not None)
            each.setToolTip(plain_tip(f"{verb}: {sentence}" if sentence else ""))
            each.setAccessibleDescription(sentence or "")
