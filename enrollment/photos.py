"""From photos to the samples of each person in them."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from stableface.core.arrays import Picture
from stableface.core.quality import Flaw
from stableface.core.words import plural
from stableface.enrollment.cluster import DOMINANT, Cluster, Shot, prominence, shoot
from stableface.enrollment.clustering import Clustering, NoUsableFace, joined
from stableface.models.engines.engine import Engine
from stableface.models.faces.quality import assess

MOST_FACES_A_PHOTO = 12  # the most prominent; nobody is enrolled from the back of a crowd
BATCH = 500  # faces are grouped as they come, so that the cost stays linear
MOST_CLUSTERS = 500

log = logging.getLogger(__name__)


def shots_in(engine: Engine, picture: Picture, source: str) -> list[Shot]:
    """Of a photo's usable faces. Raises NoUsableFace."""
    upright = engine.find_upright(picture)
    picture = upright.picture
    faces = sorted(upright.faces, key=lambda face: -prominence(picture, face))
    shots = []
    flaws = []
    for face in faces[:MOST_FACES_A_PHOTO]:
        quality = assess(picture, face)
        shot = None if quality.flaw else shoot(engine, picture, face, faces, quality)
        if shot and len(shot.vectors):
            beside = DOMINANT * shot.prominence <= prominence(picture, faces[0])
            shots.append(replace(shot, beside=beside))
        else:
            flaws.append(quality.flaw or Flaw.UNCLEAR)
            log.debug("photo: a face of %.0f px is passed over: %s", face.box.size, flaws[-1])
    # If the photo's subject is unusable, a passer-by must not stand in for them.
    if all(shot.beside for shot in shots):
        raise NoUsableFace(source, *flaws[:1])
    return shots


class PhotoPicker:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._photos: list[str] = []
        self._clusters: list[Cluster] = []
        self._waiting: list[Cluster] = []

    def __len__(self) -> int:
        return len(self._photos)

    def add(self, shots: Sequence[Shot], source: str) -> None:
        self._photos.append(source)
        self._waiting += [Cluster([shot], [(source, 0)]) for shot in shots]
        if len(self._waiting) >= BATCH:
            self._group()

    def finish(self) -> Clustering:
        self._group()
        source = plural(len(self), "photo") if len(self) > 1 else self._photos[0]
        return Clustering(source, self._engine.spec, self._clusters, self._photos)

    def _group(self) -> None:
        everyone = joined(self._clusters + self._waiting, self._engine.spec)
        self._clusters = everyone[:MOST_CLUSTERS]
        self._waiting = []
