"""A scratch gallery of generated people, enrolled through the real pipeline."""

from pathlib import Path

from stableface.app.demo.generated import ENROLLED, enrolment_clip, show_clip
from stableface.app.enrolling import enrol
from stableface.app.sources.kinds import NamedSource, Video
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Progress, Tell
from stableface.models.engines.networks import missing
from stableface.models.engines.table import DEFAULT_ENGINE, ENGINES, FALLBACK_ENGINE

SHOW_NAME = "generated faces.mp4"


def prepare_demo(folder: Path, engine_name: str | None, progress: Progress, tell: Tell) -> Video:
    """Fills the gallery in `folder`, and returns a clip of its people and a stranger."""
    best_here = FALLBACK_ENGINE if missing(ENGINES[DEFAULT_ENGINE].networks) else DEFAULT_ENGINE
    with Workspace(folder, download=False) as workspace:
        workspace.switch_engine(engine_name or best_here)
        engine = workspace.engine
        tell(f"Enrolling generated faces in a scratch gallery, with the {engine.name} engine.")
        for name, face in ENROLLED.items():
            clip = enrolment_clip(folder / f"{name} (generated).mp4", face)
            enrol(workspace, name, [NamedSource.of(Video(str(clip)))], progress, tell)
    return Video(str(show_clip(folder / SHOW_NAME)))
