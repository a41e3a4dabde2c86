from pathlib import Path

from stableface.app.cli.commands.opening import opened
from stableface.app.cli.terminal import ProgressBar, confirm_replacing, say, tell
from stableface.app.workspace.startup import UPGRADE
from stableface.app.workspace.workspace import Workspace
from stableface.models.engines.networks import NetworksMissing


def engine(name: str | None) -> None:
    with opened() as workspace, ProgressBar() as progress:
        if name:
            workspace.switch_engine(name, progress)
            _mention_the_unseen(workspace)
        elif workspace.engine_name is None:
            workspace.start(progress, tell)
        elif workspace.fell_back:
            tell(UPGRADE)
        say(str(workspace.engine_name))


def export(path: Path, yes: bool) -> None:
    with opened() as workspace, ProgressBar() as progress:
        if path.exists() and not workspace.people:
            tell("Nobody is enrolled here. To add the people of a file, use `stableface import`.")
        confirm_replacing([path], yes)
        say(workspace.export(path, progress))


def import_file(path: Path) -> None:
    with opened() as workspace, ProgressBar() as progress:
        undecided = workspace.engine_name is None
        say(workspace.import_file(path, progress))
        if undecided and workspace.engine_name:
            tell(f"This gallery now uses the {workspace.engine_name} engine, as the export did.")
        try:
            workspace.start(progress, tell)
        except NetworksMissing as missing:
            tell(f"{missing} Or go on without them: `stableface engine classic`.")
        _mention_the_unseen(workspace)


def _mention_the_unseen(workspace: Workspace) -> None:
    for name in workspace.snapshot.unseen if workspace.snapshot else ():
        tell(
            f"The {workspace.engine_name} engine finds no usable face in the samples of {name}. "
            "Record them again."
        )
