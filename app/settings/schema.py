"""What the user can choose."""

from typing import Annotated, Literal

import msgspec

from stableface.app.events import EventKind
from stableface.core.zones import Zone

Rotation = Literal[0, 90, 180, 270]  # clockwise


class Choices(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error: passed over, it would quietly leave its default in force."""


class SavedCamera(Choices, frozen=True):
    name: str
    kind: Literal["camera", "stream", "video"]
    source: str  # a camera's identity, a path, or the safe parts of a URL
    locked: bool = False  # the whole URL is with `passwords`
    rotate: Rotation = 0
    liveness: bool = True
    on: bool = True  # in the window
    certificate: str = ""  # the fingerprint of one that the user trusts for this camera
    ignore: tuple[Zone, ...] = ()

    def __post_init__(self) -> None:
        for zone in self.ignore:
            zone.validate()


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
    inbox: bool = False
    inbox_days: Annotated[int, msgspec.Meta(ge=1, le=365)] = 14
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
