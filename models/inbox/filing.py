"""Putting what the cameras have kept of each face on the right card."""

import math
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from stableface.core.arrays import Floats, floats
from stableface.core.iss.isnn import FEW, directions
from stableface.models.engines.engine import Engine
from stableface.models.engines.spec import EngineSpec
from stableface.models.faces.best_shots import BestShot
from stableface.models.faces.samples import face_to_json
from stableface.models.gallery.change import AMONG, INBOX_CHANGED, among
from stableface.models.gallery.gallery import Gallery
from stableface.models.gallery.names import stored_source
from stableface.models.gallery.packing import pack, unpack
from stableface.models.inbox.cards import DROP_THE_FACELESS, PICTURES, card_picture

VISITOR_PICTURES, LOOK_PICTURES = 8, 16  # on a card. A look is learnt beside a whole recording.
MOST_PICTURES, MOST_TRACKLETS = 2000, 20_000  # on all cards together

INSERT = """
INSERT INTO tracklets VALUES (:id, :card, :person, COALESCE((
    SELECT visit FROM tracklets WHERE card = :card AND camera = :camera
        AND departed > :since AND arrived <= :last
), :id), :camera, :first, :last, :checked)"""
EXTEND = """UPDATE tracklets SET departed = MAX(departed, :last), checked = checked OR :checked
            WHERE id = :id"""
CARD = """SELECT card, (SELECT COUNT(*) FROM tracklets WHERE card = own.card) = 1
          FROM tracklets AS own WHERE id = ?"""
# Each visit's best picture comes before any visit's second, and later visits before earlier ones.
THIN_OUT = f"""
DELETE FROM card_pictures WHERE id IN (
    SELECT card_pictures.id FROM {PICTURES} WHERE card = ?
    ORDER BY ROW_NUMBER() OVER (PARTITION BY visit ORDER BY quality DESC), arrived DESC
    LIMIT -1 OFFSET ?
)"""
# Passers-by go before new looks and those who came again, and each kind the oldest first.
MAKE_ROOM = """
DELETE FROM tracklets WHERE card IN (SELECT card FROM (
    SELECT card, SUM(pictures) OVER (ORDER BY rank DESC, card) AS so_far FROM (
        SELECT card, COUNT(card_pictures.id) AS pictures,
            MAX(departed) + 86400 * (person IS NOT NULL OR COUNT(DISTINCT visit) > 1) AS rank
        FROM tracklets LEFT JOIN card_pictures ON tracklet = tracklets.id GROUP BY card
    )
) WHERE so_far > ?)"""
DROP_THE_OLDEST = """
DELETE FROM tracklets WHERE id NOT IN (SELECT tracklet FROM card_pictures)
    AND rowid IN (SELECT rowid FROM tracklets ORDER BY departed DESC LIMIT -1 OFFSET ?)"""


@dataclass(frozen=True)
class Tracklet:
    """One face before one camera, for as long as it was surely the same."""

    id: str
    person: str | None  # whose new look it is; a stranger has none
    camera: str
    first: float  # seconds since the epoch
    last: float
    checked: bool
    shots: Sequence[BestShot]
    revision: int  # of those
    recipe: str  # the spec that embedded them
    beside: Collection[str] = ()  # the tracklets that were in view with it
    since: float = math.inf  # it goes on with a visit of its card's that ended after this

    @property
    def centre(self) -> Floats:
        return floats(np.mean([each.y for each in self.shots], axis=0))


class Withdrawal(NamedTuple):
    """Of a tracklet whose face has proved to be a picture, or somebody who is enrolled."""

    id: str


def matching_card(centre: Floats, cards: Mapping[str, Floats], spec: EngineSpec) -> str | None:
    """By mean faces (p,). It takes far more than a name does: a split costs only a second card."""
    if not cards:
        return None
    centres = directions(floats([*cards.values()]))
    nearest = np.argsort(-np.vecdot(centres, centre))[:FEW]
    (fits,) = spec.cohort.likeness(centre[None], centres[nearest])
    is_sure = fits.max() > spec.calibration.certain + spec.calibration.caution
    return [*cards][int(nearest[fits.argmax()])] if is_sure else None


def embed_again(gallery: Gallery, engine: Engine) -> None:
    """The cards' pictures that another engine has embedded, outside the write lock."""
    with gallery.store.reading() as db:
        query = "SELECT id FROM card_pictures WHERE recipe != ?"
        stale = [picture for (picture,) in db.execute(query, [engine.spec.id])]
    rows = []
    for picture in stale:
        sample = card_picture(gallery, picture)
        rows.append((engine.spec.id, pack(engine.vectors(sample)) if sample else b"", picture))
    if rows:
        with gallery.store.writing() as db:
            update = "UPDATE card_pictures SET recipe = ?, vector = ? WHERE id = ?"
            db.conn.executemany(update, rows)


class Filing:
    """Within one transaction."""

    def __init__(self, db: Database, spec: EngineSpec) -> None:
        self._db = db
        self._spec = spec
        self._centres: dict[str | None, dict[str, Floats]] = {}  # by person, then by card
        self._has_grown = False

    def add(self, tracklet: Tracklet) -> None:
        query = "SELECT 1 FROM people WHERE id = ?"
        if not tracklet.person or self._db.execute(query, [tracklet.person]).fetchone():
            self._insert(tracklet, self._other_card(tracklet) or secrets.token_hex(4))

    def extend(self, tracklet: Tracklet, has_new_pictures: bool) -> None:
        """One that has been named, dismissed or dropped meanwhile stays so."""
        db = self._db
        db.execute(EXTEND, _times(tracklet))
        if not has_new_pictures or not (found := db.execute(CARD, [tracklet.id]).fetchone()):
            return
        card, is_alone = found
        # Somebody who comes nearer may match a card that their first glimpse didn't.
        if is_alone and (other := self._other_card(tracklet)):
            db.execute("DELETE FROM tracklets WHERE id = ?", [tracklet.id])
            self._centres[tracklet.person].pop(card, None)
            self._insert(tracklet, other)
        elif matching_card(tracklet.centre, self._read("card = ?", card), self._spec):
            self._keep_pictures(tracklet, card)

    def finish(self, withdrawn: Collection[str]) -> None:
        db = self._db
        db.execute(f"DELETE FROM tracklets WHERE id {AMONG}", [among(withdrawn)])
        if self._has_grown:
            if db.table("card_pictures").count > MOST_PICTURES:
                db.execute(MAKE_ROOM, [MOST_PICTURES])
            db.execute(DROP_THE_OLDEST, [MOST_TRACKLETS])
        if self._has_grown or withdrawn:
            db.execute(DROP_THE_FACELESS)
        db.execute(INBOX_CHANGED)

    def _other_card(self, tracklet: Tracklet) -> str | None:
        """That it surely matches, unless that one was in view beside it."""
        person = tracklet.person
        if person not in self._centres:
            self._centres[person] = self._read("person IS ?", person)
        query = f"SELECT card FROM tracklets WHERE id {AMONG}"
        rows = self._db.execute(query, [among([tracklet.id, *tracklet.beside])])
        barred = {card for (card,) in rows}
        cards = {card: each for card, each in self._centres[person].items() if card not in barred}
        return matching_card(tracklet.centre, cards, self._spec)

    def _insert(self, tracklet: Tracklet, card: str) -> None:
        row = {"card": card, "person": tracklet.person, "camera": stored_source(tracklet.camera)}
        self._db.execute(INSERT, _times(tracklet) | row | {"since": tracklet.since})
        self._keep_pictures(tracklet, card)

    def _keep_pictures(self, tracklet: Tracklet, card: str) -> None:
        db = self._db
        query = "SELECT time, id FROM card_pictures WHERE tracklet = ?"
        replaced = dict(db.execute(query, [tracklet.id]))
        insert = """INSERT INTO card_pictures (tracklet, recipe, vector, time, quality, face, jpeg)
                    VALUES (?, ?, ?, ?, ?, ?, ?)"""
        for shot in tracklet.shots:
            sample = shot.sample
            if replaced.pop(sample.time, None) is None:
                picture = sample.time, sample.quality, face_to_json(sample.face), sample.jpeg
                db.execute(insert, [tracklet.id, self._spec.id, pack(shot.y), *picture])
        db.execute(f"DELETE FROM card_pictures WHERE id {AMONG}", [among(replaced.values())])
        db.execute(THIN_OUT, [card, LOOK_PICTURES if tracklet.person else VISITOR_PICTURES])
        if tracklet.person in self._centres:
            self._centres[tracklet.person] |= self._read("card = ?", card)
        self._has_grown = True

    def _read(self, where: str, argument: str | None) -> dict[str, Floats]:
        """Each card's mean face."""
        query = f"SELECT card, vector FROM {PICTURES} WHERE recipe = ? AND {where}"
        faces = defaultdict(list)
        for card, blob in self._db.execute(query, [self._spec.id, argument]):
            if (y := unpack(blob)) is not None and len(y):
                faces[card].append(y)
        return {card: floats(sum(ys) / len(ys)) for card, ys in faces.items()}


def _times(tracklet: Tracklet) -> dict[str, object]:
    times = {"first": int(tracklet.first), "last": int(tracklet.last)}
    return {"id": tracklet.id, "checked": tracklet.checked, **times}
