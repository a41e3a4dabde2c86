import json

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import as_json, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, confirm, say, tell
from stableface.core.words import plural


@program.group(invoke_without_command=True)
@click.pass_context
def people(context: click.Context) -> None:
    """List, rename, group, merge and delete people."""
    if context.invoked_subcommand is None:
        context.invoke(list_people)


@people.command("list")
@as_json
def list_people(as_json: bool) -> None:
    """Show who is enrolled."""
    with opened() as workspace:
        people = workspace.people
    if as_json:
        fields = "name", "samples", "recordings", "created", "groups", "consented"
        say(json.dumps([{field: getattr(each, field) for field in fields} for each in people]))
    elif not people:
        tell("Nobody is enrolled yet. See `stableface enroll`.")
    else:
        for each in people:
            recordings = plural(each.recordings, "recording")
            groups = f" ({', '.join(each.groups)})" if each.groups else ""
            say(f"{each.name}: {plural(each.samples, 'sample')} in {recordings}{groups}")


@people.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give a person another name."""
    with opened() as workspace:
        say(workspace.rename(workspace.named(old).id, new))


@people.command()
@click.argument("name")
@click.argument("group")
@click.option("--remove", is_flag=True, help="Take them out of it.")
def group(name: str, group: str, remove: bool) -> None:
    """Put a person in a group, such as Choir. They can be in several."""
    with opened() as workspace:
        join, leave = ([], [group]) if remove else ([group], [])
        say(workspace.regroup([workspace.named(name).id], join, leave))


@people.command()
@click.argument("name", metavar="FROM")
@click.argument("into")
@yes
def merge(name: str, into: str, yes: bool) -> None:
    """Move one person's recordings to another, and drop the first name."""
    from stableface.enrollment.one_person import DifferentPeople
    from stableface.models.engines.networks import NetworksMissing

    with opened() as workspace:
        person, target = workspace.named(name), workspace.named(into)
        doubted = True
        try:
            with ProgressBar() as progress:
                workspace.start(progress, tell, warm=False)
            workspace.check_merge(person.id, target.id)
            doubted = False
        except DifferentPeople:
            tell(f"{person.name} and {target.name} may be two different people.")
        except NetworksMissing as missing:
            tell(f"Their faces can't be compared. {missing}")
        question = f"Merge {person.name} into {target.name}{' all the same' if doubted else ''}?"
        confirm(f"{question} This can't be undone.", yes)
        say(workspace.merge(person.id, target.id, insisted=yes or doubted))


@people.command()
@click.argument("name")
@yes
def delete(name: str, yes: bool) -> None:
    """Remove all that is stored of a person."""
    with opened() as workspace:
        person = workspace.named(name)
        samples = plural(person.samples, "sample")
        confirm(f"Delete {person.name} and their {samples}? This can't be undone.", yes)
        say(workspace.delete(person.id))
