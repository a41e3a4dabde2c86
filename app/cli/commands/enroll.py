from collections.abc import Sequence
from pathlib import Path

import click

from stableface.app.cameras.saved import NamedSource, find_camera, named_source
from stableface.app.cli.commands.opening import opened
from stableface.app.cli.terminal import ProgressBar, say, tell
from stableface.app.enrolling import gather
from stableface.app.sources.kinds import Source, expand_source, person_folders
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.enrollment.draft import Draft
from stableface.enrollment.guide import SECONDS
from stableface.enrollment.one_person import DifferentPeople, lookalike
from stableface.enrollment.review import addressed
from stableface.models.gallery.names import checked_name


def enroll_person(
    name: str, texts: Sequence[str], seconds: float, liveness: bool | None, yes: bool
) -> None:
    name = checked_name(name)
    with opened(started=True) as workspace, ProgressBar() as progress:
        sources = [each for text in texts for each in _named(workspace, text)]
        if liveness is not None:
            sources = [each._replace(liveness=liveness) for each in sources]
        _enrol(workspace, name, sources, progress, yes, seconds)


def enroll_folders(folder: Path, liveness: bool | None, yes: bool) -> None:
    folders, failed = person_folders(folder), False
    with opened(started=True) as workspace, ProgressBar() as progress:
        for each in folders:
            try:
                sources = _as_named(expand_source(str(each)), liveness)
                _enrol(workspace, checked_name(each.name), sources, progress, yes)
            except StablefaceError as error:
                tell(f"{each.name} was not enrolled. {error}")
                failed = True
    if failed:
        raise click.exceptions.Exit(1)


def _named(workspace: Workspace, text: str) -> list[NamedSource]:
    if find_camera(workspace.settings, text) and not Path(text).exists():
        return [named_source(workspace.settings, text)]
    return _as_named(expand_source(text))


def _as_named(sources: Sequence[Source], liveness: bool | None = None) -> list[NamedSource]:
    return [NamedSource(each.label, each, liveness=liveness) for each in sources]


def _enrol(
    workspace: Workspace,
    name: str,
    sources: Sequence[NamedSource],
    progress: ProgressBar,
    yes: bool,
    seconds: float = SECONDS,
) -> None:
    draft = addressed(Draft(workspace.engine, name, insisted=yes), workspace)
    known = workspace.faces(draft.person) if draft.person else None
    draft = gather(draft, sources, progress, tell, known, seconds).under(workspace.engine)
    snapshot = workspace.snapshot
    other = lookalike(draft.faces, snapshot) if snapshot and not draft.person else None
    other_name = other and workspace.person(other).name
    try:
        say(workspace.save(draft))
    except DifferentPeople as error:
        raise StablefaceError(f"{error} If it is them, pass --yes.") from error
    if other_name:
        tell(
            f"Warning: {name} looks like {other_name}, who is also enrolled. "
            "If they are one person, join them with `stableface people merge`."
        )
