"""One person's page: their recordings and samples, and how well they are told from the rest."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from stableface.app.gui.pages.people.edits import Edits
from stableface.app.gui.pages.people.hints import HintBar, Hints
from stableface.app.gui.pages.person.details import PersonDetails
from stableface.app.gui.pages.person.facts import PersonFacts
from stableface.app.gui.pages.person.samples import SamplesPane
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Line, button
from stableface.app.gui.widgets.faces import Pictures
from stableface.app.gui.widgets.layouts import column, row
from stableface.app.gui.wording import day
from stableface.app.insights.face_space import Profile, profile
from stableface.app.insights.parts import Hint, Kind
from stableface.core.words import plural
from stableface.enrollment.review import enrolled
from stableface.models.gallery.gallery import Person


class PersonPage(QWidget):
    closed = Signal()
    record_wanted = Signal(str)  # their id

    def __init__(self, session: Session, hints: Hints) -> None:
        super().__init__()
        self._session = session
        self._hints = hints
        self._id = ""
        self._edits = Edits(self, session)
        self._reloader = Reloader(session, self._show, self._failed)
        self._to_select: Sequence[int] = ()
        self.profile: Profile | None = None

        self._portrait = Pictures("Portrait", session.thumbnails, 52, 26)
        self.name = Line(role="title")
        self._summary = Line(role="muted")
        self._merge = button("Merge…", self._ask_merge)
        who = column(self.name, self._summary, gap=0)
        head = row(
            button("‹ People", self.closed.emit),
            self._portrait,
            who,
            button("Record more", lambda: self.record_wanted.emit(self._id), "primary"),
            button("Rename…", self._ask_name),
            self._merge,
            button("Delete…", lambda: self._edits.delete(self._person), "danger"),
            gap=10,
            grow=who,
        )
        self.samples = SamplesPane(session)
        self.details = PersonDetails(session)
        self.facts = PersonFacts(session.thumbnails, self.details)
        self.hint = HintBar(session, hints)
        body = row(self.samples, self.facts, gap=12, grow=self.facts)
        body.setStretch(0, 3)
        self.setLayout(column(head, body, self.hint, margin=14))

        self.facts.plot.opened.connect(self.open)
        self.hint.look_wanted.connect(self._look)
        hints.changed.connect(self._show_hints)
        session.visits_changed.connect(self._show_details)
        for signal in (session.changed, session.settings_changed):
            signal.connect(self._load)

    def open(self, person: str, samples: Sequence[int] = ()) -> None:
        if person != self._id:
            self.profile = None
            self.samples.clear()
            self.setEnabled(False)
        self._id = person
        self._to_select = samples
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        if self.profile and enrolled(self._session.workspace, self._id):
            self._load()  # back from recording more

    @property
    def _person(self) -> Person:
        assert self.profile
        return self.profile.person

    def _load(self) -> None:
        if not self.isVisible():
            return
        person = enrolled(self._session.workspace, self._id)
        if person is None:
            self.closed.emit()
            return
        self._portrait.show_samples([person.portrait])
        self.name.setText(person.name)
        counts = plural(person.samples, "sample"), plural(person.recordings, "recording")
        self._summary.setText(f"{' in '.join(counts)} · since {day(person.created)}")
        self._merge.setEnabled(len(self._session.people) > 1)
        self._show_details()
        self._reloader.load(partial(profile, self._session.workspace, person.id))
        self._hints.refresh()
        self._show_hints()

    def _show_details(self) -> None:
        if self.isVisible() and (person := enrolled(self._session.workspace, self._id)):
            self.details.show_person(person, is_another=self.profile is None)

    def _failed(self, message: str) -> None:
        if self.isVisible():
            if enrolled(self._session.workspace, self._id):  # or else it is no news
                self._session.warn(message)
            self.closed.emit()

    def _show(self, found: Profile) -> None:
        if found.person.id != self._id:
            return
        self.profile = found
        self.setEnabled(True)
        self.facts.show_profile(found, ready=self._session.engine is not None)
        self.samples.show_profile(found)
        if self._to_select:
            self.samples.select(self._to_select)
        self._to_select = ()

    def _show_hints(self) -> None:
        if self.isVisible():
            hints = [each for each in self._hints.current if self._id in (each.person, each.other)]
            self.hint.show_hints(hints)
            doubts = [each for each in hints if each.kind is not Kind.DUPLICATE]
            self.samples.mark({sample for each in doubts for sample in each.samples})

    def _look(self, hint: Hint) -> None:
        if hint.kind is Kind.DUPLICATE and hint.person == self._id and hint.other:
            self.open(hint.other)
        else:
            self.open(hint.person, hint.samples * (hint.kind is not Kind.DUPLICATE))

    def _ask_name(self) -> None:
        person = self._person

        def rename(name: str) -> None:
            self._session.edit(partial(self._session.workspace.rename, person.id, name))

        dialogs.ask_to_rename(self, "Rename", "The name to show.", person.name, rename)

    def _ask_merge(self) -> None:
        assert self.profile
        self._edits.ask_merge(self._person, [each.id for each in self.profile.samples])
