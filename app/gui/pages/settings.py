"""The Settings page."""

import sys
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QFrame, QLabel, QRadioButton, QScrollArea

from app.gui.launchers import add_to_menu
from app.gui.session import Session
from app.gui.widgets import dialogs
from app.gui.widgets.basics import STRETCH, button, card, column, label, panel, row
from core.iss.naming import STRICTNESS
from models.engines.recipes import TUNINGS

ENGINES = {
    "deep": "Knows people on other days and in other light. Needs a 22 MB download, once.",
    "classic": "Built in, as in the research paper. Works well only in the same room and light.",
}
# Percent of photos: enrolled people's named right, and strangers' named. From docs/accuracy.md.
RATES = {
    "deep": {"relaxed": (98.1, 1.70), "balanced": (96.2, 0.28), "strict": (93.2, 0.09)},
    "classic": {"relaxed": (39.3, 1.61), "balanced": (35.4, 0.33), "strict": (30.0, 0.05)},
}


class Choice(QFrame):
    """A card with one radio button, and a line about it, for each option."""

    def __init__(self, title: str, options: Iterable[str], choose: Callable[[str], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.buttons: dict[str, QRadioButton] = {}
        self.notes: dict[str, QLabel] = {}
        layout = column(label(title, "heading"), margin=14, gap=8)
        for option in options:
            self.buttons[option] = radio = QRadioButton(option.capitalize())
            radio.setFixedWidth(110)
            radio.clicked.connect(partial(lambda chosen, _=False: choose(chosen), option))
            self.notes[option] = label(role="muted")
            layout.addLayout(row(radio, self.notes[option]))
        self.setLayout(layout)


class SettingsPage(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session = session
        self.strictness = Choice(
            "How sure must it be to give a name?",
            STRICTNESS,
            lambda choice: session.change_settings(strictness=choice),
        )
        self.engine = Choice("Engine", TUNINGS, self._switch)
        for name, note in ENGINES.items():
            self.engine.notes[name].setText(note)
        self.mirror = QCheckBox("Show the camera as a mirror")
        self.mirror.clicked.connect(lambda on: session.change_settings(mirror=on))
        menu = button("Add to the application menu", self._add_to_menu)
        menu.setHidden(sys.platform != "linux")
        folder = label(str(session.home), "muted")
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        show = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(session.home))
        erase = button("Erase everything…", self._ask_to_erase, "danger")
        cards = column(
            self.strictness,
            self.engine,
            card(label("Window", "heading"), row(self.mirror, STRETCH, menu)),
            card(
                label("Your data stays in this folder", "heading"),
                folder,
                row(button("Open the folder", show), STRETCH, erase),
            ),
            STRETCH,
        )
        self.setWidget(panel(row(STRETCH, panel(cards, width=720), STRETCH, margin=16)))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for signal in (session.settings_changed, session.contents_changed, session.jobs.ended):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        settings, engine = self._session.settings, self._session.contents.engine or "deep"
        self.strictness.buttons[settings.strictness].setChecked(True)
        self.engine.buttons[engine].setChecked(True)
        self.mirror.setChecked(settings.mirror)
        for choice, (right, strangers) in RATES[engine].items():
            self.strictness.notes[choice].setText(
                f"In tests on photos, it named {right:.0f}% of enrolled people "
                f"and {strangers:.2f}% of strangers."
            )

    def _switch(self, name: str) -> None:
        if name != self._session.contents.engine:
            self._session.start(lambda workspace: workspace.switch(name))

    def _add_to_menu(self) -> None:
        said = "Stableface is now in the application menu."
        self._session.jobs.submit(lambda _: add_to_menu(), lambda _: self._session.say(said))

    def _ask_to_erase(self) -> None:
        def erase() -> None:
            self._session.jobs.submit(
                lambda workspace: workspace.erase(), lambda _: self._session.changed("Erased.")
            )

        text = "All people, pictures, sightings and settings. This can't be undone."
        dialogs.confirm(self, "Erase everything?", text, "Erase everything", erase)
