from pathlib import Path
from typing import TYPE_CHECKING

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import ENGINE, FILE, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, ask, confirm_replacing, say, tell

if TYPE_CHECKING:
    from stableface.app.workspace.workspace import Workspace


@program.command()
@click.argument("name", type=ENGINE, required=False)
def engine(name: str | None) -> None:
    """Show the gallery's engine, or switch it and retrain from the stored pictures."""
    from stableface.app.workspace.startup import UPGRADE

    with opened() as workspace, ProgressBar() as progress:
        if name:
            workspace.switch_engine(name, progress)
            _mention_the_unseen(workspace)
        elif workspace.engine_name is None:
            workspace.start(progress, tell, warm=False)
        elif workspace.fell_back:
            tell(UPGRADE)
        say(str(workspace.engine_name))


@program.command()
@click.argument("file", type=FILE)
@click.option(
    "--person", "names", metavar="NAME", multiple=True, help="Only what is held about them."
)
@yes
def export(file: Path, names: tuple[str, ...], yes: bool) -> None:
    """Write everyone and their visits to one file, as a backup or for another computer."""
    with opened() as workspace, ProgressBar() as progress:
        only = [workspace.named(each).id for each in names] or None
        if file.exists() and not workspace.people:
            tell("Nobody is enrolled here. To add the people of a file, use `stableface import`.")
        confirm_replacing([file], yes)
        say(workspace.export(file, progress, only))


@program.command("import")
@click.argument("file", type=FILE)
@click.option("--yes", is_flag=True, help="Bring back people who were deleted, without asking.")
def import_file(file: Path, yes: bool) -> None:
    """Add the people of an export."""
    from stableface.models.archive.importing import DeletedPeople
    from stableface.models.engines.networks import NetworksMissing

    with opened() as workspace, ProgressBar() as progress:
        undecided = workspace.engine_name is None
        try:
            say(workspace.import_file(file, progress, restore=yes or None))
        except DeletedPeople as deleted:
            restore = ask(f"{deleted.cause} Bring them back?")
            say(workspace.import_file(file, progress, restore))
            if not restore:
                tell("To bring them back, import it again with --yes.")
        if undecided and workspace.engine_name:
            tell(f"This gallery now uses the {workspace.engine_name} engine, as the export did.")
        try:
            workspace.start(progress, tell, warm=False)
        except NetworksMissing as missing:
            tell(f"{missing} Or go on without them: `stableface engine classic`.")
        _mention_the_unseen(workspace)


def _mention_the_unseen(workspace: Workspace) -> None:
    for name in workspace.snapshot.unseen if workspace.snapshot else ():
        tell(
            f"The {workspace.engine_name} engine finds no usable face in the samples of {name}. "
            "Record them again."
        )
