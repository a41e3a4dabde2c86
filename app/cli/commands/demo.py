from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from stableface.app.cameras.saved import NamedSource
from stableface.app.cli.identification import Identification, Task
from stableface.app.cli.terminal import ProgressBar, confirm_replacing, tell
from stableface.app.demo.show import prepare_demo
from stableface.app.gui.annotating import annotation_paths, is_folder
from stableface.app.gui.system import check_desktop, has_display
from stableface.app.sources.kinds import Video
from stableface.app.workspace.workspace import Workspace

SHOW = Video("generated faces.mp4")


def demo(engine_name: str | None, output: Path | None, yes: bool) -> None:
    copy = None
    if output or not has_display():
        copy = _chosen(output, yes) if output else _free_name()
    else:
        check_desktop()
    with TemporaryDirectory(prefix="stableface-demo-") as scratch, ProgressBar() as progress:
        folder = Path(scratch)
        show = prepare_demo(folder, engine_name, progress, tell)
        progress.close()
        if copy is None:
            from stableface.app.gui.main import run

            run(folder, show, demo=True)
            return
        with Workspace(folder, download=False) as workspace:
            workspace.start(progress, tell)
            job = Identification(workspace, False, progress)
            job.files([Task(NamedSource(show.path.name, show), copy)])
    if job.failed:
        raise click.exceptions.Exit(1)
    tell(f"Wrote the annotated video to {copy.absolute()}")


def _chosen(output: Path, yes: bool) -> Path:
    (copy,) = annotation_paths([SHOW], output)
    confirm_replacing([copy], yes)
    if is_folder(output):
        output.mkdir(parents=True, exist_ok=True)
    return copy


def _free_name() -> Path:
    """Nobody asked for a name, so nobody is asked about replacing one."""
    names = chain(["stableface-demo.mp4"], (f"stableface-demo-{each}.mp4" for each in count(2)))
    return next(Path(name) for name in names if not Path(name).exists())
