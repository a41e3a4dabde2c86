"""The user's choices, in one small JSON file beside the gallery."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from stableface.app.settings.mistakes import explained, without_repeats
from stableface.app.settings.schema import Settings
from stableface.app.settings.upgrade import OLD_KEYS, upgraded
from stableface.core.errors import StablefaceError
from stableface.models.folders import lock_in, make_private, replacing

FILE_NAME = "settings.json"
PATIENCE_SECONDS = 30.0  # with another program that is changing it


def load_settings(home: Path) -> Settings:
    settings, is_old = _read(home / FILE_NAME)
    if is_old:  # saved at once, as its URL may hold a secret
        with suppress(StablefaceError):
            edit_settings(home, lambda upgraded: upgraded)
    return settings


def edit_settings(home: Path, edit: Callable[[Settings], Settings]) -> Settings:
    """Starts from the file, under a lock, so that no other process's change is lost."""
    path = home / FILE_NAME
    try:
        make_private(home)
        with lock_in(home, "settings").acquire(PATIENCE_SECONDS):
            fields = msgspec.to_builtins(edit(_read(path)[0]))
            settings = msgspec.convert(fields, Settings)  # never write what can't be read back
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(fields, indent=2))
    except TimeoutError as error:
        raise StablefaceError(f"Another program is changing {path}. Try again.") from error
    except OSError as error:
        raise StablefaceError(f"Can't write {path}: {error.strerror}. Check it.") from error
    return settings


def _read(path: Path) -> tuple[Settings, bool]:
    """And whether the file is of release 0.1.0."""
    try:
        parsed = json.loads(path.read_bytes(), object_pairs_hook=without_repeats)
        fields = msgspec.convert(parsed, dict[str, Any])
        is_old = not OLD_KEYS.isdisjoint(fields)
        return msgspec.convert(upgraded(fields) if is_old else fields, Settings), is_old
    except FileNotFoundError:
        return Settings(), False
    except OSError as error:
        raise StablefaceError(f"Can't read {path}: {error.strerror}. Check it.") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise StablefaceError(
            f"{path} has a mistake: {explained(error, Settings)}. "
            "Correct it, or delete the file to get the defaults."
        ) from error
