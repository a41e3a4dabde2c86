"""Reading the inbox's cards, and the ways in which they leave it. A card is its tracklets."""

import uuid
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from stableface.core.errors import StablefaceError
from stableface.models.faces.samples import Sample, face_from_json
from stableface.models.gallery.change import AMONG, INBOX_CHANGED, VISITS_CHANGED, Change, among
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.names import printable
from stableface.models.gallery.visits import local
from stableface.models.inbox.evidence import small_picture

PICTURES = "card_pictures JOIN tracklets ON tracklet = tracklets.id"
VISITS = """SELECT card, person, visit, camera, MIN(arrived), MAX(departed), MAX(checked)
            FROM tracklets WHERE {} GROUP BY card, visit ORDER BY MIN(arrived)"""
DROP_THE_FACELESS = f"DELETE FROM tracklets WHERE card NOT IN (SELECT card FROM {PICTURES})"


class CardGone(StablefaceError):
    def __init__(self, card: str) -> None:
        super().__init__(f"The inbox has no card {card}. It may have been dealt with, or expired.")


class CardVisit(NamedTuple):
    camera: str
    first: datetime  # in local time
    last: datetime
    checked: bool


@dataclass(frozen=True)
class Card:
    id: str
    person: str | None  # whose new look it is; a visitor has none
    visits: Sequence[CardVisit]  # the oldest first
    pictures: Sequence[int]  # the best first

    @property
    def kind(self) -> Literal["visitor", "look"]:
        return "look" if self.person else "visitor"

    @property
    def first_seen(self) -> datetime:
        return self.visits[0].first

    @property
    def last_seen(self) -> datetime:
        return max(each.last for each in self.visits)

    @property
    def cameras(self) -> list[str]:
        return list(dict.fromkeys(each.camera for each in self.visits))


def all_cards(gallery: Gallery) -> list[Card]:
    """The latest to arrive first, so that none moves while its visit goes on."""
    return sorted(_cards(gallery, "1"), key=lambda each: each.visits[-1].first)[::-1]


def find_card(gallery: Gallery, card: str) -> Card:
    for found in _cards(gallery, "card = ?", printable(card).strip().lower()):
        return found
    raise CardGone(card)


def count_cards(gallery: Gallery) -> int:
    with gallery.store.reading() as db:
        return int(db.execute(f"SELECT COUNT(DISTINCT card) FROM {PICTURES}").fetchone()[0])


def card_of(gallery: Gallery, tracklet: str) -> str | None:
    with gallery.store.reading() as db:
        query = "SELECT MAX(card) FROM tracklets WHERE id = ?"
        card: str | None = db.execute(query, [tracklet]).fetchone()[0]
    return card


def card_picture(gallery: Gallery, picture: int) -> Sample | None:
    """None if it is gone or damaged."""
    query = "SELECT jpeg, face, time, quality FROM card_pictures WHERE id = ?"
    with gallery.store.reading() as db, suppress(OSError, ValueError, TypeError, KeyError):
        for jpeg, face, time, quality in db.execute(query, [picture]).fetchall():
            sample = Sample(jpeg, face_from_json(face), time, quality)
            sample.picture()
            return sample
    return None


def dismiss(gallery: Gallery, *cards: str) -> Change:
    with gallery.changing() as change:
        found = [find_card(gallery, each) for each in cards]
        change.sentence = "Dismissed a visitor."
        if len(found) > 1:
            change.sentence = f"Dismissed {len(found)} cards."
        elif person := found[0].person:
            change.sentence = f"Dismissed a new look of {gallery.person(person).name}."
        _remove(change, *found)
    return change


def give_card(gallery: Gallery, change: Change, card: str, person: str) -> int:
    """Once its pictures are the person's. Returns how many visits became theirs."""
    found = find_card(gallery, card)
    # The visits of a new look are in the log already.
    visits = change.db.execute(VISITS.format("card = ? AND person IS NULL"), [card]).fetchall()
    best = f"SELECT card_pictures.id FROM {PICTURES} WHERE visit = ? ORDER BY quality DESC LIMIT 1"
    for _, _, visit, camera, arrived, departed, checked in visits:
        times = {"arrived": arrived, "departed": departed}
        key = change.insert(
            "visits", id=uuid.uuid4().hex, person=person, camera=camera, checked=checked, **times
        )
        for (picture,) in change.db.execute(best, [visit]).fetchall():
            if sample := card_picture(gallery, picture):
                change.insert("evidence", id=key, taken=arrived, jpeg=small_picture(sample))
    _remove(change, found)
    return len(visits)


def expire_inbox(gallery: Gallery, cutoff: float) -> None:
    """All that is older than `cutoff`, in seconds since the epoch."""
    expired = {"tracklets": "arrived < :cutoff", "evidence": "taken < :cutoff"}
    then = [DROP_THE_FACELESS, INBOX_CHANGED, VISITS_CHANGED]
    gallery.store.purge(expired, {"cutoff": cutoff}, then)


def _remove(change: Change, *cards: Card) -> None:
    change.touch(*(each.person for each in cards if each.person))
    change.delete("tracklets", f"card {AMONG}", among(each.id for each in cards))


def _cards(gallery: Gallery, where: str, *arguments: str) -> list[Card]:
    people = {}
    visits = defaultdict(list)
    pictures = defaultdict(list)
    best_first = (
        f"SELECT card, card_pictures.id FROM {PICTURES} WHERE {where} ORDER BY quality DESC"
    )
    with gallery.store.reading() as db:
        rows = db.execute(VISITS.format(where), arguments).fetchall()
        for card, picture in db.execute(best_first, arguments):
            pictures[card].append(picture)
    for card, person, _, camera, arrived, departed, checked in rows:
        people[card] = person
        visits[card].append(CardVisit(camera, local(arrived), local(departed), bool(checked)))
    return [Card(card, people[card], visits[card], theirs) for card, theirs in pictures.items()]
