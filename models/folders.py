"""Where Stableface keeps things, and how it writes them safely."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from stableface.core.errors import StablefaceError

if TYPE_CHECKING:
    from filelock import BaseFileLock

RUNNING = "running"  # in the data folder: what processes share for as long as they run


def home_folder() -> Path:
    """The gallery, the settings and the log."""
    chosen = os.environ.get("STABLEFACE_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("stableface", False)


def cache_folder() -> Path:
    """The networks: nothing about any person, and nothing that can't be fetched again."""
    return platformdirs.user_cache_path("stableface", False)


def lock_in(home: Path, name: str) -> BaseFileLock:
    """Between processes. The system releases it when its holder ends, however that happens."""
    from filelock import FileLock  # slow to import, and most commands lock nothing

    return FileLock(home / RUNNING / f"{name}.lock", mode=0o600, thread_local=False)


def make_private(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # A folder such as /tmp belongs to everyone. The files in it are private all the same.
    if not folder.stat().st_mode & stat.S_ISVTX:
        close_to_others(folder)


def close_to_others(path: Path) -> None:
    if (mode := path.stat().st_mode) & 0o077:
        with suppress(OSError):  # read-only media, and drives that have no permissions
            path.chmod(mode & 0o700)


def signature(path: Path) -> tuple[float, ...] | None:
    """It changes when the file does. None for one that is missing or empty."""
    try:
        found = path.stat()
    except OSError:
        return None
    return (found.st_ino, found.st_size, found.st_mtime, found.st_ctime) if found.st_size else None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file for its owner alone, which takes the place of `path` once it is complete.

    It isn't hidden, and its name says what it is: a power cut can leave it behind.
    """
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise OSError("it is not a plain file")
        handle, name = tempfile.mkstemp(path.suffix, "stableface-unfinished-", target.parent)
        scratch = Path(name)
        try:
            os.close(handle)
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # standard output's trouble, not this file's
    except OSError as error:
        cause = error.strerror or error
        raise StablefaceError(f"Can't write {path}: {cause}. Choose another place.") from error
