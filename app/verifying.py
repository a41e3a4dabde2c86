"""Whether two photos show one person, by the rule that lets two photos share a name."""

from dataclasses import dataclass

from stableface.app.sources.kinds import Photo, Source
from stableface.app.sources.photos import open_photo
from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, Tell
from stableface.enrollment.clustering import SeveralPeople
from stableface.enrollment.one_person import likeness
from stableface.enrollment.photos import PhotoPicker, shots_in
from stableface.models.engines.engine import Engine, load_engine
from stableface.models.engines.table import DEFAULT_ENGINE


@dataclass(frozen=True)
class Verification:
    same: bool
    similarity: float  # 1 for identical faces, and about 0 or less for two people
    threshold: float  # above which it is the same person

    def __bool__(self) -> bool:
        """Or `if verify(a, b)` would let everyone in."""
        return self.same


def compare(first: Source, second: Source, progress: Progress, tell: Tell) -> Verification:
    """Never with `classic`, which can't tell one person's photos from two people's."""
    engine = load_engine(DEFAULT_ENGINE, progress)
    faces = [main_face(engine, each, tell) for each in (first, second)]
    similarity = float(likeness(faces[:1], faces[1:], engine.spec)[0, 0])
    threshold = engine.spec.calibration.threshold
    return Verification(similarity > threshold, round(similarity, 4), threshold)


def main_face(engine: Engine, source: Source, tell: Tell) -> Floats:
    """The y of the face that `enroll` would take from the photo. (1, p)"""
    if not isinstance(source, Photo):
        raise StablefaceError(f"{source.label} is not a photo. Give two photos.")
    picker = PhotoPicker(engine)
    picker.add(shots_in(engine, open_photo(source, tell).picture, source.label), source.label)
    try:
        return picker.finish().subject().faces
    except SeveralPeople:
        raise SeveralPeople(
            f"{source.label} shows several people, and none is clearly the one meant. Crop it."
        ) from None
