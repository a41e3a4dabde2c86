"""Attendance a few days at a time, the latest first, so that a long log shows at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from stableface.app.workspace.workspace import Workspace
from stableface.models.gallery.attendance import Attendance
from stableface.models.gallery.visits import Sighting, visit_span

MINUTES_A_DAY = 24 * 60
ONE_DAY = timedelta(1)


@dataclass(frozen=True)
class DayLine:
    """One person on one day."""

    total: Attendance
    visits: Sequence[Sighting]
    spans: Sequence[tuple[int, int]]  # minutes on the day's clock, joined where they meet

    @property
    def key(self) -> tuple[date, str]:
        return self.total.day, self.total.person


@dataclass(frozen=True)
class Days:
    lines: Sequence[DayLine] = ()
    goes_on: date | None = None  # the latest day that is still to be read


def latest_days(
    workspace: Workspace, first: date, last: date, person: str | None, lines_wanted: int
) -> Days:
    """Whole days back from `last`, until there are enough lines."""
    if (span := visit_span(workspace.gallery)) is None:
        return Days()
    first, last = max(first, span[0]), min(last, span[1])
    lines: list[DayLine] = []
    stride = 1
    while last >= first and len(lines) < lines_wanted:
        start = max(first, last - (stride - 1) * ONE_DAY)
        lines += _lines(workspace, start, last, person)
        last = start - ONE_DAY
        stride = min(2 * stride, 64)
    return Days(lines, last if last >= first else None)


def _lines(workspace: Workspace, first: date, last: date, person: str | None) -> list[DayLine]:
    visits: dict[tuple[date, str], list[Sighting]] = defaultdict(list)
    for visit in workspace.visits(first, last, person):
        start, end = max(first, visit.first.date()), min(last, visit.last.date())
        for offset in range((end - start).days + 1):
            visits[start + offset * ONE_DAY, visit.person].append(visit)
    totals = sorted(workspace.attendance(first, last, person), key=lambda each: last - each.day)
    return [
        DayLine(each, theirs := visits[each.day, each.person], _spans(theirs, each.day))
        for each in totals
    ]


def _spans(visits: Sequence[Sighting], day: date) -> list[tuple[int, int]]:
    def minute(moment: datetime) -> int:
        minutes = (moment.date() - day).days * MINUTES_A_DAY + 60 * moment.hour + moment.minute
        return min(max(minutes, 0), MINUTES_A_DAY)

    spans: list[tuple[int, int]] = []
    # When the clocks go back, a visit can end at an earlier reading than it began.
    for start, end in sorted(sorted([minute(each.first), minute(each.last)]) for each in visits):
        if spans and start <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
