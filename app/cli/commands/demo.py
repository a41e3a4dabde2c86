from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from app.cli.commands.identify import Identification
from app.cli.terminal import ProgressBar, tell
from app.demo.show import prepare_demo
from app.gui.system import check_desktop, has_display
from app.sources.annotating import annotation_paths
from app.sources.kinds import Video
from app.workspace.startup import open_engine
from models.gallery.gallery import Gallery

USUAL_OUTPUT = Path("stableface-demo.mp4")


def demo(engine_name: str | None, output: Path | None) -> None:
    windowed = has_display() and not output
    if windowed:
        check_desktop()
    with TemporaryDirectory(prefix="stableface-demo-") as scratch, ProgressBar() as progress:
        folder = Path(scratch)
        show = prepare_demo(folder, engine_name, progress, tell)
        progress.close()
        if windowed:
            from app.gui.main import run

            run(folder, show, demo=True)
            return
        (copy,) = annotation_paths([show], (output or USUAL_OUTPUT).absolute())
        with Gallery(folder) as gallery:
            engine = open_engine(gallery, progress, tell, download=False)
            with chdir(folder):  # so that each line starts with the clip's name alone
                Identification(gallery, engine, False, None, progress).run(
                    Video(show.path.name), copy
                )
    tell(f"Wrote the annotated video to {copy}")
