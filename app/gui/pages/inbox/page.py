"""The Inbox page: a card for each visitor and new look."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QWidget

from stableface.app.gui.pages.inbox.pane import CardPane
from stableface.app.gui.reloading import Reloader
from stableface.app.gui.session import Session
from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.basics import Placeholder, button, label, named
from stableface.app.gui.widgets.cells import select_rows, selected_rows
from stableface.app.gui.widgets.grid import Grid, Shape, Tile
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, stack
from stableface.app.gui.widgets.retention import RetentionBox
from stableface.app.gui.wording import moment_in_words
from stableface.core.words import plural
from stableface.models.inbox.cards import Card, card_of

RETENTIONS = 1, 3, 7, 14, 30  # days
EMPTY = (
    "A stranger who comes before a camera gets a card here, and so does a new look of somebody "
    "who is enrolled. Photos, screens and video files don't."
)


class InboxPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cards: Sequence[Card] = ()
        self._wanted: str | None = None  # a tracklet, whose card is to be chosen once it is there
        self._reloader = Reloader(session, self._show)
        thumbnails = Thumbnails(session.workspace.inbox.picture, session.read)
        self.grid = Grid("Cards", thumbnails, Shape.CARD)
        self.grid.setSelectionMode(Grid.SelectionMode.ExtendedSelection)
        self.pane = CardPane(session, thumbnails)
        self._filled = Panel(row(self.grid, self.pane, gap=12))
        self._turn_on = button("Turn on the inbox", partial(self._switch, True), "primary")
        self.empty = Placeholder("", "", self._turn_on)
        self._stack = stack(self.empty, self._filled)
        self.retention = RetentionBox(RETENTIONS, self._retain, self._ask_to_retain)
        named(self.retention, "How long cards are kept")
        turn_off = button("Turn off the inbox…", self._ask_to_turn_off, "danger")
        kept = label("Keep cards and visits' pictures", "muted", wrap=False)
        self._options = Panel(row(kept, self.retention, STRETCH, turn_off))
        self.setLayout(column(self._stack, self._options, margin=14))

        here = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence.StandardKey.Delete, self.grid, self.pane.dismiss, context=here)
        self.grid.activated.connect(self.pane.ask_who)
        self.grid.selectionModel().selectionChanged.connect(self._chose)
        session.inbox_changed.connect(self._load)
        session.changed.connect(self._load)
        session.changed.connect(thumbnails.read_again)
        session.settings_changed.connect(self._show_settings)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_settings()
        self._load()

    def open_card_of(self, tracklet: str) -> None:
        """It may still be on its way to the disk. Until then, no other card is shown for it."""
        self.grid.clearSelection()
        self._wanted = tracklet
        self._load()

    @property
    def chosen(self) -> list[Card]:
        return [self.cards[place] for place in selected_rows(self.grid)]

    def _load(self) -> None:
        workspace = self._session.workspace
        wanted = self._wanted
        if self.isVisible():
            self._reloader.load(
                lambda: (wanted and card_of(workspace.gallery, wanted), workspace.inbox.cards())
            )

    def _show(self, found: tuple[str | None, Sequence[Card]]) -> None:
        wanted, cards = found
        wanted = wanted if self._wanted else None
        chosen = {wanted} if wanted else {each.id for each in self.chosen}
        place = max(0, self.grid.currentIndex().row())
        names = {each.id: each.name for each in self._session.people}
        self.cards = cards = [each for each in cards if not each.person or each.person in names]
        rows = [at for at, card in enumerate(cards) if card.id in chosen]
        if cards and not rows and not self._wanted:
            rows = [min(place, len(cards) - 1)]
        self._fill([_tile(each, names.get(each.person or "")) for each in cards], rows)
        if wanted and rows:
            self._wanted = None
            self.grid.scrollTo(self.grid.currentIndex())
        self.pane.show_cards(self.chosen)
        self._stack.setCurrentWidget(self._filled if cards else self.empty)

    def _fill(self, tiles: Sequence[Tile], chosen: Sequence[int]) -> None:
        """Where the user has scrolled to stays."""
        grid = self.grid
        scrolled = grid.verticalScrollBar().value()
        with QSignalBlocker(selection := grid.selectionModel()):
            grid.show_tiles(tiles)
            select_rows(grid, chosen)
            if chosen and grid.currentIndex().row() not in chosen:
                no_update = QItemSelectionModel.SelectionFlag.NoUpdate
                selection.setCurrentIndex(grid.tiles.index(chosen[0]), no_update)
        grid.doItemsLayout()
        grid.verticalScrollBar().setValue(scrolled)

    def _chose(self) -> None:
        self._wanted = None
        self.pane.show_cards(self.chosen)

    def _show_settings(self) -> None:
        settings = self._session.settings
        self._turn_on.setHidden(settings.inbox)
        self._options.setVisible(settings.inbox)
        if settings.inbox:
            self.empty.say("Nobody new has come", EMPTY)
        else:
            self.empty.say("The inbox is off", self._session.workspace.inbox.privacy_notice)
        self.retention.show_days(settings.inbox_days)

    def _switch(self, on: bool) -> None:
        self._session.change_settings(inbox=on)

    def _ask_to_turn_off(self) -> None:
        text = "All cards are erased, and so are the visits' pictures. This can't be undone."
        turn_off = partial(self._switch, False)
        dialogs.confirm(self, "Turn off the inbox?", text, "Turn off and erase", turn_off)

    def _retain(self, days: int) -> None:
        self._session.change_settings(inbox_days=days)

    def _ask_to_retain(self, days: int) -> None:
        title = f"Keep them for {plural(days, 'day')}?"
        text = "Older ones are erased now and from now on. This can't be undone."
        dialogs.confirm(self, title, text, "Erase", partial(self._retain, days))


def _tile(card: Card, name: str | None) -> Tile:
    visits = f"{plural(len(card.visits), 'visit')} · {', '.join(card.cameras)}"
    lines = moment_in_words(card.last_seen), visits
    return Tile(card.pictures[0], name or "Visitor", lines, "New look" if name else "")
