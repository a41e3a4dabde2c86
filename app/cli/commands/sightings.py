import sys
from datetime import date

from app.cli.terminal import confirm, say, tell
from app.workspace.settings import change_settings, load_settings
from models.folders import home_folder
from models.gallery.gallery import Gallery
from models.gallery.sightings import clear_sightings, list_sightings, write_csv


def show(as_csv: bool, name: str | None, day: date | None) -> None:
    with Gallery(home_folder()) as gallery:
        sightings = list_sightings(gallery, gallery.named(name).id if name else None, day)
    if as_csv:
        write_csv(sightings, sys.stdout)
    else:
        for each in sightings:
            times = f"{each.arrived:%Y-%m-%d %H:%M:%S} to {each.departed:%H:%M:%S}"
            say(f"{times}  {each.name}  ({each.source})")
    if not load_settings(home_folder()).sightings:
        tell("Sightings are off. Turn them on with `stableface sightings --on`.")


def turn(on: bool) -> None:
    change_settings(home_folder(), sightings=on)
    say(f"Sightings are {'on' if on else 'off'}.")


def clear(yes: bool) -> None:
    confirm("Delete all sightings? This can't be undone.", yes)
    with Gallery(home_folder()) as gallery:
        clear_sightings(gallery)
    say("Deleted all sightings.")
