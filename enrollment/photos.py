"""From photos to the samples of one person: the one who is in most of them."""

import numpy as np

from core.arrays import Floats, Picture, evenly, floats
from core.errors import StablefaceError
from enrollment.candidate import Candidate, Shot, by_prominence, prominence
from enrollment.enrolment import Enrolment, NoUsableFace
from models.faces.quality import assess
from models.faces.samples import Take, cut_sample

CLEARLY_MORE = 1.25  # prominent, for one face to be the subject rather than another
MOST_FACES_A_PHOTO = 12  # the most prominent; nobody is enrolled from the back of a crowd
MOST_WITNESSES = 60  # photos that are asked who recurs, so that the cost stays linear


class PhotoPicker:
    def __init__(self, enrolment: Enrolment) -> None:
        self._enrolment, self._engine = enrolment, enrolment.engine
        self._photos: list[tuple[str, list[Shot]]] = []
        self.strays: list[str] = []  # after `finish`: photos that show only other people

    def __len__(self) -> int:
        return len(self._photos)

    def add(self, picture: Picture, source: str) -> None:
        faces = by_prominence(picture, self._engine.vision.find(picture))
        qualities = [assess(picture, face) for face in faces[:MOST_FACES_A_PHOTO]]
        shots = []
        for face, quality in zip(faces, qualities, strict=False):
            if quality.flaw is None:
                others = [other for other in faces if other is not face]
                sample = cut_sample(picture, face, others, None, quality.weight)
                vectors = self._engine.vectors(sample)
                shots.append(Shot(sample, vectors, quality.look, prominence(picture, face)))
        # If the photo's subject is unusable, a passer-by must not stand in for them.
        if not shots or CLEARLY_MORE * 2 * shots[0].prominence < prominence(picture, faces[0]):
            raise NoUsableFace(source, *[f"the face is {each.flaw}" for each in qualities[:1]])
        self._photos.append((source, shots))

    def finish(self) -> Take:
        recipe = self._engine.recipe
        subject = self._subject()
        for _ in range(2):  # the mean of the first picks judges the photos better than one face
            picks = [self._pick(shots, subject) for _, shots in self._photos]
            subject = _faces([shot for shot in picks if shot]).mean(axis=0)
        kept = Candidate()
        for (source, _), shot in zip(self._photos, picks, strict=True):
            if shot:
                kept.add(shot)
            else:
                self.strays.append(source)
        self._enrolment.practise(kept.faces, recipe.tuning.steps // 10)
        count = len(kept.shots)
        return kept.take(f"{count} photos" if len(self._photos) > 1 else self._photos[0][0])

    def _pick(self, shots: list[Shot], subject: Floats) -> Shot | None:
        recipe = self._engine.recipe
        likeness = recipe.strangers.likeness(_faces(shots), subject[None])[:, 0]
        best = int(likeness.argmax())
        # Any face but the photo's main one needs the stronger case.
        if likeness[best] > max(recipe.calibration.plausible, likeness[0]):
            return shots[best]
        return shots[0] if likeness[0] > recipe.calibration.doubt else None

    def _subject(self) -> Floats:
        """The face that the most photos, and the person's earlier samples, vouch for."""
        recipe, known = self._engine.recipe, self._enrolment.faces
        photos = self._photos[evenly(len(self._photos), MOST_WITNESSES)]
        shots = [shot for _, each in photos for shot in each]
        faces = _faces(shots)
        alike = recipe.strangers.likeness(faces, faces) > recipe.calibration.plausible
        starts = np.cumsum([0] + [len(each) for _, each in photos[:-1]])
        votes = np.logical_or.reduceat(alike, starts, axis=1).sum(axis=1)
        if len(known):
            likeness = recipe.strangers.likeness(faces, known.mean(axis=0)[None])[:, 0]
            votes += len(photos) * (likeness > recipe.calibration.threshold)
        leaders = sorted(np.flatnonzero(votes == votes.max()), key=lambda i: -shots[i].prominence)
        first = leaders[0]
        photo_of = np.searchsorted(starts, np.arange(len(shots)), side="right") - 1
        for rival in leaders[1:]:
            close = CLEARLY_MORE * shots[rival].prominence > shots[first].prominence
            if close and photo_of[rival] == photo_of[first]:
                raise StablefaceError(
                    f"{photos[photo_of[first]][0]} shows several people, and it isn't clear whom "
                    "to enrol. Crop it, or add a photo of the person alone."
                )
        return floats(shots[first].vectors[0])


def _faces(shots: list[Shot]) -> Floats:
    return np.array([shot.vectors[0] for shot in shots])
