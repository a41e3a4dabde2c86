"""The inbox as the cameras, the window, the commands and the API use it."""

import math
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from stableface.app.settings.schema import Settings
from stableface.app.workspace.writer import Writer
from stableface.core.errors import StablefaceError
from stableface.core.words import plural
from stableface.enrollment.draft import Draft, clear_draft
from stableface.models.engines.engine import Engine
from stableface.models.faces.samples import Sample
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.visits import kept_from
from stableface.models.inbox.cards import Card, all_cards, card_picture, expire_inbox, find_card
from stableface.models.inbox.evidence import Evidence, evidence_of, keep_evidence
from stableface.models.inbox.filing import Filing, Tracklet, Withdrawal, embed_again

Item = Tracklet | Withdrawal | Evidence

MOST_WAITING = 500  # in memory, while the gallery can't be written
MOST_REMEMBERED = 10_000  # tracklets: far more than are ever in view at once


class Owner(Protocol):
    """What the inbox needs of the workspace."""

    gallery: Gallery
    settings: Settings

    @property
    def engine(self) -> Engine: ...
    def read_settings(self) -> None: ...
    def flush_visits(self) -> None: ...


class Inbox:
    def __init__(self, owner: Owner, attempt: Callable[[Callable[[], None]], bool]) -> None:
        self._owner = owner
        self._gallery = owner.gallery
        self._writer = Writer[str, Item](owner.gallery, self._save, attempt, MOST_WAITING)
        self._filed: dict[str, int] = {}  # each tracklet's revision; the latest come last

    @property
    def is_on(self) -> bool:
        return self._owner.settings.inbox

    @property
    def privacy_notice(self) -> str:
        """What the user is told before they turn it on."""
        days = plural(self._owner.settings.inbox_days, "day")
        return (
            "The inbox keeps a few pictures of each stranger's face, with when and where they "
            "came; views of enrolled people that fit them poorly; and one small picture of each "
            f"logged visit. All of it stays on this computer, and is erased after {days} or when "
            "you turn the inbox off. Tell the people whom the cameras see."
        )

    def put(self, item: Item) -> None:
        """Never waits."""
        self._writer.put(item.id, item)

    def flush(self) -> None:
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()

    def cards(self) -> list[Card]:
        """The latest first."""
        return all_cards(self._gallery)

    def card(self, card: str) -> Card:
        return find_card(self._gallery, card)

    def picture(self, picture: int) -> Sample | None:
        return card_picture(self._gallery, picture)

    def pictures(self, card: Card) -> list[Sample]:
        with self._gallery.store.reading():
            return [*filter(None, map(self.picture, card.pictures))]

    def evidence(self, *visits: str) -> dict[str, bytes]:
        return evidence_of(self._gallery, visits)

    def draft(self, card: Card) -> Draft:
        """For nobody yet. It has only the pictures that this card had when it was read."""
        draft = clear_draft(self._owner.engine, ", ".join(card.cameras), self.pictures(card))
        if not draft.takes:
            raise StablefaceError("That card has changed, or has no clear picture. Look again.")
        return replace(draft, card=card.id)

    def expire(self) -> None:
        """What is too old, or all of it while the inbox is off."""
        settings = self._owner.settings
        oldest = time.time() - settings.inbox_days * 86_400 if settings.inbox else math.inf
        expire_inbox(self._gallery, max(oldest, kept_from(settings.retention_days)))

    def _save(self, batch: Mapping[str, Item]) -> None:
        items = batch.values()
        tracklets = [each for each in items if isinstance(each, Tracklet)]
        withdrawn = [each.id for each in items if isinstance(each, Withdrawal)]
        if evidence := [each for each in items if isinstance(each, Evidence)]:
            self._owner.flush_visits()
        engine = self._owner.engine
        tracklets = [each for each in tracklets if each.recipe == engine.spec.id]
        if new := [each for each in tracklets if each.id not in self._filed]:
            embed_again(self._gallery, engine)
        with self._gallery.store.writing() as db:
            # Under the lock, so that nothing follows the erasure by a program that turns it off.
            with suppress(StablefaceError):
                self._owner.read_settings()
            if not self.is_on:
                return
            keep_evidence(db, evidence)
            filing = Filing(db, engine.spec)
            for tracklet in tracklets:
                if tracklet.id in self._filed:
                    filing.extend(tracklet, tracklet.revision != self._filed[tracklet.id])
            for tracklet in new:
                filing.add(tracklet)
            filing.finish(withdrawn)
        for tracklet in tracklets:
            self._filed.pop(tracklet.id, None)
            self._filed[tracklet.id] = tracklet.revision
        while len(self._filed) > MOST_REMEMBERED:
            del self._filed[next(iter(self._filed))]
