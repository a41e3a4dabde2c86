"""What the user is told of an error, and the log of those that nobody foresaw."""

import os
import traceback
from importlib.metadata import version

from stableface.core.errors import StablefaceError
from stableface.core.urls import with_safe_urls
from stableface.models.folders import home_folder, make_private

LOG_NAME = "errors.log"


def explain(error: BaseException) -> str:
    """One line. An unexpected error also goes to the log."""
    if isinstance(error, StablefaceError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or use a smaller picture."
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return with_safe_urls(f"{where}{error.strerror}. Check the disk and its permissions.")
    if isinstance(error, ImportError):
        cause = " ".join(str(error).split()).rstrip(".")
        return f"A part of Stableface can't be loaded: {cause}. Install Stableface again."
    kind = type(error).__name__
    log = home_folder() / LOG_NAME
    # The error's own text is left out: it could hold a name or a password.
    frames = "".join(traceback.format_tb(error.__traceback__))
    try:
        make_private(log.parent)
        with open(log, "a", encoding="utf-8", opener=_private) as file:
            file.write(f"Stableface {version('stableface')}: {kind}\n{frames}\n")
    except OSError:
        return f"Something unexpected went wrong ({kind}), and {log} can't be written."
    return f"Something unexpected went wrong ({kind}). Please report it with {log}"


def cause_of(error: BaseException) -> str:
    """For the log: the system's words for its first cause, as its own text may quote a URL."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return getattr(error, "strerror", None) or type(error).__name__


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
