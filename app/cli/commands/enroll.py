from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import FOLDER, SECONDS
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, say, tell
from stableface.core.errors import StablefaceError


@program.command()
@click.argument("name", required=False)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--people", "folder", type=FOLDER, help="Enrol a person from each sub-folder.")
@click.option(
    "--seconds",
    type=SECONDS,
    default=60,
    show_default=True,
    help="How long to record a camera or stream.",
)
@click.option(
    "--liveness/--no-liveness",
    default=None,
    help="Refuse photos and screens held before the camera.  [default: on, except for files]",
)
@click.option("--yes", is_flag=True, help="Keep faces and photos that may be somebody else's.")
def enroll(
    name: str | None,
    sources: tuple[str, ...],
    folder: Path | None,
    seconds: float,
    liveness: bool | None,
    yes: bool,
) -> None:
    """Enrol a new person, or add recordings to an enrolled one."""
    if not (name is None if folder else sources):
        raise click.UsageError("Give a NAME and a SOURCE, or else --people DIR.")
    from stableface.app.cameras.saved import sources_meant
    from stableface.app.enrolling import PhotosAhead, enrol
    from stableface.app.sources.kinds import person_folders
    from stableface.models.gallery.names import checked_name

    if folder:
        people = {each.name: [str(each)] for each in person_folders(folder)}
    else:
        people = {checked_name(name or ""): list(sources)}
    failed = []

    @contextmanager
    def sparing_the_others(person: str) -> Iterator[None]:
        try:
            yield
        except StablefaceError as error:
            if not folder:
                raise
            tell(f"{person} was not enrolled. {error}")
            failed.append(person)

    with opened(started=True) as workspace, ProgressBar() as progress:
        found = {}
        for person, texts in people.items():
            with sparing_the_others(person):
                meant = (sources_meant(workspace.settings, text, liveness) for text in texts)
                found[person] = [*dict.fromkeys(chain(*meant))]
        with closing(PhotosAhead(workspace.engine, chain(*found.values()))) as photos:
            for person, named in found.items():
                with sparing_the_others(person):
                    say(enrol(workspace, person, named, progress, tell, yes, seconds, photos))
    if failed:
        raise click.exceptions.Exit(1)
