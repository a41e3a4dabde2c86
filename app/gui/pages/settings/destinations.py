"""The part of Settings that says where events go. It shows what is saved, and what has failed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from stableface.app.destinations.addresses import change_destinations, save_destination
from stableface.app.destinations.dispatcher import Channel
from stableface.app.events import CAMERA_EVENTS, EventKind
from stableface.app.gui.pages.settings.muted_people import Muted, ask_whom_to_announce
from stableface.app.gui.session import Session
from stableface.app.gui.theme import restyle
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Line, button, label, named
from stableface.app.gui.widgets.layouts import Panel, Part, card, column, row
from stableface.core.words import plural

KINDS = {
    EventKind.ARRIVED: "Someone arrives",
    EventKind.LEFT: "Someone leaves",
    EventKind.STRANGER: "A stranger is seen",
    EventKind.SPOOF: "A photo or screen is shown",
    EventKind.CAMERA_LOST: "A camera is lost",
    EventKind.CAMERA_BACK: "A camera is back",
}
SECRETS = " A password or token in it goes to the system's keyring."


class Wording(NamedTuple):
    title: str
    about: str
    prompt: str
    example: str


TYPED: dict[Channel, Wording] = {
    "program": Wording(
        "Program",
        "Runs for each event.",
        "Its path, and any arguments. It gets the event as JSON on standard input.",
        "/home/me/bin/on-event",
    ),
    "webhook": Wording(
        "Webhook",
        "Each event is posted to a web address.",
        "The address that gets each event as JSON." + SECRETS,
        "https://example.org/hook",
    ),
    "mqtt": Wording(
        "MQTT",
        "For a broker, and a presence sensor a person in Home Assistant.",
        "The broker's address, with mqtts:// for TLS." + SECRETS,
        "mqtt://user:password@homeassistant.local",
    ),
}


class DestinationsSection(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.rows: dict[Channel, DestinationRow] = {"desktop": DesktopRow(session)}
        self.rows |= {channel: TypedRow(session, channel) for channel in TYPED}
        about = "Nothing is sent until you set it up, and never a picture."
        head = column(label("When someone comes or goes", "heading"), label(about, "muted"), gap=2)
        self.setLayout(column(card(head, *self.rows.values())))
        for each in self.rows.values():
            session.failures_changed.connect(each.show_failure)
            for signal in (session.settings_changed, session.changed):
                signal.connect(each.show_saved)
            each.show_saved()


class DestinationRow(Panel):
    """What all four share: a title, a line below it, a test, and how the last delivery went."""

    def __init__(self, session: Session, channel: Channel, title: str) -> None:
        super().__init__(role="footer")
        self._session = session
        self._channel = channel
        self._title = title
        self._failure = ""
        self.saved = Line("", "muted")
        self.status = label()
        self.status.hide()
        self.test = named(button("Send a test", self._send_test), f"Send a test: {title}")

    def show_saved(self) -> None:
        raise NotImplementedError

    def show_failure(self) -> None:
        failure = self._session.failures.get(self._channel, "")
        # A test that has just worked ends a failure too, and its good news should stay.
        if failure or self.status.text() == self._failure:
            self._report(failure, "warning")
        self._failure = failure

    def _arrange(self, buttons: list[Part], *below: Part) -> None:
        words = column(label(self._title, "strong"), self.saved, gap=0)
        head = row(words, *buttons, self.test, grow=words)
        self.setLayout(column(head, *below, self.status, margin=(0, 10, 0, 2), gap=6))

    def _report(self, text: str, role: str) -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))
        restyle(self.status, role=role)

    def _send_test(self) -> None:
        def end(text: str, role: str) -> None:
            self._report(text, role)
            self.test.setDisabled(False)

        self.test.setDisabled(True)
        self._report("Sending…", "muted")
        self._session.run(
            lambda _: self._session.dispatcher.test(self._channel),
            lambda _: end("✓ The test was sent.", "muted"),
            lambda message: end(message, "warning"),
        )


class DesktopRow(DestinationRow):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "desktop", "Desktop notifications")
        self._boxes = {kind: QCheckBox(KINDS[kind]) for kind in CAMERA_EVENTS}
        grid = QGridLayout()
        for place, (kind, box) in enumerate(self._boxes.items()):
            box.clicked.connect(lambda wanted, chosen=kind: self._choose(chosen, wanted))
            grid.addWidget(box, place % 2, place // 2)
        self._people = button("Choose people…", self._ask_whom)
        self._arrange([self._people], grid)

    def show_saved(self) -> None:
        chosen = self._session.settings.destinations
        people = self._session.people
        for kind, box in self._boxes.items():
            box.setChecked(kind in chosen.notify)
        personal = {EventKind.ARRIVED, EventKind.LEFT} & set(chosen.notify)
        self._people.setEnabled(bool(personal and people))
        muted = {person for kind, person in chosen.muted if kind in personal}
        count = sum(each.id in muted for each in people)
        whom = f"with exceptions for {plural(count, 'person', 'people')}"
        on = f"On, {whom}." if count else "On, for everyone."
        self.saved.setText(on if chosen.notify else "Off. Tick what you want to hear of.")

    def _choose(self, kind: EventKind, wanted: bool) -> None:
        def save() -> None:  # from the settings as they are by then, as clicks can come quickly
            others = set(workspace.settings.destinations.notify) - {kind}
            notify = others | {kind} if wanted else others
            change_destinations(workspace, notify=tuple(sorted(notify)))

        workspace = self._session.workspace
        self._session.configure(save)

    def _ask_whom(self) -> None:
        def save(muted: Muted) -> None:
            session.configure(lambda: change_destinations(session.workspace, muted=muted))

        session = self._session
        ask_whom_to_announce(self, session.people, session.settings.destinations, save)


class TypedRow(DestinationRow):
    """A program's command, or an address."""

    def __init__(self, session: Session, channel: Channel) -> None:
        self._wording = TYPED[channel]
        super().__init__(session, channel, self._wording.title)
        self.set_up = button("Set up…", self._ask)
        self.turn_off = button("Turn off", lambda: self._save("", session.warn))
        for each in (self.set_up, self.turn_off):
            each.setAccessibleDescription(self._title)
        self._arrange([self.turn_off, self.set_up])

    @property
    def _saved(self) -> tuple[str, bool]:
        """As it may be shown, and whether that leaves out a secret."""
        saved = getattr(self._session.settings.destinations, self._channel) or ""
        return (saved, False) if isinstance(saved, str) else (saved.shown, saved.locked)

    def show_saved(self) -> None:
        shown = self._saved[0]
        self.saved.setText(shown or self._wording.about)
        self.set_up.setText("Change…" if shown else "Set up…")
        for each in (self.turn_off, self.test):
            each.setVisible(bool(shown))

    def _ask(self, typed: str = "", problem: str = "") -> None:
        shown, is_partial = self._saved  # a change to a part of an address would lose the rest
        start = typed or ("" if is_partial else shown)
        field = dialogs.text_field(self._title, start, self._wording.example)
        parts = [field, label(problem, "warning")] if problem else [field]
        question = dialogs.Question(self, self._title, self._wording.prompt, *parts)
        go = question.ask(
            "Save", lambda: self._save(field.text(), partial(self._ask, field.text()))
        )
        go.setEnabled(bool(field.text()))
        field.textChanged.connect(lambda text: go.setEnabled(bool(text.strip())))

    def _save(self, text: str, failed: Callable[[str], object]) -> None:
        save = partial(save_destination, self._session.workspace, self._channel, text)
        self._session.configure(
            save, lambda warning: self._report(warning or "", "warning"), failed
        )
