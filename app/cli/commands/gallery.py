from pathlib import Path
from typing import TYPE_CHECKING

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import ENGINE, FILE, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, confirm_replacing, say, tell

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
@yes
def export(file: Path, yes: bool) -> None:
    """Write everyone and their visits to one file, as a backup or for another computer."""
    with opened() as workspace, ProgressBar() as progress:
        if file.exists() and not workspace.people:
            tell("Nobody is enrolled here. To add the people of a file, use `stableface import`.")
        confirm_replacing([file], yes)
        say(workspace.export(file, progress))


@program.command("import")
@click.argument("file", type=FILE)
def import_file(file: Path) -> None:
    """Add the people of an export."""
    from stableface.models.engines.networks import NetworksMissing

    with opened() as workspace, ProgressBar() as progress:
        undecided = workspace.engine_name is None
        say(workspace.import_file(file, progress))
        if undecided and workspace.engine_name:
            tell(f"This gallery now uses the {workspace.engine_name} engine, as the export did.")
        try:
            workspace.start(progress, tell, warm=False)
        except NetworksMissing as missing:
            tell(f"{missing} Or go on without them: `stableface engine classic`.")
        _mention_the_unseen(workspace)


def _mention_the_unseen(workspace: "Workspace") -> None:
    for name in workspace.snapshot.unseen if workspace.snapshot else ():
        tell(
            f"The {workspace.engine_name} engine finds no usable face in the samples of {name}. "
            "Record them again."
        )
