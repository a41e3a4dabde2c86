"""The log of visits, for the commands. It is printed row by row, as it may hold millions."""

import sys
from collections.abc import Iterable
from datetime import date
from itertools import batched
from pathlib import Path

from stableface.app.cli.terminal import say, tell
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import Tell
from stableface.core.words import plural
from stableface.models.folders import replacing
from stableface.models.gallery.attendance import Attendance, Checked
from stableface.models.gallery.groups import Status
from stableface.models.gallery.register import LEGEND, Register
from stableface.models.gallery.sheets import (
    hours,
    write_attendance,
    write_register,
    write_sightings,
)
from stableface.models.gallery.visits import ROWS_AT_ONCE, Sighting, visit_span
from stableface.models.inbox.cards import CardVisit


def keep_visits_for(workspace: Workspace, days: int | None, confirm: Tell) -> None:
    span = visit_span(workspace.gallery)
    if days and span and (date.today() - span[0]).days > days:
        confirm(f"Delete the sightings from over {plural(days, 'day')} ago, for good?")
    workspace.change_settings(retention_days=days)


def print_sightings(sightings: Iterable[Sighting], as_csv: bool) -> None:
    if as_csv:
        write_sightings(sightings, sys.stdout)
        return
    for each in sightings:
        say(visit_line(each, each.name))


def save_pictures(workspace: Workspace, sightings: Iterable[Sighting], folder: Path) -> None:
    """Prints each visit that has one, with its file."""
    saved = 0
    for batch in batched(sightings, ROWS_AT_ONCE, strict=False):
        some = {each.id: each for each in batch}
        pictures = workspace.inbox.evidence(*some)
        for visit in filter(pictures.__contains__, some):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(path := folder / f"{visit}.jpg") as scratch:
                scratch.write_bytes(pictures[visit])
            say(f"{visit_line(some[visit], some[visit].name)}  {path}")
        saved += len(pictures)
    if not saved:
        tell("None of those visits has a picture. They get one while the inbox is on.")


def visit_line(visit: Sighting | CardVisit, name: str = "") -> str:
    times = f"{visit.first:%Y-%m-%d %H:%M:%S} to {visit.last:%H:%M:%S}"
    notes = filter(None, [visit.camera, Checked.of(visit.checked).remark])
    return "  ".join(filter(None, [times, name, f"({', '.join(notes)})"]))


def print_attendance(rows: Iterable[Attendance], as_csv: bool) -> bool:
    """Whether anything was printed."""
    if as_csv:
        write_attendance(rows, sys.stdout)
        return True
    each = None
    for each in rows:
        last = f"{each.last:%H:%M:%S}" if each.last.date() == each.day else "24:00:00"
        times = f"{each.first:%H:%M:%S} to {last}"
        remark = f" ({each.checked.remark})" if each.checked.remark else ""
        lengths = f"span {hours(each.span):>8}  in view {hours(each.present):>8}"
        say(f"{each.day}  {times}  {lengths}  {each.name}{remark}")
    return each is not None


def print_register(register: Register, as_csv: bool) -> None:
    """As text, it leaves out the empty days, and has the names last so that any script lines up."""
    if as_csv:
        write_register(register, sys.stdout)
        return
    days = [day for day in register.days if register.totals_on(day)]
    if not days:
        tell(f"Nobody of {register.group} was seen on those days.")
        return
    say("".join(f"{day:%m-%d} " for day in days) + "  P   L   A   E")
    places = [register.days.index(day) for day in days]
    for member in register.members:
        cells = "".join(f"  {member.cells[place].symbol:4}" for place in places)
        totals = member.totals
        say(cells + " ".join(f"{totals[each]:3}" for each in Status) + f"  {member.name}")
    tell(LEGEND)
    if days[-1] == date.today() and (missing := register.missing_on(days[-1])):
        tell(f"Missing today: {', '.join(missing)}")
