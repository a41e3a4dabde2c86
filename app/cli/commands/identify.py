from pathlib import Path

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import SECONDS, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, tell
from stableface.core.errors import StablefaceError


@program.command()
@click.argument("texts", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON a photo or frame.")
@click.option(
    "--annotate",
    metavar="OUT",
    type=click.Path(path_type=Path),
    help="Save a copy with boxes and names, to a file or a folder.",
)
@click.option("--seconds", type=SECONDS, help="Stop watching a camera or stream after this long.")
@click.option(
    "--liveness/--no-liveness",
    default=None,
    help="Give no name to photos and screens. By default on for cameras and streams only.",
)
@yes
def identify(
    texts: tuple[str, ...],
    as_json: bool,
    annotate: Path | None,
    seconds: float | None,
    liveness: bool | None,
    yes: bool,
) -> None:
    """Say who is in photos, videos, cameras or streams."""
    from stableface.app.cameras.saved import sources_meant
    from stableface.app.cli.identification import Identification, Task, with_copies
    from stableface.app.settings.file import load_settings
    from stableface.app.sources.kinds import File, NamedSource
    from stableface.models.folders import home_folder

    settings = load_settings(home_folder())
    sources: list[NamedSource] = []
    all_found = True
    for text in texts:
        try:
            for each in sources_meant(settings, text, liveness):
                if isinstance(each.source, File) or each not in sources:  # a camera counts once
                    sources.append(each)
        except StablefaceError as error:
            tell(str(error))
            all_found = False
    tasks = with_copies(sources, annotate, yes) if annotate and sources else [*map(Task, sources)]
    with opened(started=True) as workspace, ProgressBar() as progress:
        workspace.follow()
        if not workspace.people:
            tell("Nobody is enrolled yet, so every face is Unknown. See `stableface enroll`.")
        job = Identification(workspace, as_json, progress)
        job.files([task for task in tasks if isinstance(task.named.source, File)])
        job.live([task for task in tasks if not isinstance(task.named.source, File)], seconds)
    if job.failed or not all_found:
        raise click.exceptions.Exit(1)
