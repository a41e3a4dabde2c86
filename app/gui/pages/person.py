"""One person's page: their recordings and samples, and how well they are told from the rest."""

from pathlib import PurePath

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QCheckBox, QComboBox, QListView, QWidget

from app.gui.pages.person_facts import PersonFacts
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import STRETCH, button, column, day, label, row, short
from app.gui.widgets.grid import Grid, Tile
from app.gui.widgets.thumbnails import Thumbnails
from app.workspace.insights import Profile, profile
from core.words import plural
from models.gallery.gallery import Person


class Portrait(QWidget):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._thumbnails = thumbnails
        self.sample: int | None = None
        self.setFixedSize(60, 60)
        self.setAccessibleName("Portrait")
        thumbnails.loaded.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sample:
            with QPainter(self) as painter:
                self._thumbnails.draw(painter, self.sample, QRectF(self.rect()), 30)


class PersonPage(QWidget):
    closed = Signal()
    record_wanted = Signal(str)  # their name

    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._session, self._id, self._to_select = session, "", 0
        self.profile: Profile | None = None
        self._portrait = Portrait(thumbnails)
        self.name, self._summary = label(role="title", wrap=False), label(role="muted", wrap=False)
        self._merge = button("Merge…", self._ask_merge)
        head = row(
            button("‹ People", self.closed.emit), self._portrait,
            column(self.name, self._summary, gap=0), STRETCH,
            button("Record more", lambda: self.record_wanted.emit(self._person.name), "primary"),
            button("Rename…", self._ask_name), self._merge,
            button("Delete", self._delete, "danger"),
            gap=10,
        )  # fmt: skip

        self.recording = QComboBox(minimumContentsLength=20)
        self.recording.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.recording.setAccessibleName("Recording")
        self._move = button("Move to…", self._ask_move)
        self._remove_recording = button("Remove recording", self._drop_recording)
        recordings = row(self.recording, self._move, self._remove_recording)
        recordings.setStretch(0, 1)
        self.grid = Grid("Samples", thumbnails, QSize(104, 104))
        self.grid.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.odd_first = QCheckBox("Least typical first")
        self._as_portrait = button("Use as portrait", self._choose_portrait)
        self._remove = button("Remove sample", self._drop_samples)
        samples = row(self.odd_first, STRETCH, self._as_portrait, self._remove)
        self.facts = PersonFacts(thumbnails)
        body = row(column(recordings, self.grid, samples), self.facts, gap=14)
        self.setLayout(column(head, body, margin=16, gap=12))

        here = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence.StandardKey.Delete, self.grid, self._remove.click, context=here)
        self.grid.selectionModel().selectionChanged.connect(self._enable)
        self.recording.activated.connect(self._show_samples)
        self.odd_first.toggled.connect(self._show_samples)
        self.facts.plot.opened.connect(self.open)
        session.contents_changed.connect(self._load)

    def open(self, person: str, sample: int = 0) -> None:
        if person != self._id:
            self.profile = None
            self.grid.show_tiles([])
            self.setEnabled(False)
        self._id, self._to_select = person, sample
        self.recording.setCurrentIndex(0)
        self._load()

    @property
    def _person(self) -> Person:
        assert self.profile
        return self.profile.person

    @property
    def _others(self) -> list[Person]:
        return [each for each in self._session.contents.people if each.id != self._id]

    def _load(self) -> None:
        if not self.isVisible():
            return
        person = next((each for each in self._session.contents.people if each.id == self._id), None)
        if person is None:
            self.closed.emit()
            return
        self._portrait.sample = person.portrait
        self._portrait.update()
        self.name.setText(short(person.name))
        counts = plural(person.samples, "sample"), plural(person.recordings, "recording")
        self._summary.setText(f"{' in '.join(counts)} · since {day(person.created)}")
        self._session.reads.submit(
            lambda workspace: profile(workspace.gallery, workspace.engine, person.id),
            self._show,
            self._failed,
        )

    def _failed(self, message: str) -> None:
        self._session.say(message)
        self.closed.emit()

    def _show(self, found: Profile) -> None:
        if found.person.id != self._id:
            return
        self.profile, chosen = found, self.recording.currentData()
        self.setEnabled(True)
        self.recording.clear()
        if len(found.recordings) > 1:
            self.recording.addItem("All recordings")
        for each in found.recordings:
            source = each.source if "://" in each.source else PurePath(each.source).name
            self.recording.addItem(f"{day(each.created)} · {source}", each.id)
        self.recording.setCurrentIndex(max(0, self.recording.findData(chosen)))
        self.facts.show_profile(found)
        self._show_samples()

    def _show_samples(self) -> None:
        if not (found := self.profile):
            return
        chosen = self.recording.currentData()
        numbers = [each.id for each in found.samples if chosen in (None, each.recording)]
        if self.odd_first.isChecked():
            numbers.sort(key=lambda number: -found.oddness.get(number, 0))
        self.grid.show_tiles(
            [
                Tile(
                    number, f"Sample {place}", badge="portrait" * (number == found.person.portrait)
                )
                for place, number in enumerate(numbers, start=1)
            ]
        )
        if self._to_select in numbers:
            self.grid.setCurrentIndex(self.grid.tiles.index(numbers.index(self._to_select)))
        self._to_select = 0
        self._enable()

    def _enable(self) -> None:
        selected, one_recording = self.grid.selected_samples(), bool(self.recording.currentData())
        self._as_portrait.setEnabled(len(selected) == 1)
        self._remove.setEnabled(bool(selected))
        self._remove.setText("Remove samples" if len(selected) > 1 else "Remove sample")
        self._remove_recording.setEnabled(one_recording)
        self._move.setEnabled(one_recording and bool(self._others))
        self._merge.setEnabled(bool(self._others))

    def _ask_name(self) -> None:
        person = self._person

        def rename(name: str) -> None:
            self._session.edit(
                f"Renamed {person.name} to {name.strip()}.",
                lambda workspace: workspace.gallery.rename(person.id, name),
            )

        dialogs.ask_text(self, "Rename", "The name to show.", person.name, "Rename", rename)

    def _ask_merge(self) -> None:
        person = self._person

        def merge(into: Person) -> None:
            self._session.edit(
                f"Merged {person.name} into {into.name}.",
                lambda workspace: workspace.gallery.merge(person.id, into.id),
            )

        text = "All of their recordings go to the person you choose, whose name stays."
        dialogs.ask_person(self, f"Merge {person.name} into…", text, self._others, "Merge", merge)

    def _ask_move(self) -> None:
        recording = self.recording.currentData()

        def move(to: Person) -> None:
            self._session.edit(
                f"Moved the recording to {to.name}.",
                lambda workspace: workspace.gallery.move_recording(recording, to.id),
            )

        text = "For a recording that was saved under the wrong name."
        dialogs.ask_person(self, "Whose recording is it?", text, self._others, "Move", move)

    def _delete(self) -> None:
        person = self._person
        self._session.edit(
            f"Deleted {person.name}.", lambda workspace: workspace.gallery.delete(person.id)
        )

    def _drop_recording(self) -> None:
        recording, last = self.recording.currentData(), self._person.recordings == 1
        self._session.edit(
            self._removed("the recording", last),
            lambda workspace: workspace.gallery.remove_recording(recording),
        )

    def _drop_samples(self) -> None:
        samples = self.grid.selected_samples()
        self._session.edit(
            self._removed(plural(len(samples), "sample"), len(samples) == self._person.samples),
            lambda workspace: workspace.gallery.remove_samples(samples),
        )

    def _removed(self, what: str, last: bool) -> str:
        return f"Removed {what}, and with it {self._person.name}." if last else f"Removed {what}."

    def _choose_portrait(self) -> None:
        person, (sample,) = self._person, self.grid.selected_samples()
        self._session.edit(
            "Changed the portrait.",
            lambda workspace: workspace.gallery.choose_portrait(person.id, sample),
        )
