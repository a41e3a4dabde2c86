"""Pointing out likely duplicates and misfiled samples, each with its remedy."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QSizePolicy

from stableface.app.gui.pages.people.edits import Edits
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import Line, button, label, literal, once, short
from stableface.app.gui.widgets.faces import Pictures
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row
from stableface.app.insights.hints import HintFinder
from stableface.app.insights.parts import Hint, Kind
from stableface.core.words import plural
from stableface.models.gallery.snapshot import Snapshot


class Hints(QObject):
    """Shared by the People page and a person's, which call `refresh` while they are in view."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._finder = HintFinder(session.workspace)
        self._reloader = Reloader(session, self._keep)
        self._found: Sequence[Hint] = ()
        self._examined: Snapshot | None = None
        session.settings_changed.connect(self.changed)

    @property
    def current(self) -> list[Hint]:
        present = {None, *(each.id for each in self._session.people)}
        dismissed = set(self._session.settings.dismissed)
        return [
            each
            for each in self._found
            if {each.person, each.other} <= present and each.key not in dismissed
        ]

    @property
    def are_fresh(self) -> bool:
        return not self._reloader.busy

    def refresh(self) -> None:
        if (snapshot := self._session.workspace.snapshot) and snapshot is not self._examined:
            self._examined = snapshot
            self._reloader.load(self._finder.find)

    def dismiss(self, hint: Hint) -> None:
        """Answers about hints that no longer arise are dropped on the way."""
        arising = {each.key for each in self._found}
        kept = [key for key in self._session.settings.dismissed if key in arising]
        self._session.change_settings(dismissed=(*kept, hint.key))

    def _keep(self, found: Sequence[Hint]) -> None:
        self._found = found
        self.changed.emit()


class HintBar(Panel):
    """One hint at a time, with the faces on both sides of it."""

    look_wanted = Signal(object)  # a Hint

    def __init__(self, session: Session, hints: Hints) -> None:
        super().__init__(role="card")
        self._session = session
        self._hints = hints
        self._edits = Edits(self, session)
        self._listed: Sequence[Hint] = ()
        self._place = 0
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.shown = Pictures("The faces in question", session.thumbnails, 46, 6)
        self.beside = Pictures("The faces to compare them with", session.thumbnails, 46, 6)
        self._sign = label(role="heading", wrap=False)
        self.title = Line(role="strong")
        self._text = Line(role="muted")
        self._remedy = once(button("", self._apply, "primary"))
        self._next = button("", self._go_on, "quiet")
        faces = row(self.shown, self._sign, self.beside, gap=6)
        words = column(STRETCH, self.title, self._text, STRETCH, gap=2)
        look = button("Show", lambda: self.look_wanted.emit(self._hint))
        fine = once(button("It's fine", lambda: hints.dismiss(self._hint)))
        offers = self._remedy, look, fine, self._next
        self.setLayout(row(faces, words, *offers, margin=8, grow=words))
        self.hide()

    def show_hints(self, listed: Sequence[Hint]) -> None:
        keys = [each.key for each in listed]
        key = self._listed and self._hint.key
        self._listed = listed
        self._place = keys.index(key) if key in keys else min(self._place, max(0, len(keys) - 1))
        self.setVisible(bool(listed))
        self.setEnabled(self._hints.are_fresh)  # a remedy must be for the gallery as it is now
        if not listed:
            return
        hint = self._hint
        names = {each.id: short(each.name, 16) for each in self._session.people}
        title, text, remedy = _words(hint, names[hint.person], names.get(hint.other or "", ""))
        self.title.setText(title)
        self._text.setText(text)
        self._remedy.setText(literal(remedy))
        self._sign.setText("≠" if hint.kind is Kind.STRAY else "≈")
        self.shown.show_samples(hint.shown)
        self.beside.show_samples(hint.beside)
        self._next.setText(f"{self._place + 1} of {len(listed)} ›")
        self._next.setVisible(len(listed) > 1)

    @property
    def _hint(self) -> Hint:
        return self._listed[self._place]

    def _go_on(self) -> None:
        self._place = (self._place + 1) % len(self._listed)
        self.show_hints(self._listed)

    def _apply(self) -> None:
        hint = self._hint
        workspace = self._session.workspace
        person = workspace.person(hint.person)
        if hint.other is None:
            self._edits.remove(person, hint.samples)
        elif hint.kind is Kind.MISFILED:
            self._edits.move(person, hint.samples, workspace.person(hint.other))
        else:
            self._edits.merge(person, hint.samples, workspace.person(hint.other))


def _words(hint: Hint, name: str, other: str) -> tuple[str, str, str]:
    """A title, a line below it, and the remedy."""
    samples = plural(len(hint.samples), "sample")
    looks = "look" + "s" * (len(hint.samples) == 1)
    match hint.kind:
        case Kind.MISFILED:
            return f"{samples} {looks} like {other}", f"but filed under {name}", f"Move to {other}"
        case Kind.STRAY:
            return f"{samples} {looks} unlike {name}", "and like nobody else here", "Remove"
        case Kind.DUPLICATE:
            return f"{name} and {other}", "may be the same person", f"Merge into {other}"
