"""Talking to the user of a command: results on standard output, all else on standard error."""

import ctypes
import logging
import sys
import time
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NoReturn

import click
from tqdm import tqdm

from stableface.core.errors import StablefaceError
from stableface.core.words import plural
from stableface.models.gallery.names import printable

ERROR_ICON = 0x10  # Windows' MB_ICONERROR


def say(result: str) -> None:
    with tqdm.external_write_mode(nolock=True):  # takes a bar off the line, and puts it back
        print(printable(result), flush=True)


def tell(message: str) -> None:
    if sys.stderr:  # the console-free launcher has none
        with suppress(OSError):  # nor has a command whose terminal was closed
            tqdm.write(printable(message), sys.stderr)


class LogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"{time.strftime('%H:%M:%S')} {record.getMessage()}")


def complain(message: str) -> None:
    """Why the program ends. Without a console, the system shows it, as Qt may be what failed."""
    if sys.platform == "win32" and not sys.stderr:
        ctypes.windll.user32.MessageBoxW(None, printable(message), "Stableface", ERROR_ICON)
    tell(message)


def ask(question: str) -> bool:
    """No answer is a no. Ctrl-C ends the command."""
    try:
        return click.confirm(printable(question), err=True)
    except click.Abort as abort:
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise abort.__context__ from None
        return False


def confirm(question: str, yes: bool) -> None:
    if not (yes or ask(question)):
        raise StablefaceError("Nothing was changed. Answer y, or pass --yes, to go ahead.")


def confirm_replacing(paths: Iterable[Path], yes: bool) -> None:
    """Asks once, if writing to these paths would cost the user a file."""
    if taken := [path for path in paths if path.exists()]:
        others = f" and {plural(len(taken) - 1, 'other file')}" if len(taken) > 1 else ""
        confirm(f"This would replace {taken[0]}{others}. Go ahead?", yes)


class ProgressBar(AbstractContextManager["ProgressBar"]):
    """A Progress that draws on a terminal, once the work has proved to be long."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, what: str, done: float, total: float) -> None:
        if self._bar is None:
            self._bar = tqdm(
                total=1,
                leave=False,
                delay=0.5,
                disable=None,
                miniters=0,
                bar_format="{desc}{percentage:3.0f}% {bar} {elapsed}",
            )
        self._bar.set_description(printable(what), refresh=False)
        self._bar.update((min(1, done / total) if total else 0) - self._bar.n)
        if total and done >= total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def __exit__(self, *_: object) -> None:
        self.close()
