"""The user's choices, in one small JSON file beside the gallery."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from stableface.app.events import EventKind
from stableface.app.settings.mistakes import explained, without_repeats
from stableface.app.settings.upgrade import OLD_KEYS, upgraded
from stableface.core.errors import StablefaceError
from stableface.models.folders import lock_in, make_private, replacing

FILE_NAME = "settings.json"
PATIENCE_SECONDS = 30.0  # with another program that is changing it


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error: passed over, it would quietly leave its default in force."""


class SavedCamera(Choices, frozen=True):
    name: str
    kind: Literal["camera", "stream", "video"]
    source: str  # a camera's identity, a path, or the safe parts of a URL
    locked: bool = False  # the whole URL is with `passwords`
    rotate: Literal[0, 90, 180, 270] = 0  # clockwise
    liveness: bool = True
    on: bool = True  # in the window
    certificate: str = ""  # the fingerprint of one that the user trusts for this camera


class Address(Choices, frozen=True):
    shown: str  # the safe parts of a URL
    locked: bool = False  # the whole URL is with `passwords`
    edition: str = ""  # differs at every save, so that a new password is noticed


class Destinations(Choices, frozen=True):
    notify: tuple[EventKind, ...] = ()  # the kinds that raise a desktop notification,
    muted: tuple[tuple[EventKind, str], ...] = ()  # but not for these people, by id
    program: str = ""
    webhook: Address | None = None
    mqtt: Address | None = None


class Settings(Choices, frozen=True):
    strictness: Literal["relaxed", "balanced", "strict"] = "balanced"
    mirror: bool = True
    sightings: bool = False
    retention_days: Annotated[int, msgspec.Meta(ge=1, le=36500)] | None = None
    leave_after: Annotated[float, msgspec.Meta(gt=0)] = 30.0  # seconds out of view that end a visit
    cameras: tuple[SavedCamera, ...] = ()
    cameras_chosen: bool = False  # until then, the window takes the first camera
    video: str = ""  # the file that the window last played
    destinations: Destinations = Destinations()
    # Tells this installation from others on a broker. It is made up on first use.
    mqtt_node: Annotated[str, msgspec.Meta(pattern="^[A-Za-z0-9_-]*$")] = ""
    dismissed: tuple[str, ...] = ()  # hints about people to which the user said "It is fine"
    close_to_tray: bool = False
    geometry: str = ""  # the window's place, as Qt saves it, in Base64


def load_settings(home: Path) -> Settings:
    settings, is_old = _read(home / FILE_NAME)
    if is_old:  # saved at once, as its URL may hold a secret
        with suppress(StablefaceError):
            change_settings(home)
    return settings


def change_settings(home: Path, **changes: Any) -> Settings:
    """For values that don't depend on the old ones."""
    return edit_settings(home, lambda settings: msgspec.structs.replace(settings, **changes))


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
