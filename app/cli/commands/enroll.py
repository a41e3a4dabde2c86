from contextlib import closing
from itertools import chain
from pathlib import Path

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import FOLDER, SECONDS
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, say, tell


@program.command()
@click.argument("name", required=False)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--people",
    "folder",
    type=FOLDER,
    help="Enrol a person from each sub-folder, and from files such as Ada_2.jpg.",
)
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
    if folder:
        _enrol_people(folder, liveness, yes)
        return
    from stableface.app.cameras.saved import sources_meant
    from stableface.app.enrolling import enrol
    from stableface.models.gallery.names import checked_name

    name = checked_name(name or "")
    with opened(started=True) as workspace, ProgressBar() as progress:
        meant = (sources_meant(workspace.settings, text, liveness) for text in sources)
        say(enrol(workspace, name, [*chain(*meant)], progress, tell, yes, seconds))


def _enrol_people(folder: Path, liveness: bool | None, yes: bool) -> None:
    """Each is saved in turn, and one who fails doesn't stop the others."""
    from stableface.app.enrolling import prepare_each, save, sparing_the_others
    from stableface.app.sources.people_folder import people_in

    failed = []

    def fail(sentence: str) -> None:
        tell(sentence)
        failed.append(sentence)

    found = people_in(folder)
    with (
        opened(started=True) as workspace,
        ProgressBar() as progress,
        closing(prepare_each(workspace, found, progress, tell, fail, yes, liveness)) as drafts,
    ):
        for draft in drafts:
            with sparing_the_others(draft.name, fail):
                say(save(workspace, draft, tell))
    if failed:
        raise click.exceptions.Exit(1)
