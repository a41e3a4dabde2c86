from collections.abc import Sequence
from pathlib import Path

import click

from app.cli.terminal import ProgressBar, say, tell
from app.sources.cameras import ask_for_permission
from app.sources.kinds import Camera, Source, expand_source, person_folders
from app.workspace.gathering import gather
from app.workspace.startup import open_engine
from core.arrays import Floats
from core.errors import StablefaceError
from core.words import plural
from enrollment.enrolment import Enrolment, lookalike
from enrollment.guide import SECONDS
from models.engines.engine import Engine
from models.folders import home_folder
from models.gallery.gallery import Gallery
from models.gallery.names import checked_name
from models.gallery.snapshot import load_snapshot


def enroll_person(name: str, texts: Sequence[str], seconds: float, yes: bool) -> None:
    name, sources = checked_name(name), [each for text in texts for each in expand_source(text)]
    for source in sources:
        if isinstance(source, Camera):
            ask_for_permission(source)
    with Gallery(home_folder()) as gallery, ProgressBar() as progress:
        engine = open_engine(gallery, progress, tell)
        newcomers = enrol(gallery, engine, name, sources, progress, yes, seconds)
        _warn_of_lookalikes(gallery, engine, newcomers, progress)


def enroll_folders(folder: Path, yes: bool) -> None:
    folders, failed = person_folders(folder), False
    newcomers: dict[str, Floats] = {}
    with Gallery(home_folder()) as gallery, ProgressBar() as progress:
        engine = open_engine(gallery, progress, tell)
        for each in folders:
            try:
                name, sources = checked_name(each.name), expand_source(str(each))
                newcomers |= enrol(gallery, engine, name, sources, progress, yes)
            except StablefaceError as error:
                tell(f"{each.name} was not enrolled. {error}")
                failed = True
        _warn_of_lookalikes(gallery, engine, newcomers, progress)
    if failed:
        raise click.exceptions.Exit(1)


def enrol(
    gallery: Gallery,
    engine: Engine,
    name: str,
    sources: Sequence[Source],
    progress: ProgressBar,
    yes: bool = False,
    seconds: float = SECONDS,
) -> dict[str, Floats]:
    """Returns the person's name and faces, if they are new."""
    enrolment = Enrolment(gallery, engine, name)
    foreign = gather(enrolment, sources, progress, tell, seconds)
    progress.close()
    if foreign and not yes:
        raise StablefaceError(
            f"The face in {foreign[0]} doesn't look like {enrolment.name}, so nothing was saved. "
            "If it is them, pass --yes."
        )
    enrolment.save(gallery)
    samples = plural(sum(len(take.samples) for take in enrolment.takes), "sample")
    if not enrolment.is_new:
        say(f"Added {samples} to {enrolment.name}.")
        return {}
    say(f"Enrolled {name} with {samples}.")
    return {name: enrolment.faces}


def _warn_of_lookalikes(
    gallery: Gallery, engine: Engine, newcomers: dict[str, Floats], progress: ProgressBar
) -> None:
    if not newcomers:
        return
    snapshot = load_snapshot(gallery, engine, progress)
    for name, faces in newcomers.items():
        if other := lookalike(faces, snapshot, engine, besides=name):
            tell(
                f"Warning: {name} looks like {other}, who is also enrolled. "
                "If they are one person, join them with `stableface people merge`."
            )
