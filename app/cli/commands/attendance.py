import sys
from collections.abc import Iterable
from datetime import date

from stableface.app.cli.commands.opening import opened
from stableface.app.cli.commands.sightings import mention_if_off
from stableface.app.cli.terminal import say, tell
from stableface.models.gallery.attendance import Attendance
from stableface.models.gallery.sheets import hours, write_attendance
from stableface.models.gallery.visits import Selection


def show(first_day: date | None, last_day: date | None, name: str | None, as_csv: bool) -> None:
    with opened() as workspace:
        person = workspace.named(name).id if name else None
        rows = workspace.iter_attendance(Selection(first_day, last_day, person))
        if as_csv:
            write_attendance(rows, sys.stdout)
        elif not _print(rows):
            tell("Nobody was seen on those days." if first_day or last_day else "No visits yet.")
    mention_if_off(workspace)


def _print(rows: Iterable[Attendance]) -> bool:
    """Whether there were any."""
    each = None
    for each in rows:
        last = f"{each.last:%H:%M:%S}" if each.last.date() == each.day else "24:00:00"
        times = f"{each.first:%H:%M:%S} to {last}"
        remark = f" ({each.checked.remark})" if each.checked.remark else ""
        say(f"{each.day}  {times}  present {hours(each.present):>8}  {each.name}{remark}")
    return each is not None
