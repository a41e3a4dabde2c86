"""Questions to the user. None blocks: the answer goes to a callback, and Cancel to nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPushButton, QWidget

from stableface.app.gui.widgets.basics import button, consent_box, label, named
from stableface.app.gui.widgets.layouts import STRETCH, Part, column, row
from stableface.app.sources.formats import VIDEO_SUFFIXES

VIDEO_PATTERNS = " ".join(f"*{suffix}" for suffix in VIDEO_SUFFIXES)
PHOTO_PATTERNS = "*.jpg *.jpeg *.png *.webp *.heic *.heif *.avif *.tif *.tiff *.bmp"


class Question(QDialog):
    """A title, a line about it, any fields, and Cancel. `offer` adds the answers."""

    def __init__(
        self, parent: QWidget, title: str, text: str, *fields: Part, width: int = 440
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Stableface")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(width)
        self.title = label(title, "heading")
        self.text = label(text, "muted")
        self.cancel = button("Cancel", self.reject)
        self._answers = row(STRETCH, self.cancel)
        self.setLayout(column(self.title, self.text, *fields, self._answers, margin=20))
        self.cancel.setDefault(True)

    def offer(
        self, action: str, then: Callable[[], object], role: str = "", closes: bool = True
    ) -> QPushButton:
        """Enter gives the primary answer, and never a dangerous one."""

        def answer() -> None:
            self.accept()
            then()

        offered = button(action, answer if closes else then, role)
        self._answers.addWidget(offered)
        offered.setDefault(role == "primary")
        return offered

    def fit(self) -> None:
        self.setFixedHeight(self.heightForWidth(self.width()))

    def ask(self, action: str, then: Callable[[], object], role: str = "primary") -> QPushButton:
        """Opens it, with this as its last answer."""
        offered = self.offer(action, then, role)
        self.open()
        return offered

    def open(self) -> None:
        self.fit()
        super().open()


def confirm(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[], object]
) -> None:
    Question(parent, title, text).ask(action, then, "danger")


def ask_consent(
    parent: QWidget,
    title: str,
    text: str,
    action: str,
    then: Callable[[], object],
    *shown: Part,
    several: bool = False,
) -> None:
    """The action waits for the tick."""
    consent = consent_box(several)
    go = Question(parent, title, text, *shown, consent, width=540).ask(action, then)
    go.setEnabled(False)
    consent.toggled.connect(go.setEnabled)
    consent.setFocus()


def text_field(name: str, start: str = "", example: str = "") -> QLineEdit:
    field = named(QLineEdit(start, placeholderText=example), name)
    field.selectAll()
    return field


def ask_to_rename(
    parent: QWidget, title: str, text: str, name: str, then: Callable[[str], object]
) -> None:
    field = text_field(title, name)
    Question(parent, title, text, field).ask("Rename", lambda: then(field.text()))


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    chosen = QFileDialog.getOpenFileName(parent, title, "", f"{kinds};;All files (*)")[0]
    return Path(chosen) if chosen else None


def files_to_enrol(parent: QWidget) -> list[str]:
    kinds = f"Videos and photos ({VIDEO_PATTERNS} {PHOTO_PATTERNS});;All files (*)"
    return QFileDialog.getOpenFileNames(parent, "Choose videos or photos", "", kinds)[0]


def file_to_save(parent: QWidget, title: str, suggestion: str, *also: str) -> Path | None:
    """The name gets the suggestion's suffix, unless it has that one or one of `also`."""
    suffixes = [Path(suggestion).suffix, *also]
    kinds = f"{suffixes[0][1:].upper()} ({' '.join(f'*{each}' for each in suffixes)})"
    ask = partial(QFileDialog.getSaveFileName, parent, title)
    chosen = ask(str(Path.home() / suggestion), kinds)[0]
    while chosen and Path(chosen).suffix.lower() not in suffixes:
        chosen += suffixes[0]
        if Path(chosen).exists():  # the dialog asked about replacing another name, or none
            chosen = ask(chosen, kinds)[0]
    return Path(chosen) if chosen else None


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title)
    return Path(chosen) if chosen else None
