"""The two protocols of `stableface evaluate`: from folders of people to a table of stabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from stableface.app.enrolling import scan
from stableface.app.evaluation.report import STRANGER, Trial
from stableface.app.sources.kinds import NamedSource, Photo, Source, expand_source, person_folders
from stableface.app.sources.photos import read_photo
from stableface.core.arrays import Floats, floats
from stableface.core.errors import StablefaceError
from stableface.core.iss.measures import PAPER_MEASURES
from stableface.core.iss.naming import Calibration
from stableface.core.progress import Progress, Tell, counted
from stableface.enrollment.draft import Draft
from stableface.enrollment.takes import takes_of_one
from stableface.models.engines.engine import Engine, load_engine
from stableface.models.engines.spec import EngineSpec, shipped_spec
from stableface.models.gallery.names import name_key

STRANGERS = "strangers"  # the folder


@dataclass(frozen=True)
class Setup:
    engine: str
    measure: str
    space: str
    p: int
    m: int

    @classmethod
    def of(cls, engine: str, measure: str, space: str, p: int | None, m: int | None) -> Self:
        """Unless told otherwise, m leaves out as many directions as it does when shipped."""
        shipped = shipped_spec(engine, space).tuning
        p = p or shipped.p
        m = m or max(1, p - (shipped.p - shipped.m))
        if p > shipped.p:
            raise StablefaceError(f"{engine}'s face space has {shipped.p} dimensions. Lower --p.")
        if m >= p:
            raise StablefaceError(f"A stable space lies within the face space. Set --m below {p}.")
        return cls(engine, measure, space, p, m)

    def __str__(self) -> str:
        return (
            f"{self.engine} engine, {self.measure}, {self.space.upper()} face space, "
            f"p = {self.p}, m = {self.m}"
        )

    @property
    def spec(self) -> EngineSpec:
        return shipped_spec(self.engine, self.space).resized(self.p, self.m)

    @property
    def calibration(self) -> Calibration | None:
        """Only the product's own setup has one."""
        is_shipped = self == self.of(self.engine, "ISS4", "sga", None, None)
        return self.spec.calibration if is_shipped else None


class Probe(NamedTuple):
    photo: str
    folder: Path  # whose it is
    face: Floats  # (1, p), or (0, p) without a usable one


class Trials:
    def __init__(self, setup: Setup, progress: Progress, tell: Tell) -> None:
        self._setup = setup
        self._progress = progress
        self._tell = tell
        self._spec = setup.spec

    @cached_property
    def _engine(self) -> Engine:
        """As shipped, so that every setup is tried on the same faces."""
        return load_engine(self._setup.engine, self._progress)

    def enrol_and_probe(self, folder: Path) -> Trial:
        for part in ("enroll", "probe"):
            if not (folder / part).is_dir():
                raise StablefaceError(
                    f"{folder} has no {part}/. Make it, with a sub-folder a person, "
                    "or pass --folds 3 to split a plain folder of people."
                )
        names, faces = self._enrol(folder / "enroll")
        places = {name_key(name): place for place, name in enumerate(names)}
        truth = {
            each: places.get(name_key(each.name), STRANGER)
            for each in person_folders(folder / "probe")
        }
        if (folder / STRANGERS).is_dir():
            truth[folder / STRANGERS] = STRANGER
        probes = self._embed(list(truth))
        whose = np.array([truth[each.folder] for each in probes])
        if (whose == STRANGER).all():
            raise StablefaceError(
                "probe/ has no photo of anyone in enroll/. Name the folders alike."
            )
        stabilities = self._score(faces, probes)
        meant = {name_key(each.name) for each in person_folders(folder / "enroll")}
        given = any(name_key(each.folder.name) not in meant for each in probes)
        return Trial(names, [each.photo for each in probes], whose, stabilities, given)

    def cross_validate(self, folder: Path, count: int) -> Trial:
        """Each photo is a probe once, against everyone's photos in the other folds."""
        if (folder / "enroll").is_dir() and (folder / "probe").is_dir():
            raise StablefaceError(f"{folder} is already split. Leave out --folds.")
        probes = self._embed(person_folders(folder))
        random = np.random.default_rng(0)
        rows_of: dict[Path, list[int]] = {}
        for row in random.permutation(len(probes)).tolist():
            rows_of.setdefault(probes[row].folder, []).append(row)
        rows_of = dict(sorted(rows_of.items()))
        people = [each for each in rows_of if self._can_be_split(each, probes, rows_of[each])]
        if not people:
            raise StablefaceError(f"Nobody in {folder} has two usable photos. Add more.")

        # Dealt like cards, person after person, so that the folds keep everyone's proportion.
        # Usable faces come first, so that no one fold gets all of a person's.
        folds = np.empty(len(probes), np.int64)
        truth = np.full(len(probes), STRANGER)
        dealt = [
            row
            for rows in rows_of.values()
            for row in sorted(rows, key=lambda row: not len(probes[row].face))
        ]
        folds[dealt] = np.arange(len(probes)) % count
        for place, person in enumerate(people):
            truth[rows_of[person]] = place
        stabilities = np.empty((len(probes), len(people)), np.float32)
        for fold in range(count):
            faces = [
                np.vstack([probes[row].face for row in rows_of[each] if folds[row] != fold])
                for each in people
            ]
            held_out = np.flatnonzero(folds == fold)
            stabilities[held_out] = self._score(faces, [probes[row] for row in held_out])
        names = [each.name for each in people]
        photos = [each.photo for each in probes]
        return Trial(names, photos, truth, stabilities, folder / STRANGERS in rows_of, folds)

    def _can_be_split(self, folder: Path, probes: Sequence[Probe], rows: Sequence[int]) -> bool:
        if folder.name == STRANGERS:
            return False
        if not (enough := sum(len(probes[row].face) for row in rows) > 1):
            self._tell(f"{folder.name} counts as a stranger, for want of two usable photos.")
        return enough

    def _enrol(self, folder: Path) -> tuple[list[str], list[Floats]]:
        """As `enroll --yes` would: the folder says who it is."""
        names = []
        faces = []
        variant = replace(self._engine, spec=self._spec)
        for each in person_folders(folder):
            try:
                sources = [*map(NamedSource.of, expand_source(str(each)))]
                found = scan(self._engine, sources, "Enrolling", self._progress, self._tell)
                draft = Draft(self._engine, each.name)
                takes = takes_of_one(found, draft.faces, self._tell, trusting=True)
            except StablefaceError as error:
                self._tell(f"{each.name} was not enrolled. {error}")
            else:
                names.append(each.name)
                faces.append(replace(draft, takes=takes).under(variant).faces)
        if not names:
            raise StablefaceError(f"Nobody in {folder} could be enrolled. Use clearer pictures.")
        return names, faces

    def _embed(self, folders: Sequence[Path]) -> list[Probe]:
        sources: list[tuple[Source, Path]] = []
        for folder in folders:
            try:
                sources += [(each, folder) for each in expand_source(str(folder))]
            except StablefaceError as error:
                self._tell(f"Skipped: {error}")
        probes = []
        for source, folder in counted(sources, "Reading photos", self._progress):
            try:
                if not isinstance(source, Photo):
                    raise StablefaceError(f"{source.label} is not a photo.")
                picture = read_photo(source.path)
            except StablefaceError as error:
                self._tell(f"Skipped: {error}")
            else:
                face = self._spec.space.project(self._engine.main_face(picture))
                probes.append(Probe(source.label, folder, face))
        return probes

    def _score(self, faces: Sequence[Floats], probes: Sequence[Probe]) -> Floats:
        """Trains a subnet on each person's faces. (probes, people)"""
        spec = self._spec
        subnets = [spec.train(each) for each in counted(faces, "Training", self._progress)]
        if self._setup.measure in PAPER_MEASURES:
            measure = PAPER_MEASURES[self._setup.measure](subnets, faces)
        else:
            measure = spec.isnn(floats([*map(spec.template, subnets)])).stability
        stabilities = np.full((len(probes), len(faces)), -np.inf, np.float32)
        for row, probe in enumerate(probes):
            if len(probe.face):
                stabilities[row] = measure(probe.face)[0]
        return stabilities
