from collections.abc import Sequence
from pathlib import Path

import click

from app.cli.terminal import Bar, say, tell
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
from models.gallery.snapshot import load_roster


def enroll_person(name: str, texts: Sequence[str], seconds: float, yes: bool) -> None:
    name, sources = checked_name(name), [each for text in texts for each in expand_source(text)]
    for source in sources:
        if isinstance(source, Camera):
            ask_for_permission(source)
    with Gallery(home_folder()) as gallery, Bar() as bar:
        engine = open_engine(gallery, bar, tell)
        newcomers = enrol(gallery, engine, name, sources, bar, yes, seconds)
        _warn_of_lookalikes(gallery, engine, newcomers, bar)


def enroll_folders(folder: Path, yes: bool) -> None:
    folders, failed = person_folders(folder), False
    newcomers: dict[str, Floats] = {}
    with Gallery(home_folder()) as gallery, Bar() as bar:
        engine = open_engine(gallery, bar, tell)
        for each in folders:
            try:
                name, sources = checked_name(each.name), expand_source(str(each))
                newcomers |= enrol(gallery, engine, name, sources, bar, yes)
            except StablefaceError as error:
                tell(f"{each.name} was not enrolled. {error}")
                failed = True
        _warn_of_lookalikes(gallery, engine, newcomers, bar)
    if failed:
        raise click.exceptions.Exit(1)


def enrol(
    gallery: Gallery,
    engine: Engine,
    name: str,
    sources: Sequence[Source],
    bar: Bar,
    yes: bool = False,
    seconds: float = SECONDS,
) -> dict[str, Floats]:
    """Returns the person's name and faces, if they are new."""
    enrolment = Enrolment(gallery, engine, name)
    foreign = gather(enrolment, sources, bar, tell, seconds)
    bar.close()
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
    gallery: Gallery, engine: Engine, newcomers: dict[str, Floats], bar: Bar
) -> None:
    if not newcomers:
        return
    roster = load_roster(gallery, engine, bar)
    for name, faces in newcomers.items():
        if other := lookalike(faces, roster, engine, besides=name):
            tell(
                f"Warning: {name} looks like {other}, who is also enrolled. "
                "If they are one person, join them with `stableface people merge`."
            )
