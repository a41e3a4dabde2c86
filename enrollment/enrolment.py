"""One person's enrolment: takes from any sources, a subnet that grows with them, and one save."""

import numpy as np

from core.arrays import Floats, evenly
from core.errors import StablefaceError
from core.iss.isnn import Isnn
from models.engines.engine import Engine
from models.faces.samples import Take
from models.gallery.change import Change
from models.gallery.gallery import Gallery
from models.gallery.snapshot import Snapshot, derive

STEPS_A_SAMPLE = 32
FACES_COMPARED = 24


class NoUsableFace(StablefaceError):
    def __init__(self, source: str, why: str = "none was found") -> None:
        super().__init__(f"No usable face in {source}: {why}. Use a closer, sharper picture.")


class Enrolment:
    """Holds no connection, so it can pass between threads. Nothing is written before `save`."""

    def __init__(self, gallery: Gallery, engine: Engine, name: str) -> None:
        self.engine, self.name = engine, name
        self.takes: list[Take] = []
        self.faces: Floats = np.empty((0, engine.recipe.tuning.p), np.float32)  # old and new
        self._had, start = 0, None
        if person := gallery.find(name):
            derived = derive(gallery, engine, person.id)
            self.name, self.faces, self._had = person.name, derived.faces, len(derived.vectors)
            start = derived.subnet
        self._learner = engine.recipe.learner(start)

    @property
    def is_new(self) -> bool:
        return not self._had

    def practise(self, faces: Floats, steps: int = STEPS_A_SAMPLE) -> None:
        """Train on the faces of a recording that is under way, shuffled in with the others."""
        self._learner.replay(np.vstack([self.faces, faces]), steps)

    def add(self, take: Take) -> None:
        self.takes.append(take)
        self.faces = np.vstack([self.faces, take.faces])

    def is_foreign(self, take: Take) -> bool:
        """Whether the take clearly shows somebody other than the faces so far."""
        if not len(self.faces):
            return False
        recipe = self.engine.recipe
        subnet = recipe.train(self.faces)
        isnn = Isnn([subnet], [recipe.strangers.clearance(subnet)], recipe.strangers)
        # The more that is known of a person, the sooner another face is clearly not theirs.
        well_known = len(self.faces) >= 10
        least = recipe.calibration.plausible if well_known else recipe.calibration.doubt
        return bool(np.median(isnn.stability(take.faces)) < least)

    def save(self, gallery: Gallery) -> Change:
        """After a failure it can be called again."""
        from app.workspace.saving import save_drafts
        from enrollment.draft import Draft

        person = gallery.find(self.name)
        draft = Draft(self.engine, self.name, person and person.id, self.takes, True, self._learner)
        return save_drafts(gallery, self.engine, [draft])


def resemblances(faces: Floats, snapshot: Snapshot) -> list[tuple[str, float]]:
    """Everyone's name and their typical stability for these faces, the closest first."""
    some = faces[evenly(len(faces), FACES_COMPARED)]
    typical = np.median(snapshot.isnn.stability(some), axis=0)
    return [(snapshot.names[index], float(typical[index])) for index in np.argsort(-typical)]


def lookalike(faces: Floats, snapshot: Snapshot, engine: Engine, besides: str) -> str | None:
    """Someone enrolled whose name these faces would get."""
    threshold = engine.recipe.calibration.threshold_for(len(snapshot.names))
    matches = (name for name, stability in resemblances(faces, snapshot) if stability > threshold)
    return next((name for name in matches if name != besides), None)
