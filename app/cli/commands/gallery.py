from pathlib import Path

from app.cli.terminal import ProgressBar, say, tell
from app.workspace.startup import open_engine
from core.words import plural
from models.engines.engine import Engine, load_engine
from models.engines.networks import NetworksMissing
from models.folders import home_folder
from models.gallery.archive import export_gallery, import_archive
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_snapshot, switch_engine


def engine(name: str | None) -> None:
    with Gallery(home_folder()) as gallery, ProgressBar() as progress:
        if name:
            chosen = load_engine(name, progress)
            switch_engine(gallery, chosen, progress)
            _train(gallery, chosen, progress)
        say(gallery.engine or open_engine(gallery, progress, tell).name)


def export(path: Path) -> None:
    with Gallery(home_folder()) as gallery, ProgressBar() as progress:
        if damaged := export_gallery(gallery, path, progress):
            tell(f"Left out {plural(damaged, 'damaged picture')}.")
        say(f"Exported {plural(len(gallery.people()), 'person', 'people')} to {path}.")


def import_file(path: Path) -> None:
    with Gallery(home_folder()) as gallery, ProgressBar() as progress:
        undecided = gallery.engine is None
        say(import_archive(gallery, path, progress).summary)
        if undecided and gallery.engine:
            tell(f"This gallery now uses the {gallery.engine} engine, as the export did.")
        try:
            _train(gallery, open_engine(gallery, progress, tell), progress)
        except NetworksMissing as missing:
            tell(f"{missing} Or go on without them: `stableface engine classic`.")


def _train(gallery: Gallery, engine: Engine, progress: ProgressBar) -> None:
    for name in load_snapshot(gallery, engine, progress).unseen:
        tell(f"The {engine.name} engine finds no face in the samples of {name}. Record them again.")
