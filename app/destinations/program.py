"""Running the user's program for each event."""

import os
import shlex
import shutil
import subprocess

from stableface.app.destinations.outbox import TIMEOUT_SECONDS, Destination
from stableface.app.events import Event
from stableface.core.errors import StablefaceError


class Program(Destination):
    """Gets each event on standard input, so that no name is ever part of a command line."""

    def __init__(self, command: str) -> None:
        self._command = command

    def deliver(self, event: Event) -> None:
        command = split_command(self._command)
        try:
            status = subprocess.run(
                command,
                input=f"{event.json}\n".encode(),
                stdout=subprocess.DEVNULL,  # ours may be a stream of JSON
                timeout=TIMEOUT_SECONDS,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ).returncode
        except subprocess.TimeoutExpired as error:
            raise StablefaceError(
                f"{command[0]} was stopped after {TIMEOUT_SECONDS:g} seconds. Make it end sooner."
            ) from error
        except OSError as error:
            raise StablefaceError(f"Can't run {command[0]}: {error.strerror}. Check it.") from error
        if status:
            raise StablefaceError(f"{command[0]} failed with exit status {status}. Try it by hand.")


def split_command(command: str) -> list[str]:
    """A program's path, which may hold spaces, or else a program and its quoted arguments."""
    if path := shutil.which(os.path.expanduser(command)):  # noqa: PTH111 (Path would drop ./)
        return [path]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.commenters = words.escape = ""  # C:\ stays as it is
    try:
        program, *arguments = words
    except ValueError as error:
        raise StablefaceError("The program's command is incomplete. Check its quotes.") from error
    if not shutil.which(program):
        raise StablefaceError(f"{program} is no program that can be run. Check its path and mode.")
    return [program, *arguments]
