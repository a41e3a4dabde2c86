"""How a command gets its workspace."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from stableface.app.cli.terminal import ProgressBar, tell

if TYPE_CHECKING:
    from stableface.app.workspace.workspace import Workspace


@contextmanager
def opened(started: bool = False) -> Iterator[Workspace]:
    """An upgrade shows its progress, and what went wrong in the background is said at the end."""
    from stableface.app.workspace.workspace import Workspace
    from stableface.models.folders import home_folder

    with closing(Workspace(home_folder())) as workspace:
        with ProgressBar() as progress:
            workspace.open(progress)
            if started:
                workspace.start(progress, tell, warm=False)
        yield workspace
    if workspace.trouble:
        tell(workspace.trouble)
