"""What is held about a person besides their face: visits, groups and consent."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from stableface.app.gui.pages.people.groups import ask_groups
from stableface.app.gui.pages.people.transfer import ask_to_export
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import Line, button, label, named, short
from stableface.app.gui.widgets.dialogs import ask_consent
from stableface.app.gui.widgets.layouts import STRETCH, column, row
from stableface.app.gui.wording import day, length_in_words, moment_in_words
from stableface.core.progress import ignore
from stableface.models.gallery.attendance import Checked
from stableface.models.gallery.gallery import Person
from stableface.models.gallery.visits import Sighting, latest_visits

VISITS_SHOWN = 3


class PersonDetails(QWidget):
    visits_wanted = Signal(str)  # their id

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._person: Person
        self._reloader = Reloader(session, self._show_visits, ignore)  # the page says if they went
        self.visits = [Line(role="muted") for _ in range(VISITS_SHOWN)]
        self._all = button("", lambda: self.visits_wanted.emit(self._person.id), "link")
        self.groups = label(role="muted")
        regroup = button("Change…", lambda: ask_groups(self, session, [self._person]), "link")
        self.consent = label(role="muted")
        self._record = button("Record it…", self._ask_consent, "link")
        export = button(
            "Export what is held about them…",
            lambda: ask_to_export(self, session, [self._person]),
            "link",
        )
        sections = (
            _section("Visits", self._all, *self.visits),
            _section("Groups", named(regroup, "Change their groups"), self.groups),
            _section("Consent", named(self._record, "Record their consent"), self.consent),
        )
        self.setLayout(column(*sections, row(export, STRETCH), gap=4))

    def show_person(self, person: Person, is_another: bool) -> None:
        self._person = person
        self.groups.setText(", ".join(short(each, 32) for each in person.groups) or "None")
        given = person.consented and f"They agreed on {day(person.consented)}."
        self.consent.setText(given or "None is recorded.")
        self._record.setHidden(bool(given))
        if is_another:
            self._list([], "")
        self._reloader.load(
            partial(latest_visits, self._session.workspace.gallery, person.id, VISITS_SHOWN)
        )

    def _show_visits(self, found: tuple[list[Sighting], int]) -> None:
        if self._reloader.busy:  # these may be the last person's
            return
        visits, count = found
        none = "None yet." if self._session.settings.sightings else "None: the log is off."
        self._list([*map(_words, visits)] or [none], f"See all {count}" * bool(count))

    def _list(self, lines: list[str], link: str) -> None:
        for line, text in zip(self.visits, lines + [""] * VISITS_SHOWN, strict=False):
            line.setText(text)
            line.setVisible(bool(text))
        self._all.setText(link)
        self._all.setVisible(bool(link))

    def _ask_consent(self) -> None:
        record = partial(self._session.workspace.record_consent, self._person.id)
        title = f"The consent of {short(self._person.name)}"
        text = "Ask them first. It is kept with today's date."
        ask_consent(self, title, text, "Record it", lambda: self._session.edit(record))


def _section(title: str, link: QPushButton, *lines: QWidget) -> QLayout:
    return column(row(label(title, "strong", wrap=False), STRETCH, link), *lines, gap=0)


def _words(visit: Sighting) -> str:
    length = length_in_words(visit.last - visit.first)
    parts = moment_in_words(visit.first), length, Checked.of(visit.checked).remark, visit.camera
    return " · ".join(filter(None, parts))
