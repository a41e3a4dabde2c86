"""A scratch gallery of generated people, enrolled through the real pipeline."""

from pathlib import Path

from models.engines.table import ENGINES

from app.demo.generated import ENROLLED, enrolment_clip, show_clip
from app.sources.kinds import Video
from app.workspace.gathering import Tell, gather
from core.progress import Progress
from enrollment.enrolment import Enrolment
from models.engines.engine import load_engine
from models.engines.networks import missing
from models.gallery.gallery import Gallery


def prepare_demo(folder: Path, engine_name: str | None, progress: Progress, tell: Tell) -> Video:
    """Fills the gallery in `folder`, and returns a clip of its people and a stranger."""
    engine_name = engine_name or ("classic" if missing(ENGINES["deep"].networks) else "deep")
    engine = load_engine(engine_name, download=False)
    tell(f"Enrolling generated faces in a scratch gallery, with the {engine.name} engine.")
    with Gallery(folder) as gallery:
        gallery.settle_engine(engine.name)
        for name, face in ENROLLED.items():
            clip = enrolment_clip(folder / f"{name} (generated).mp4", face)
            enrolment = Enrolment(gallery, engine, name)
            gather(enrolment, [Video(str(clip))], progress, tell)
            enrolment.save(gallery)
    return Video(str(show_clip(folder / "generated faces.mp4")))
