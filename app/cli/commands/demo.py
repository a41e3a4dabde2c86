from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from stableface.app.cli.options import ENGINE, FILE, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, tell


@program.command()
@click.option("--engine", type=ENGINE, help="By default deep, if its networks are here.")
@click.option(
    "--output", type=FILE, help="Write the annotated video here instead of opening the window."
)
@yes
def demo(engine: str | None, output: Path | None, yes: bool) -> None:
    """Show the whole job on generated faces, in a scratch gallery."""
    from stableface.app.cli.identification import Identification, Task, with_copies
    from stableface.app.demo.show import SHOW_NAME, prepare_demo
    from stableface.app.gui.system import check_desktop, has_display
    from stableface.app.sources.kinds import NamedSource, Video
    from stableface.app.workspace.workspace import Workspace

    copy = None
    if output:
        copy = with_copies([NamedSource.of(Video(SHOW_NAME))], output, yes)[0].copy
    elif has_display():
        check_desktop()
    else:
        copy = _free_name()
    with TemporaryDirectory(prefix="stableface-demo-") as scratch, ProgressBar() as progress:
        folder = Path(scratch)
        show = prepare_demo(folder, engine, progress, tell)
        progress.close()
        if copy is None:
            from stableface.app.gui.main import run

            run(folder, show, demo=True)
            return
        with Workspace(folder, download=False) as workspace:
            workspace.start(progress, tell, warm=False)
            job = Identification(workspace, False, progress)
            job.files([Task(NamedSource(show.path.name, show), copy)])
    if job.failed:
        raise click.exceptions.Exit(1)
    tell(f"Wrote the annotated video to {copy.absolute()}")


def _free_name() -> Path:
    """Nobody asked for a name, so nobody is asked about replacing one."""
    names = chain(["stableface-demo.mp4"], (f"stableface-demo-{each}.mp4" for each in count(2)))
    return next(Path(name) for name in names if not Path(name).exists())
