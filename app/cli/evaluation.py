"""Measuring accuracy on a user's own people: enroll/, probe/ and strangers/."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from app.sources.kinds import Photo, expand_source, person_folders
from app.sources.media import read_photo
from app.workspace.gathering import Tell, gather
from core.arrays import Floats, Picture, floats
from core.errors import StablefaceError
from core.iss.measures import PAPER_MEASURES, Measure
from core.iss.naming import choose
from core.progress import Progress, counted
from enrollment.candidate import by_prominence
from enrollment.enrolment import Enrolment
from models.engines.engine import Engine
from models.faces.quality import assess
from models.gallery.gallery import Gallery
from models.gallery.names import name_key
from models.gallery.snapshot import derive, load_snapshot

STRANGER = -1
STRANGER_RATES = (0, 0.1, 0.5, 1, 2, 5, 10, 20, 50)  # percent


@dataclass(frozen=True)
class Trial:
    names: Sequence[str]
    truth: NDArray[np.int64]  # (photos,): an index into the names, or STRANGER
    stabilities: Floats  # (photos, people); -inf for a photo without a usable face


@dataclass(frozen=True)
class Rates:
    """In percent."""

    named_right: float
    named_wrong: float
    strangers_named: float | None


@dataclass(frozen=True)
class Report:
    people: int
    probes: int
    without_a_face: int
    strangers: int
    strangers_are_probes: bool  # each tried with its own person left out, for want of real ones
    ranks: list[float]  # percent of probes whose person is among the first 1, 2 and 3
    as_shipped: Rates | None  # at the product's own threshold, which only ISS4 on the SGA has
    curve: list[Rates]
    confusions: list[dict[str, str | int]]


def main_face(picture: Picture, engine: Engine) -> Floats:
    """x for the face that a photo is of (1, n), or (0, n) if it has no usable one."""
    faces = by_prominence(picture, engine.vision.find(picture))
    usable = [face for face in faces[:1] if assess(picture, face).flaw is None]
    return engine.vision.describe(picture, usable)


def run_trial(folder: Path, engine: Engine, measure: str, progress: Progress, tell: Tell) -> Trial:
    for part in ("enroll", "probe"):
        if not (folder / part).is_dir():
            raise StablefaceError(f"{folder} has no {part}/. Make it, with a sub-folder a person.")
    names, score = _enrolled(folder / "enroll", engine, measure, progress, tell)
    places = {name_key(name): place for place, name in enumerate(names)}
    groups = {
        each: places.get(name_key(each.name), STRANGER) for each in person_folders(folder / "probe")
    }
    if (folder / "strangers").is_dir():
        groups[folder / "strangers"] = STRANGER
    photos = []
    for group, place in groups.items():
        try:
            photos += [(each, place) for each in expand_source(str(group))]
        except StablefaceError as error:
            tell(f"Skipped: {error}")

    truth, rows = [], []
    for photo, place in counted(photos, "Identifying", progress):
        try:
            if not isinstance(photo, Photo):
                raise StablefaceError(f"{photo.label} is not a photo.")
            ys = engine.recipe.space.project(main_face(read_photo(photo.path), engine))
        except StablefaceError as error:
            tell(f"Skipped: {error}")
            continue
        truth.append(place)
        rows.append(score(ys)[0] if len(ys) else np.full(len(names), -np.inf))
    if all(place == STRANGER for place in truth):
        raise StablefaceError("probe/ has no photo of anyone in enroll/. Name the folders alike.")
    return Trial(names, np.array(truth), floats(rows))


def _enrolled(
    folder: Path, engine: Engine, measure: str, progress: Progress, tell: Tell
) -> tuple[Sequence[str], Measure]:
    with TemporaryDirectory(prefix="stableface-") as scratch, Gallery(Path(scratch)) as gallery:
        for each in person_folders(folder):
            try:
                enrolment = Enrolment(gallery, engine, each.name)
                gather(enrolment, expand_source(str(each)), progress, tell)
                enrolment.save(gallery)
            except StablefaceError as error:
                tell(f"{each.name} was not enrolled. {error}")
        snapshot = load_snapshot(gallery, engine)
        if not snapshot.ids:
            raise StablefaceError(f"Nobody in {folder} could be enrolled. Use clearer pictures.")
        if measure not in PAPER_MEASURES:
            return snapshot.names, snapshot.isnn.stability
        faces = [derive(gallery, engine, person).faces for person in snapshot.ids]
    return snapshot.names, PAPER_MEASURES[measure]([*map(engine.recipe.train, faces)], faces)


def summarise(trial: Trial, threshold: float | None) -> Report:
    is_known = trial.truth != STRANGER
    known, truth, strangers = (
        trial.stabilities[is_known],
        trial.truth[is_known],
        trial.stabilities[~is_known],
    )
    own = known[np.arange(len(known)), truth]
    left_out = not len(strangers) and len(trial.names) > 1
    if left_out:
        strangers = known.copy()
        strangers[np.arange(len(known)), truth] = -np.inf
    right, found = known.argmax(axis=1) == truth, np.isfinite(own)

    def rates(named: NDArray[np.bool_], strangers_named: NDArray[np.bool_]) -> Rates:
        leak = _percent(strangers_named) if len(strangers) else None
        return Rates(_percent(named & right), _percent(named & ~right), leak)

    def shipped(rows: Floats) -> NDArray[np.bool_]:
        thresholds = np.full(1, threshold, np.float32)
        return np.array([choose(row[None], thresholds) != [None] for row in rows], np.bool_)

    tops = np.sort(strangers.max(axis=1))[::-1]
    thresholds = [tops[int(len(tops) * rate / 100)] for rate in STRANGER_RATES if len(tops)]
    curve = [rates(known.max(axis=1) > each, tops > each) for each in dict.fromkeys(thresholds)]
    mistakes = Counter(
        zip(truth[found & ~right], known.argmax(axis=1)[found & ~right], strict=True)
    )
    return Report(
        people=len(trial.names),
        probes=len(known),
        without_a_face=int((~found).sum()),
        strangers=len(strangers),
        strangers_are_probes=left_out,
        ranks=[_percent(found & ((known > own[:, None]).sum(axis=1) < rank)) for rank in (1, 2, 3)],
        as_shipped=None if threshold is None else rates(shipped(known), shipped(strangers)),
        curve=curve,
        confusions=[
            {"person": trial.names[person], "closest": trial.names[other], "photos": count}
            for (person, other), count in mistakes.most_common()
        ],
    )


def _percent(flags: NDArray[np.bool_]) -> float:
    return round(100 * float(flags.mean()), 2)
