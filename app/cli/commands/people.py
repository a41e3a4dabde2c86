import json

from stableface.app.cli.commands.opening import opened
from stableface.app.cli.terminal import ProgressBar, confirm, say, tell
from stableface.app.workspace.workspace import Workspace
from stableface.core.words import plural
from stableface.enrollment.one_person import DifferentPeople
from stableface.models.engines.networks import NetworksMissing
from stableface.models.gallery.gallery import Person


def list_people(as_json: bool) -> None:
    with opened() as workspace:
        people = workspace.people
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
    with opened() as workspace:
        say(workspace.rename(workspace.named(old).id, new))


def merge(name: str, into: str, yes: bool) -> None:
    with opened() as workspace:
        person, target = workspace.named(name), workspace.named(into)
        if doubt := _doubt(workspace, person, target):
            tell(doubt)
        question = f"Merge {person.name} into {target.name}{' all the same' if doubt else ''}?"
        confirm(f"{question} This can't be undone.", yes)
        say(workspace.merge(person.id, target.id, insisted=yes or bool(doubt)))


def delete(name: str, yes: bool) -> None:
    with opened() as workspace:
        person = workspace.named(name)
        samples = plural(person.samples, "sample")
        confirm(f"Delete {person.name} and their {samples}? This can't be undone.", yes)
        say(workspace.delete(person.id))


def _doubt(workspace: Workspace, person: Person, target: Person) -> str | None:
    try:
        with ProgressBar() as progress:
            workspace.start(progress, tell)
        workspace.check_merge(person.id, target.id)
    except DifferentPeople:
        return f"{person.name} and {target.name} may be two different people."
    except NetworksMissing as missing:
        return f"Their faces can't be compared. {missing}"
    return None
