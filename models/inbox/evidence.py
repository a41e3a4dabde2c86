"""One small picture a visit, by which the user can tell that it was somebody else's."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import cv2
from sqlite_utils import Database

from stableface.models.faces.pictures import shrunk
from stableface.models.faces.samples import Sample
from stableface.models.gallery.change import AMONG, VISITS_CHANGED, among
from stableface.models.gallery.gallery import Gallery

MOST_PICTURES = 5000
SCALE = 0.5  # of a sample


class Evidence(NamedTuple):
    id: str  # its visit's
    sample: Sample


def small_picture(sample: Sample) -> bytes:
    picture = shrunk(sample.picture(), SCALE)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def keep_evidence(db: Database, pictures: Iterable[Evidence]) -> None:
    """Only of visits that are in the log. When there are too many, the oldest go."""
    keep = "REPLACE INTO evidence (id, taken, jpeg) SELECT id, arrived, ? FROM visits WHERE id = ?"
    if rows := [(small_picture(each.sample), each.id) for each in pictures]:
        db.conn.executemany(keep, rows)
        surplus = "SELECT rowid FROM evidence ORDER BY taken DESC LIMIT -1 OFFSET ?"
        db.execute(f"DELETE FROM evidence WHERE rowid IN ({surplus})", [MOST_PICTURES])
        db.execute(VISITS_CHANGED)


def evidence_of(gallery: Gallery, visits: Collection[str]) -> dict[str, bytes]:
    """A JPEG for each of those visits that has one."""
    with gallery.store.reading() as db:
        return dict(db.execute(f"SELECT id, jpeg FROM evidence WHERE id {AMONG}", [among(visits)]))
