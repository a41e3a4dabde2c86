"""Where Stableface keeps things, and how it writes them safely."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from core.errors import StablefaceError


def home_folder() -> Path:
    """The gallery, the settings and the log."""
    chosen = os.environ.get("STABLEFACE_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("stableface", False)


def cache_folder() -> Path:
    """The networks: nothing about any person, and nothing that can't be fetched again."""
    return platformdirs.user_cache_path("stableface", False)


def make_private(folder: Path) -> None:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    # A folder such as /tmp belongs to everyone. The files in it are private all the same.
    if not folder.stat().st_mode & stat.S_ISVTX:
        close_to_others(folder)


def close_to_others(path: Path) -> None:
    if (mode := path.stat().st_mode) & 0o077:
        with suppress(OSError):  # read-only media, and drives that have no permissions
            path.chmod(mode & 0o700)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file for its owner alone, which takes the place of `path` once it is complete."""
    try:
        handle, name = tempfile.mkstemp(path.suffix, ".stableface-", path.parent)
        scratch = Path(name)
        try:
            os.close(handle)
            yield scratch
            with scratch.open("r+b") as written:
                os.fsync(written)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # standard output's trouble, not this file's
    except OSError as error:
        cause = error.strerror or error
        raise StablefaceError(f"Can't write {path}: {cause}. Choose another place.") from error
