"""Questions to the user. None blocks: the answer goes to a callback, and Cancel to nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QListWidget, QPushButton, QWidget

from app.gui.widgets.basics import STRETCH, button, column, label, row
from app.sources.kinds import VIDEO_SUFFIXES
from models.gallery.gallery import Person
from models.gallery.names import name_key

VIDEO_PATTERNS = " ".join(f"*{suffix}" for suffix in VIDEO_SUFFIXES)
PHOTO_PATTERNS = "*.jpg *.jpeg *.png *.webp *.heic *.heif *.avif *.tif *.tiff *.bmp"


def _ask(
    parent: QWidget,
    title: str,
    text: str,
    action: str,
    then: Callable[[], object],
    *fields: QWidget,
    role: str = "primary",
) -> QPushButton:
    dialog = QDialog(parent)
    dialog.setWindowTitle("Stableface")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFixedWidth(440)
    go, cancel = button(action, dialog.accept, role), button("Cancel", dialog.reject)
    words = label(title, "heading"), label(text, "muted")
    dialog.setLayout(column(*words, *fields, row(STRETCH, cancel, go), margin=20))
    (cancel if role == "danger" else go).setDefault(True)
    dialog.accepted.connect(then)
    dialog.open()
    return go


def confirm(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[], object]
) -> None:
    _ask(parent, title, text, action, then, role="danger")


def ask_text(
    parent: QWidget, title: str, text: str, start: str, action: str, then: Callable[[str], object]
) -> None:
    field = QLineEdit(start)
    field.setAccessibleName(title)
    field.selectAll()
    _ask(parent, title, text, action, lambda: then(field.text()), field)


def ask_person(
    parent: QWidget,
    title: str,
    text: str,
    people: Sequence[Person],
    action: str,
    then: Callable[[Person], object],
) -> None:
    search, choices = QLineEdit(placeholderText="Search"), QListWidget()
    search.setAccessibleName("Search people")
    choices.setAccessibleName("People")
    choices.setProperty("role", "choices")
    shown: list[Person] = []

    def narrow(typed: str) -> None:
        shown[:] = [each for each in people if name_key(typed) in name_key(each.name)]
        choices.clear()
        choices.addItems([each.name for each in shown])
        choices.setCurrentRow(0 if len(shown) == 1 else -1)

    go = _ask(
        parent, title, text, action, lambda: then(shown[choices.currentRow()]), search, choices
    )
    go.setEnabled(False)
    choices.currentRowChanged.connect(lambda index: go.setEnabled(index >= 0))
    choices.itemDoubleClicked.connect(go.click)
    search.textChanged.connect(narrow)
    narrow("")


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    chosen = QFileDialog.getOpenFileName(parent, title, "", f"{kinds};;All files (*)")[0]
    return Path(chosen) if chosen else None


def files_to_enrol(parent: QWidget) -> list[str]:
    kinds = f"Videos and photos ({VIDEO_PATTERNS} {PHOTO_PATTERNS});;All files (*)"
    return QFileDialog.getOpenFileNames(parent, "Choose videos or photos", "", kinds)[0]


def file_to_save(parent: QWidget, title: str, suggestion: str) -> Path | None:
    chosen = QFileDialog.getSaveFileName(parent, title, str(Path.home() / suggestion))[0]
    return Path(chosen) if chosen else None


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title)
    return Path(chosen) if chosen else None
