"""Sightings and attendance as CSV."""

import csv
from collections.abc import Iterable
from datetime import timedelta
from typing import TextIO

from stableface.models.gallery.attendance import Attendance, Checked
from stableface.models.gallery.visits import Sighting

SPREADSHEET_TIME = "%Y-%m-%d %H:%M:%S"  # with a T or an offset, a spreadsheet takes it for text


def write_sightings(sightings: Iterable[Sighting], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["name", "from", "until", "source", "checked"])
    for each in sightings:
        times = each.first.isoformat(), each.last.isoformat()
        writer.writerow(
            [_as_text(each.name), *times, _as_text(each.camera), Checked.of(each.checked)]
        )


def write_attendance(rows: Iterable[Attendance], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["day", "name", "first_seen", "last_seen", "present", "visits", "checked"])
    for each in rows:
        times = (moment.strftime(SPREADSHEET_TIME) for moment in (each.first, each.last))
        totals = hours(each.present), each.visits, each.checked
        writer.writerow([each.day, _as_text(each.name), *times, *totals])


def hours(length: timedelta) -> str:
    """As in 1:05:00. The day on which the clocks go back can have 25."""
    minutes, seconds = divmod(int(length.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
