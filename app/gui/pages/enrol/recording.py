"""An enrolment's first two screens: the name, and the recording. They only show and ask."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QProgressBar, QWidget

from stableface.app.gui.session import Session
from stableface.app.gui.theme import restyle
from stableface.app.gui.widgets.basics import Line, button, consent_box, label, named, short
from stableface.app.gui.widgets.cameras.absent import NoCamera
from stableface.app.gui.widgets.check_notice import CheckNotice
from stableface.app.gui.widgets.chime import chime
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, scrolling, stack
from stableface.app.gui.widgets.ring import GuideView
from stableface.app.gui.widgets.video_view import VideoView
from stableface.app.sources.feed import State
from stableface.core.tracks.reasons import Reason
from stableface.core.words import plural
from stableface.enrollment.guide import HINTS, SECONDS, Guidance
from stableface.enrollment.review import enrolled
from stableface.models.gallery.names import LONGEST_NAME

Action = Callable[[], object]
SIDE_WIDTH = 380
MARGIN = 16
ABOUT = (
    "Recording takes up to a minute of turning the head and talking. Small pictures of the face "
    "are kept on this computer only, and can be deleted at any time."
)


def name_field(name: str = "") -> QLineEdit:
    return named(QLineEdit(name, placeholderText="Their name", maxLength=LONGEST_NAME), "Name")


class NameStep(QWidget):
    def __init__(self, session: Session, record: Action, use_files: Action, cancel: Action) -> None:
        super().__init__()
        self._session = session
        self.working = False
        self.person: str | None = None
        self.preview = VideoView(session)
        self._no_camera = NoCamera(session)
        self._stage = stack(self.preview, self._no_camera)
        self.notice = CheckNotice(session)
        self._title = label(role="title", wrap=False)
        self.name = name_field()
        self.cameras = named(QComboBox(), "Camera")
        self.consent = consent_box()
        self.note = label(role="muted")
        self.problem = label(role="warning")
        self.record = button("Start recording", record, "primary")
        self._files = button("Use videos or photos…", use_files)
        form = column(
            self._title,
            label(ABOUT, "muted"),
            self.name,
            self.cameras,
            self.consent,
            row(self.record, self._files),
            self.problem,
            self.note,
            STRETCH,
        )
        side = Panel(column(scrolling(form), button("Cancel", cancel)), width=SIDE_WIDTH)
        picture = column(self._stage, self.notice, gap=0, grow=self._stage)
        self.setLayout(row(picture, side, margin=MARGIN, gap=MARGIN))
        self.name.returnPressed.connect(self._go_on)
        self.cameras.textActivated.connect(session.sources.select)
        for signal in (self.name.textChanged, self.consent.toggled, session.changed):
            signal.connect(self.refresh)
        for signal in (session.ticked, session.cameras_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        session = self._session
        if person := enrolled(session.workspace, self.person):
            self.name.setText(person.name)
        self.name.setReadOnly(person is not None)
        self.person = person.id if person else None
        self._title.setText("Record more" if person else "Enrol a person")
        self._list_cameras()
        feed = session.feed(session.selected)
        name = self.name.text().strip()
        live = feed is not None and feed.state is State.LIVE
        live = live and not self.notice.lack
        ready = self.consent.isChecked() and not self.working and session.engine is not None
        self.record.setEnabled(ready and live and bool(name))
        self._files.setEnabled(ready)
        known = None if person or not name else session.workspace.find(name)
        notes = {
            f"{known and known.name} is already enrolled, so this adds a recording.": known,
            "Tick the box to go on.": not self.consent.isChecked(),
            "Recognition isn't ready yet.": not session.engine,
            "For files with several people, leave the name empty.": not name,
        }
        self.note.setText(" ".join(note for note, applies in notes.items() if applies))
        for each in (self.note, self.problem):
            each.setVisible(bool(each.text()))

    def _go_on(self) -> None:
        if self.consent.isChecked():
            (self._files if self.record.isHidden() else self.record).click()
        else:
            self.consent.setFocus()

    def _list_cameras(self) -> None:
        names = list(self._session.cameras.workers)
        if names != [self.cameras.itemText(index) for index in range(self.cameras.count())]:
            self.cameras.clear()
            self.cameras.addItems(names)
        self.cameras.setCurrentText(self._session.selected or "")
        self.cameras.setVisible(len(names) > 1)
        self.preview.camera = self.notice.camera = self._session.selected
        self._stage.setCurrentWidget(self.preview if names else self._no_camera)
        if self.record.isHidden() == bool(names):
            self.record.setVisible(bool(names))
            restyle(self._files, role="" if names else "primary")


class RecordStep(QWidget):
    def __init__(self, session: Session, finish: Action, cancel: Action) -> None:
        super().__init__()
        self.view = GuideView(session)
        self._name = ""
        self._progress = Line(role="strong")
        self.strength = Line(role="muted")
        self._time = named(QProgressBar(maximum=10 * SECONDS, textVisible=False), "Time recorded")
        self.finish = button("Finish", finish)
        self._unchecked = button(
            "Turn the check off", lambda: session.stop_checking(self.view.camera or "")
        )
        words = column(self._progress, self.strength, gap=0)
        foot = row(words, self._unchecked, self.finish, button("Cancel", cancel), grow=words)
        self.setLayout(column(self.view, self._time, foot, margin=(MARGIN, 12, MARGIN, 8), gap=8))

    def begin(self, camera: str, name: str) -> None:
        self.view.camera = camera
        self._name = short(name, 40)
        self.show_guidance(Guidance())

    def show_guidance(self, guidance: Guidance) -> None:
        before = self.view.guidance
        self.view.show_guidance(guidance)
        if (guidance.started, guidance.prompts_met) > (before.started, before.prompts_met):
            chime()
        self._time.setValue(round(10 * (SECONDS - guidance.seconds_left)))
        progress = plural(guidance.samples, "sample"), f"{guidance.seconds_left:.0f} s left"
        self._progress.setText(
            " · ".join([f"Enrolling {self._name}", *progress * guidance.started])
        )
        self.strength.setText(_strength(guidance))
        self._unchecked.setVisible(guidance.instruction == HINTS[Reason.SPOOF])
        self.finish.setEnabled(bool(guidance.samples))
        if (role := "" if guidance.missing else "primary") != self.finish.property("role"):
            restyle(self.finish, role=role)


def _strength(guidance: Guidance) -> str:
    if not guidance.started:
        return "The recording begins once the head is level."
    if guidance.missing:
        return f"It would be weak if you finished now. It needs {guidance.missing}."
    return "That is enough to finish."
