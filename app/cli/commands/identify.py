"""`identify`: the files one after the other, and then all cameras and streams at once."""

from collections.abc import Sequence
from pathlib import Path

import click

from stableface.app.cameras.saved import NamedSource, as_named, saved_camera_meant
from stableface.app.cli.commands.opening import opened
from stableface.app.cli.identification import Identification, Task
from stableface.app.cli.terminal import ProgressBar, confirm_replacing, tell
from stableface.app.gui.annotating import annotation_paths, is_folder
from stableface.app.settings.file import Settings, load_settings
from stableface.app.sources.kinds import File, expand_source
from stableface.core.errors import StablefaceError
from stableface.models.folders import home_folder


def identify(
    texts: Sequence[str],
    as_json: bool,
    out: Path | None,
    seconds: float | None,
    liveness: bool | None,
    yes: bool,
) -> None:
    sources, all_found = _sources(texts, load_settings(home_folder()))
    if liveness is not None:
        sources = [each._replace(liveness=liveness) for each in sources]
    tasks = _with_copies(sources, out, yes) if out and sources else list(map(Task, sources))
    with opened(started=True) as workspace, ProgressBar() as progress:
        workspace.follow()
        if not workspace.people:
            tell("Nobody is enrolled yet, so every face is Unknown. See `stableface enroll`.")
        job = Identification(workspace, as_json, progress)
        job.files([task for task in tasks if isinstance(task.named.source, File)])
        job.live([task for task in tasks if not isinstance(task.named.source, File)], seconds)
    if job.failed or not all_found:
        raise click.exceptions.Exit(1)


def _sources(texts: Sequence[str], settings: Settings) -> tuple[list[NamedSource], bool]:
    """And whether every text stood for something. A camera that is given twice counts once."""
    sources: list[NamedSource] = []
    all_found = True
    for text in texts:
        try:
            if saved := saved_camera_meant(settings, text):
                found = [as_named(saved)]
            else:
                found = [NamedSource(each.label, each) for each in expand_source(text)]
            sources += [
                each for each in found if isinstance(each.source, File) or each not in sources
            ]
        except StablefaceError as error:
            tell(str(error))
            all_found = False
    return sources, all_found


def _with_copies(sources: Sequence[NamedSource], out: Path, yes: bool) -> list[Task]:
    copies = annotation_paths([each.source for each in sources], out)
    confirm_replacing(copies, yes)
    if is_folder(out):
        for folder in {copy.parent for copy in copies}:
            folder.mkdir(parents=True, exist_ok=True)
    return list(map(Task, sources, copies))
