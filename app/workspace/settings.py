"""The user's choices, in one small JSON file beside the gallery."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from app.live.events import EventKind
from app.workspace.settings_upgrade import OLD_KEYS, upgraded
from core.errors import StablefaceError
from models.folders import make_private, replacing

FILE_NAME = "settings.json"

_changing = threading.Lock()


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
    path = home / FILE_NAME
    try:
        fields = msgspec.convert(json.loads(path.read_bytes()), dict[str, Any])
        is_old = not OLD_KEYS.isdisjoint(fields)
        settings = msgspec.convert(upgraded(fields) if is_old else fields, Settings)
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise StablefaceError(f"Can't read {path}: {error.strerror}. Check it.") from error
    except (ValueError, msgspec.ValidationError) as error:
        raise StablefaceError(
            f"{path} has a mistake: {error}. Correct it, or delete the file to get the defaults."
        ) from error
    if is_old:  # at once, as its URL may hold a secret
        with suppress(StablefaceError):
            _save(home, settings)
    return settings


def change_settings(home: Path, **changes: Any) -> Settings:
    """Starts from the file, so that another process's changes are kept."""
    with _changing:
        fields = msgspec.to_builtins(msgspec.structs.replace(load_settings(home), **changes))
        settings = msgspec.convert(fields, Settings)  # never write what can't be read back
        _save(home, settings)
    return settings


def _save(home: Path, settings: Settings) -> None:
    make_private(home)
    with replacing(home / FILE_NAME) as scratch:
        scratch.write_text(json.dumps(msgspec.to_builtins(settings), indent=2))
