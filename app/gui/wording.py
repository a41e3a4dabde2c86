"""Days, times and lengths, as the window writes them."""

from datetime import date, datetime, timedelta

from PySide6.QtCore import QDate, QLocale


def day(stored: str) -> str:
    moment = datetime.fromisoformat(stored).astimezone()
    return QLocale().toString(QDate(moment.year, moment.month, moment.day), "d MMM yyyy")


def day_in_words(day: date) -> str:
    near = {0: "Today", 1: "Yesterday"}.get((date.today() - day).days)
    form = "ddd d MMM" if day.year == date.today().year else "d MMM yyyy"
    return near or QLocale().toString(QDate(day.year, day.month, day.day), form)


def length_in_words(length: timedelta) -> str:
    minutes, seconds = divmod(int(length.total_seconds()), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60:02} min"
    return f"{minutes} min" if minutes else f"{seconds} s"


def moment_in_words(moment: datetime) -> str:
    return f"{day_in_words(moment.date())}, {moment:%H:%M}"
