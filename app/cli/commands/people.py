import json

from app.cli.terminal import confirm, say, tell
from core.words import plural
from models.folders import home_folder
from models.gallery.gallery import Gallery


def list_people(as_json: bool) -> None:
    with Gallery(home_folder()) as gallery:
        people = gallery.people()
    if as_json:
        fields = "name", "samples", "recordings", "created"
        say(json.dumps([{field: getattr(each, field) for field in fields} for each in people]))
    elif not people:
        tell("Nobody is enrolled yet. See `stableface enroll`.")
    else:
        for each in people:
            recordings = plural(each.recordings, "recording")
            say(f"{each.name}: {plural(each.samples, 'sample')} in {recordings}")


def rename(old: str, new: str) -> None:
    with Gallery(home_folder()) as gallery:
        person = gallery.named(old)
        gallery.rename(person.id, new)
    say(f"Renamed {person.name} to {new.strip()}.")


def merge(name: str, into: str, yes: bool) -> None:
    with Gallery(home_folder()) as gallery:
        person, target = gallery.named(name), gallery.named(into)
        confirm(f"Merge {person.name} into {target.name}? This can't be undone.", yes)
        gallery.merge(person.id, target.id)
    say(f"Merged {person.name} into {target.name}.")


def delete(name: str, yes: bool) -> None:
    with Gallery(home_folder()) as gallery:
        person = gallery.named(name)
        samples = plural(person.samples, "sample")
        confirm(f"Delete {person.name} and their {samples}? This can't be undone.", yes)
        gallery.delete(person.id)
    say(f"Deleted {person.name}.")
