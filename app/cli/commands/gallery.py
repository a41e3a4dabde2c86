from pathlib import Path

from app.cli.terminal import Bar, say, tell
from app.workspace.startup import open_engine
from core.words import plural
from models.engines.engine import Engine, load_engine
from models.engines.networks import NetworksMissing
from models.folders import home_folder
from models.gallery.archive import export_gallery, import_archive
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_roster, switch_engine


def engine(name: str | None) -> None:
    with Gallery(home_folder()) as gallery, Bar() as bar:
        if name:
            chosen = load_engine(name, bar)
            switch_engine(gallery, chosen, bar)
            _train(gallery, chosen, bar)
        say(gallery.engine or open_engine(gallery, bar, tell).name)


def export(path: Path) -> None:
    with Gallery(home_folder()) as gallery, Bar() as bar:
        if damaged := export_gallery(gallery, path, bar):
            tell(f"Left out {plural(damaged, 'damaged picture')}.")
        say(f"Exported {plural(len(gallery.people()), 'person', 'people')} to {path}.")


def import_file(path: Path) -> None:
    with Gallery(home_folder()) as gallery, Bar() as bar:
        undecided = gallery.engine is None
        say(import_archive(gallery, path, bar).summary)
        if undecided and gallery.engine:
            tell(f"This gallery now uses the {gallery.engine} engine, as the export did.")
        try:
            _train(gallery, open_engine(gallery, bar, tell), bar)
        except NetworksMissing as missing:
            tell(f"{missing} Or go on without them: `stableface engine classic`.")


def _train(gallery: Gallery, engine: Engine, bar: Bar) -> None:
    for name in load_roster(gallery, engine, bar).unseen:
        tell(f"The {engine.name} engine finds no face in the samples of {name}. Record them again.")
