"""Days and times of day, as users type them."""

from datetime import date, datetime, time, timedelta

from stableface.core.errors import StablefaceError

DAYS_AGO = {"today": 0, "yesterday": 1}


def parse_day(text: str) -> date:
    """Never a guess: 03/04 is in March for some, and in April for others."""
    word = text.strip().lower()
    if word in DAYS_AGO:
        return date.today() - timedelta(DAYS_AGO[word])
    try:
        return datetime.strptime(word, "%Y-%m-%d").date()
    except ValueError:
        raise StablefaceError(
            f'Can\'t tell which day "{text}" is. '
            f"Write it as YYYY-MM-DD, such as {date.today()}, or as today or yesterday."
        ) from None


def parse_time(text: str) -> time:
    try:
        return datetime.strptime(text.strip(), "%H:%M").time()
    except ValueError:
        raise StablefaceError(
            f'Can\'t tell which time "{text}" is. Write it as HH:MM, such as 09:00 or 18:30.'
        ) from None
