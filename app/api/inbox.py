"""`gallery.inbox`, and its cards."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Literal

from stableface.app.api.boundary import Rgb, as_rgb, one_family
from stableface.app.cards import card_draft, listed_cards
from stableface.app.enrolling import save
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Tell
from stableface.models.inbox.cards import Card as StoredCard


@dataclass(frozen=True)
class Card:
    id: str
    kind: Literal["visitor", "look"]
    visits: int
    first_seen: datetime
    last_seen: datetime
    name: str | None  # whose new look it is
    cameras: list[str]
    _read_pictures: Callable[[], list[Rgb]] = field(repr=False, compare=False)

    @property
    @one_family()
    def pictures(self) -> list[Rgb]:
        """The best first."""
        return self._read_pictures()


class Inbox:
    def __init__(
        self, current: Callable[[], Workspace], start: Callable[[], Workspace], tell: Tell
    ) -> None:
        self._current = current
        self._start = start
        self._tell = tell

    @property
    @one_family()
    def is_on(self) -> bool:
        return self._current().inbox.is_on

    @one_family()
    def turn_on(self) -> None:
        """From now on, cameras fill it. `on_message` is told what it keeps."""
        workspace = self._current()
        workspace.change_settings(inbox=True)
        self._tell(workspace.inbox.privacy_notice)

    @one_family()
    def turn_off(self) -> None:
        """Erases all cards, and the visits' pictures."""
        self._current().change_settings(inbox=False)

    @property
    @one_family()
    def cards(self) -> list[Card]:
        """The latest first."""
        workspace = self._current()
        return [
            Card(**entry, _read_pictures=partial(self._pictures, card))
            for card, entry in listed_cards(workspace)
        ]

    @one_family()
    def name(self, card: Card | str, name: str, *, force: bool = False) -> None:
        """Gives its pictures and visits to a new or enrolled person, or approves their new look.

        It raises DifferentPeople if the face may be somebody else's, unless you `force` it.
        """
        found = self._current().inbox.card(_id(card))
        workspace = self._start()
        save(workspace, card_draft(workspace, found, name, insisted=force), self._tell)

    @one_family()
    def dismiss(self, card: Card | str) -> None:
        """Erases it."""
        workspace = self._current()
        workspace.dismiss(_id(card))
        workspace.history.clear()  # which would keep its pictures in memory

    def _pictures(self, card: StoredCard) -> list[Rgb]:
        return [as_rgb(each.picture()) for each in self._current().inbox.pictures(card)]


def _id(card: Card | str) -> str:
    return card.id if isinstance(card, Card) else str(card)
