import json
from datetime import datetime
from pathlib import Path

import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import FILE, as_json, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, confirm, confirm_replacing, say, tell
from stableface.core.words import plural

card_id = click.argument("card", metavar="ID")
OFF = "The inbox is off. Turn it on with `stableface inbox --on`."
NEXT = "See one with `stableface inbox show ID FILE`. A new look is approved by its person's name."


@program.group(invoke_without_command=True)
@click.option(
    "--on/--off", "keep", default=None, help="Start keeping cards, or stop and erase them all."
)
@click.pass_context
def inbox(context: click.Context, keep: bool | None) -> None:
    """Name or dismiss visitors and new looks. Nothing is kept until you turn it on."""
    if keep is not None:
        with opened() as workspace:
            workspace.change_settings(inbox=keep)
        notice = workspace.inbox.privacy_notice
        say(f"The inbox is on. {notice}" if keep else "The inbox is off, and empty.")
    elif context.invoked_subcommand is None:
        context.invoke(list_cards)


@inbox.command("list")
@as_json
def list_cards(as_json: bool) -> None:
    """Show the cards, the latest first."""
    from stableface.app.cards import listed_cards

    with opened() as workspace:
        cards = listed_cards(workspace)
    if as_json:
        say(json.dumps([entry for _, entry in cards], default=datetime.isoformat))
    for each, entry in () if as_json else cards:
        what = f"New look of {entry['name']}" if each.person else "Visitor"
        visits = f"{plural(len(each.visits), 'visit')} at {', '.join(each.cameras)}"
        say(f"{each.id}  {each.last_seen:%Y-%m-%d %H:%M}  {what}, {visits}")
    if not workspace.inbox.is_on:
        tell(OFF)
    elif not as_json:
        tell(NEXT if cards else "The inbox is empty.")


@inbox.command()
@card_id
@click.argument("file", type=FILE)
@yes
def show(card: str, file: Path, yes: bool) -> None:
    """Save a card's pictures side by side, and list its visits."""
    from stableface.app.cli.visit_log import visit_line
    from stableface.app.sources.writing import save_photo
    from stableface.models.faces.samples import contact_sheet

    with opened() as workspace:
        found = workspace.inbox.card(card)
        confirm_replacing([file], yes)
        save_photo(file, contact_sheet(workspace.inbox.pictures(found)))
    for visit in found.visits:
        say(visit_line(visit))
    tell(f"Saved the pictures to {file}.")


@inbox.command()
@card_id
@click.argument("name")
@yes
def name(card: str, name: str, yes: bool) -> None:
    """Give a card's pictures and visits to a new person, or an enrolled one."""
    from dataclasses import replace

    from stableface.app.cards import card_draft
    from stableface.app.enrolling import save
    from stableface.enrollment.one_person import DifferentPeople

    with opened() as workspace:
        found = workspace.inbox.card(card)
        with ProgressBar() as progress:
            workspace.start(progress, tell, warm=False)
        draft = card_draft(workspace, found, name, insisted=yes)
        try:
            say(save(workspace, draft, tell))
        except DifferentPeople:
            confirm(f"This face may not be {draft.name}. Add it to them all the same?", yes)
            say(save(workspace, replace(draft, insisted=True), tell))


@inbox.command()
@card_id
def dismiss(card: str) -> None:
    """Erase a card."""
    with opened() as workspace:
        say(workspace.dismiss(card))
