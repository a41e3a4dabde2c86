"""The three screens of an enrolment. They only show and ask; EnrolPage does the work."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QLineEdit,
    QListView,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QWidget,
)

from app.gui.session import Session
from app.gui.widgets.basics import STRETCH, button, card, column, label, literal, panel, row, short
from app.gui.widgets.ring import GuideView
from app.sources.feed import State
from app.workspace.workspace import Review
from core.words import plural
from enrollment.coverage import THIN
from enrollment.guide import SECONDS, Guidance
from models.gallery.names import LONGEST_NAME, name_key

Action = Callable[[], object]


class NameStep(QWidget):
    def __init__(self, session: Session, record: Action, use_files: Action, cancel: Action) -> None:
        super().__init__()
        self._session, self.working = session, False
        self.name = QLineEdit(placeholderText="Their name", maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Name")
        self.consent = QCheckBox("This person agrees to be enrolled and recognised")
        self._note, self.problem = label(role="muted"), label(role="warning")
        self.record = button("Start recording", record, "primary")
        self._files = button("Use videos or photos…", use_files)
        about = (
            "Recording takes about a minute of turning the head, smiling and talking. Small "
            "pictures of the face are kept on this computer only, and can be deleted at any time."
        )
        form = column(
            label("Enrol a person", "title"), label(about, "muted"), self.name, self.consent,
            self._note, self.problem,
            row(button("Cancel", cancel), STRETCH, self._files, self.record),
            margin=28, gap=14,
        )  # fmt: skip
        self.setLayout(column(STRETCH, row(STRETCH, panel(form, "card", 560), STRETCH), STRETCH))
        self.name.returnPressed.connect(self.record.click)
        for signal in (self.name.textChanged, self.consent.toggled):
            signal.connect(self.refresh)
        session.ticked.connect(self._refresh_if_shown)

    def _refresh_if_shown(self) -> None:
        if self.isVisible():  # it goes through everyone's names
            self.refresh()

    def refresh(self) -> None:
        session, key = self._session, name_key(self.name.text())
        live = session.loop is not None and bool(session.feed and session.feed.state is State.LIVE)
        ready = bool(key) and self.consent.isChecked() and not self.working
        self.record.setEnabled(ready and live)
        self._files.setEnabled(ready and session.engine is not None)
        known = [each.name for each in session.contents.people if name_key(each.name) == key]
        notes = [f"{name} is already enrolled, so this adds a recording." for name in known]
        if not live:
            notes.append("To record, choose a camera on the Live page.")
        self._note.setText(" ".join(notes))
        for each in (self._note, self.problem):
            each.setVisible(bool(each.text()))


class RecordStep(QWidget):
    def __init__(self, session: Session, finish: Action, cancel: Action) -> None:
        super().__init__()
        self.prompt = label(role="title", centred=True)
        self.hint = label(role="warning", centred=True, wrap=False)
        self._left = label(role="muted", wrap=False)
        self._time = QProgressBar(maximum=10 * SECONDS, textVisible=False)
        self._time.setAccessibleName("Time recorded")
        self.finish = button("Finish", finish, "primary")
        self._met = 0
        foot = row(button("Cancel", cancel), self._time, self._left, self.finish, gap=16)
        self.setLayout(column(self.prompt, self.hint, GuideView(session), foot, margin=16))

    def show_guidance(self, guidance: Guidance) -> None:
        if guidance.prompts_met > self._met:
            QApplication.beep()  # a turned head can't read
        self._met = guidance.prompts_met
        self.prompt.setText(guidance.prompt.text)
        self.hint.setText(guidance.hint or " ")
        self._time.setValue(round(10 * (SECONDS - guidance.seconds_left)))
        samples = plural(guidance.samples, "sample")
        self._left.setText(f"{samples} · {guidance.seconds_left:.0f} s left")
        self.finish.setEnabled(guidance.enough)


class ReviewStep(QWidget):
    def __init__(self, save: Action, add_to_other: Action, again: Action, cancel: Action) -> None:
        super().__init__()
        self._title, self._summary = label(role="title"), label(role="muted")
        self.warning, self.problem = label(), label(role="warning")
        self._other = button("Add to them instead", add_to_other)
        self._doubt = card(row(self.warning, self._other))
        self.samples = QListWidget()
        self.samples.setProperty("role", "bare")
        self.samples.setAccessibleName("Kept samples")
        self.samples.setViewMode(QListView.ViewMode.IconMode)
        self.samples.setResizeMode(QListView.ResizeMode.Adjust)
        self.samples.setMovement(QListView.Movement.Static)
        self.samples.setIconSize(QSize(96, 96))
        self.samples.setGridSize(QSize(104, 104))
        self.save = button("Save and try it", save, "primary")
        foot = row(button("Cancel", cancel), STRETCH, button("Start again", again), self.save)
        parts = self._title, self._summary, self._doubt, self.samples, self.problem, foot
        self.setLayout(column(*parts, margin=20))

    def show_review(self, review: Review) -> None:
        name, other = review.enrolment.name, review.lookalike
        samples = [sample for take in review.enrolment.takes for sample in take.samples]
        self._title.setText(f"{plural(len(samples), 'sample')} of {short(name, 40)}")
        thin = len(samples) < THIN and review.enrolment.is_new
        summary = ["Nothing is stored until you save.", *review.notes[:3]]
        summary += ["That is few, so recording more later will help."] * thin
        self._summary.setText(" ".join(summary))
        doubts = [f"This doesn't look like {name}."] * review.foreign
        doubts += [f"This looks like {other}, who is already enrolled."] * bool(other)
        self.warning.setText(" ".join(doubts))
        self._doubt.setVisible(bool(doubts))
        self._other.setText(literal(f"Add to {short(other or '')} instead"))
        self._other.setVisible(bool(other))
        self._other.setFixedWidth(self._other.sizeHint().width())
        self.save.setText("Save anyway" if doubts else "Save and try it")
        self.problem.hide()
        self.samples.clear()
        for number, sample in enumerate(samples, start=1):
            self.samples.addItem(_SampleItem(number, sample.jpeg))


class _SampleItem(QListWidgetItem):
    """Decodes its picture when it is first drawn: hundreds at once would stall the window."""

    def __init__(self, number: int, jpeg: bytes) -> None:
        super().__init__()
        self._jpeg, self._icon = jpeg, QIcon()
        self.setData(Qt.ItemDataRole.AccessibleTextRole, f"Sample {number}")
        self.setSizeHint(QSize(100, 100))

    def data(self, role: int) -> object:
        if role != Qt.ItemDataRole.DecorationRole:
            return super().data(role)
        if self._icon.isNull():
            pixmap = QPixmap()
            pixmap.loadFromData(self._jpeg)
            self._icon = QIcon(pixmap)
        return self._icon
