"""The Settings page. Every control shows what is in force, not what was last asked for."""

import sys
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QRadioButton, QSystemTrayIcon, QWidget

from stableface.app.gui import launchers
from stableface.app.gui.pages.settings.destinations import DestinationsSection
from stableface.app.gui.session import Session
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import button, label, named, numbers_link
from stableface.app.gui.widgets.layouts import STRETCH, Panel, card, column, row, scrolling
from stableface.app.gui.widgets.retention import FOR_EVER, RetentionBox
from stableface.core.words import plural
from stableface.models.engines.table import DEFAULT_ENGINE, ENGINES

STRICTNESS = {
    "relaxed": "Misses the fewest people, and names a stranger most often.",
    "balanced": "Right for most homes and clubs.",
    "strict": "Names a stranger least often, and leaves more people unknown.",
}
RETENTIONS = FOR_EVER, 7, 30, 90, 365  # days


class Choice(QFrame):
    """A radio button, and a line about it, for each option."""

    def __init__(self, notes: Mapping[str, str], choose: Callable[[str], object]) -> None:
        super().__init__()
        self.buttons = {option: QRadioButton(option.capitalize()) for option in notes}
        self.notes = {option: label(note, "muted") for option, note in notes.items()}
        for option, radio in self.buttons.items():
            radio.setFixedWidth(110)
            radio.clicked.connect(lambda _, chosen=option: choose(chosen))
        rows = [row(self.buttons[each], self.notes[each]) for each in notes]
        self.setLayout(column(*rows, gap=8))


class SettingsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._switching_to = ""
        self.strictness = Choice(STRICTNESS, lambda to: session.change_settings(strictness=to))
        self.rates = label(role="muted")
        self.rates.hide()
        numbers = column(row(numbers_link(self.rates.setVisible), STRETCH), self.rates, gap=4)
        self.engine = Choice(dict.fromkeys(ENGINES, ""), self._switch)
        self.retention = RetentionBox(RETENTIONS, self._retain, self._ask_to_retain)
        named(self.retention, "How long visits are kept")
        self.destinations = DestinationsSection(session)
        cards = column(
            card(label("How sure must it be to give a name?", "heading"), self.strictness, numbers),
            card(label("Engine", "heading"), self.engine),
            self._window_card(),
            self.destinations,
            self._data_card(),
            STRETCH,
        )
        self.area = scrolling(row(STRETCH, Panel(cards, width=720), STRETCH, margin=12))
        self.setLayout(column(self.area))
        for signal in (session.settings_changed, session.changed):
            signal.connect(self._refresh)
        self._refresh()

    def show_destinations(self) -> None:
        self.area.verticalScrollBar().setValue(self.destinations.y())

    def showEvent(self, event: QShowEvent) -> None:
        self._no_tray.setHidden(QSystemTrayIcon.isSystemTrayAvailable())
        self._session.read(launchers.starts_at_login, self.at_login.setChecked)

    def _window_card(self) -> QFrame:
        session = self._session
        self.mirror = QCheckBox("Show cameras as a mirror")
        self.mirror.clicked.connect(lambda on: session.change_settings(mirror=on))
        self.to_tray = QCheckBox("Keep running in the tray when the window is closed")
        self.to_tray.clicked.connect(lambda on: session.change_settings(close_to_tray=on))
        self._no_tray = label("This desktop has no tray, so closing the window quits.", "muted")
        self._no_tray.setIndent(22)
        self.at_login = QCheckBox("Start in the tray when I log in")
        self.at_login.clicked.connect(self._start_at_login)
        self.at_login.setHidden(session.demo)
        menu = button("Add to the application menu", self._add_to_menu)
        menu.setHidden(sys.platform != "linux")
        switches = column(self.mirror, self.to_tray, self._no_tray, self.at_login, gap=8)
        return card(label("Window", "heading"), switches, row(menu, STRETCH))

    def _data_card(self) -> QFrame:
        home = self._session.workspace.home
        folder = label(f"Everything stays in {home}", "muted")
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(home))
        erase = button("Erase everything…", self._ask_to_erase, "danger")
        return card(
            label("Your data", "heading"),
            row(label("Keep visits", wrap=False), self.retention, STRETCH),
            folder,
            row(button("Open the folder", show), STRETCH, erase),
        )

    def _refresh(self) -> None:
        session = self._session
        settings = session.settings
        engine = session.engine.name if session.engine else session.workspace.engine_name
        engine = engine or DEFAULT_ENGINE
        self.strictness.buttons[settings.strictness].setChecked(True)
        rates = (
            f"{choice.capitalize()}: in tests on photos, it named {right:.0f}% of enrolled "
            f"people and {strangers:.2f}% of strangers."
            for choice, (right, strangers) in ENGINES[engine].rates.items()
        )
        self.rates.setText("\n".join(rates))
        self.engine.buttons[engine].setChecked(True)
        for name, info in ENGINES.items():
            coming = session.starting and name == self._switching_to != engine
            size = f" Downloads {info.download_size / 1e6:.0f} MB, once."
            about = info.about + size * bool(info.networks)
            self.engine.notes[name].setText("Switching to this engine…" if coming else about)
        self.mirror.setChecked(settings.mirror)
        self.to_tray.setChecked(settings.close_to_tray)
        self.retention.show_days(settings.retention_days or FOR_EVER)

    def _switch(self, name: str) -> None:
        session = self._session
        self._switching_to = name
        settled = not session.starting and not session.workspace.fell_back
        if not (settled and session.engine and session.engine.name == name):
            session.switch_engine(name)

    def _retain(self, days: int) -> None:
        self._session.change_settings(retention_days=days or None)

    def _ask_to_retain(self, days: int) -> None:
        title = f"Keep visits for {plural(days, 'day')}?"
        text = "Older visits are deleted now and from now on. This can't be undone."
        dialogs.confirm(self, title, text, "Delete older visits", partial(self._retain, days))

    def _start_at_login(self, wanted: bool) -> None:
        self.at_login.setChecked(not wanted)  # until it is so
        self._session.configure(
            lambda: launchers.start_at_login(wanted), lambda _: self.at_login.setChecked(wanted)
        )

    def _add_to_menu(self) -> None:
        said = "Stableface is now in the application menu."
        self._session.configure(launchers.add_to_menu, lambda _: self._session.say(said))

    def _ask_to_erase(self) -> None:
        def erase() -> None:
            self._session.sources.play(None)
            self._session.configure(self._session.workspace.erase, self._session.say)

        text = "All people, pictures, visits, cameras and settings. This can't be undone."
        dialogs.confirm(self, "Erase everything?", text, "Erase everything", erase)
