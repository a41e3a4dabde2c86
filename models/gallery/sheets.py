"""Sightings, attendance and registers as CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TextIO

from stableface.models.folders import replacing
from stableface.models.gallery.attendance import Attendance, Checked
from stableface.models.gallery.register import Register
from stableface.models.gallery.visits import Sighting

SPREADSHEET_TIME = "%Y-%m-%d %H:%M:%S"  # with a T or an offset, a spreadsheet takes it for text
# What a spreadsheet would turn into a number, a date or a truth value, as with 007 or 3-4.
NO_WORD = re.compile(r"\W*\d[\d\We]*|true|false", re.IGNORECASE)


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
    writer.writerow("day name first_seen last_seen present visits checked span".split())
    for each in rows:
        times = (moment.strftime(SPREADSHEET_TIME) for moment in (each.first, each.last))
        totals = hours(each.present), each.visits, each.checked, hours(each.span)
        writer.writerow([each.day, _as_text(each.name), *times, *totals])


def write_register(register: Register, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["name", *register.days])
    for member in register.members:
        name = f"'{member.name}" if NO_WORD.fullmatch(member.name) else _as_text(member.name)
        writer.writerow([name, *(cell.status for cell in member.cells)])


@contextmanager
def sheet_file(path: Path) -> Iterator[TextIO]:
    """Excel reads a file as UTF-8 only if it starts with the mark."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig") as file:
        yield file


def hours(length: timedelta) -> str:
    """As in 1:05:00. The day on which the clocks go back can have 25."""
    minutes, seconds = divmod(int(length.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
