"""One camera or video on the Live page: its picture, its name, and what can be done with it."""

from functools import partial

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QMenu

from stableface.app.cameras.saved import find_camera
from stableface.app.gui.session import Session
from stableface.app.gui.theme import restyle
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Line, button, label, named
from stableface.app.gui.widgets.cameras.dialogs import NewAddress, ask_to_trust
from stableface.app.gui.widgets.cameras.zones import ZoneOffer, edit_zones
from stableface.app.gui.widgets.check_notice import CheckNotice
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, stack
from stableface.app.gui.widgets.video_view import FacesView
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.feed import State
from stableface.core.progress import ignore

TURNS = {0: "No rotation", 90: "Rotate 90° right", 180: "Rotate 180°", 270: "Rotate 90° left"}


class CameraTile(Panel):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(role="tile")
        self._session = session
        self._sources = session.sources
        self.name = name
        self.video = named(FacesView(session, name), f"Live picture: {name}")
        on = button("Turn the camera on", lambda: self._sources.change(name, on=True), "primary")
        said = label("This camera is off", "muted", centred=True)
        self._off = Panel(column(STRETCH, said, row(STRETCH, on, STRETCH), STRETCH))
        self._stage = stack(self.video, self._off)

        self.details = Line(role="muted")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.options = named(button("Options", ignore, "quiet"), f"Options for {name}")
        self.options.setMenu(self.menu)
        self._all = button("", lambda: self._sources.show_alone(None), "link")
        self._close = button("Close the video", lambda: self._sources.play(None), "link")
        self._address = button("Enter the address…", self._ask_address, "link")
        self._trust = button("See its certificate…", self._ask_to_trust, "link")
        self._asked_to_trust = False
        self.notice = CheckNotice(session, name)
        self.offer = ZoneOffer(session, name)
        links = self._address, self._trust, self._all, self._close, self.options
        title = Line(name, "strong")
        caption = row(title, self.details, *links, margin=(10, 2, 4, 2), gap=10, grow=self.details)
        self.caption = Panel(caption, "caption")
        self.caption.setFixedHeight(30)
        self.setLayout(column(self._stage, self.notice, self.offer, self.caption, gap=0))
        for signal in (session.cameras_changed, session.ticked):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def _saved(self) -> SavedCamera | None:
        return find_camera(self._session.settings, self.name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._sources.select(self.name)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._sources.show_alone(None if self._sources.alone else self.name)

    def _refresh(self) -> None:
        sources = self._sources
        saved = self._saved
        feed = self._session.feed(self.name)
        self._stage.setCurrentWidget(self.video if feed else self._off)
        self.offer.refresh()
        self.video.offered = self.offer.zone
        details = []
        if feed and feed.size and feed.state is State.LIVE:
            rate = "paused" if feed.player.paused else feed.rate_in_words
            details = ["{} × {}".format(*feed.size), rate]
        if saved and not saved.liveness:
            details.append("no photo check")
        if (worker := self._session.worker(self.name)) and worker.is_owned_elsewhere:
            details.append("another Stableface logs it")
        self.details.setText(" · ".join(details))
        several = len(sources.names) > 1
        self._all.setText(f"Show all {len(sources.names)}")
        self._all.setVisible(several and sources.alone is not None)
        self._close.setVisible(saved is None)
        self.options.setVisible(saved is not None)
        untrusted = feed.untrusted if feed else None
        may_lack_password = bool(saved and saved.locked and feed and feed.down)
        self._address.setVisible(may_lack_password and not untrusted)
        self._trust.setVisible(untrusted is not None)
        # Unprompted only the first time, and never for a change, which may be an impostor's.
        is_new = untrusted and not untrusted.changed and not self._asked_to_trust
        if is_new and self.isVisible() and not QApplication.activeModalWidget():
            self._ask_to_trust()
        chosen = several and not sources.alone and sources.selected == self.name
        if chosen != self.property("chosen"):
            restyle(self, chosen=chosen)

    def _fill_menu(self) -> None:
        if not (saved := self._saved):
            return
        menu = self.menu
        change = partial(self._sources.change, self.name)
        menu.clear()
        on = self._session.feed(self.name) is not None
        menu.addAction("Turn off" if on else "Turn on", lambda: change(on=not on))
        if len(self._sources.names) > 1 and not self._sources.alone:
            menu.addAction("Enlarge", lambda: self._sources.show_alone(self.name))
        menu.addSeparator()
        toggle_check = partial(change, liveness=not saved.liveness)
        check = menu.addAction("Check for photos and screens", toggle_check)
        check.setCheckable(True)
        check.setChecked(saved.liveness)
        zones = menu.addAction(
            "Zones to ignore…", lambda: edit_zones(self, self._session, self.name)
        )
        zones.setEnabled(on)
        menu.addSeparator()
        for degrees, words in TURNS.items():
            turn = menu.addAction(words, partial(change, rotate=degrees))
            turn.setCheckable(True)
            turn.setChecked(degrees == saved.rotate)
        menu.addSeparator()
        menu.addAction("Rename…", self._ask_name)
        if saved.kind == "stream":
            menu.addAction("Change the address…", self._ask_address)
        menu.addAction("Remove…", self._ask_to_remove)

    def _ask_address(self) -> None:
        if saved := self._saved:
            NewAddress(self, self._session, saved).open()

    def _ask_to_trust(self) -> None:
        feed = self._session.feed(self.name)
        if refusal := feed and feed.untrusted:
            self._asked_to_trust = True
            ask_to_trust(self, self._session, self.name, refusal)

    def _ask_name(self) -> None:
        text = "New visits and events carry the new name."
        rename = partial(self._sources.rename, self.name)
        dialogs.ask_to_rename(self, "Rename the camera", text, self.name, rename)

    def _ask_to_remove(self) -> None:
        text = "Stableface forgets the camera and its password. Its past visits stay."
        remove = partial(self._sources.remove, self.name)
        dialogs.confirm(self, f"Remove {self.name}?", text, "Remove", remove)
