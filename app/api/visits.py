"""What the API gives of the log: visits, attendance and registers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

import cv2
import numpy as np

from stableface.app.api.boundary import Location, Rgb, as_rgb, new_file, one_family
from stableface.core.days import parse_day, parse_time
from stableface.core.errors import StablefaceError
from stableface.models.faces.pictures import as_picture
from stableface.models.gallery import register
from stableface.models.gallery.groups import Status
from stableface.models.gallery.sheets import sheet_file, write_register

Day = date | str


@dataclass(frozen=True)
class Visit:
    id: str
    name: str
    camera: str
    first_seen: datetime
    last_seen: datetime
    checked: bool | None  # for photos and screens; None from before that was recorded
    _read_picture: Callable[[], bytes | None] = field(repr=False, compare=False)

    @property
    @one_family()
    def picture(self) -> Rgb | None:
        """While the inbox keeps one."""
        jpeg = self._read_picture()
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
        return None if picture is None else as_rgb(as_picture(picture))


@dataclass(frozen=True)
class Attendance:
    day: date
    name: str
    first_seen: datetime
    last_seen: datetime
    span: timedelta
    present: timedelta  # in view


@dataclass(frozen=True)
class Cell:
    status: str | None  # present, late, absent or excused
    by_hand: bool
    unchecked: bool


class Register:
    def __init__(self, found: register.Register) -> None:
        self._register = found
        self.days = list(found.days)
        self.rows: dict[str, dict[date, Cell]] = {
            member.name: {
                day: Cell(cell.status and cell.status.value, cell.by_hand, cell.unchecked)
                for day, cell in zip(found.days, member.cells, strict=True)
            }
            for member in found.members
        }

    @one_family()
    def missing(self, day: Day = "today") -> list[str]:
        """Who hadn't come, and wasn't excused."""
        if (day := as_day(day)) not in self.days:
            raise StablefaceError(f"This register doesn't have {day}. Ask for one that does.")
        return self._register.missing_on(day)

    @one_family()
    def save(self, file: Location, *, overwrite: bool = False) -> None:
        """As CSV."""
        with sheet_file(new_file(file, overwrite)) as sheet:
            write_register(self._register, sheet)


def as_day(day: Day) -> date:
    if isinstance(day, datetime):
        return day.astimezone().date()
    return day if isinstance(day, date) else parse_day(str(day))


def as_days(*days: Day | None) -> list[date | None]:
    return [None if each is None else as_day(each) for each in days]


def as_time(clock: time | str | None) -> time | None:
    if isinstance(clock, time):
        return clock.replace(tzinfo=None)
    return None if clock is None else parse_time(str(clock))


def as_status(status: str | None) -> Status | None:
    if status not in (None, *Status):
        raise StablefaceError(f"There is no status {status}. Choose from {', '.join(Status)}.")
    return Status(status) if status else None
