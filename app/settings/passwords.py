"""URLs that hold a secret. They go to the system's keyring, or come from the environment.

A URL is kept whole, because a secret can be in any part of it. `purpose` is "webhook", "mqtt", or
`for_camera(name)`; `shown` is the URL's safe form, which the settings hold.
"""

import math
import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from stableface.app.settings.schema import Settings
from stableface.core.errors import StablefaceError

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "stableface"
ASK_AGAIN_SECONDS = 900.0


def for_camera(name: str) -> str:
    return f"camera {name}"


def variable(purpose: str) -> str:
    """The name in the environment, which a shell only takes in ASCII."""
    words = re.sub(r"[\W_]+", "_", purpose.upper())
    return "STABLEFACE_" + re.sub(r"[^\x00-\x7f]", lambda found: f"{ord(found[0]):X}", words)


def keep(purpose: str, shown: str, url: str) -> str | None:
    """Returns what to tell the user if the URL could not be kept."""
    with _keyring() as keyring:
        keyring.set_password(SERVICE, _account(purpose, shown), url)
        _READER.failed_at = -math.inf
        return None
    return (
        "No keyring is open on this computer, so the password was not saved. "
        f"Set {variable(purpose)} to the whole URL where Stableface runs."
    )


def fetch(purpose: str, shown: str) -> str:
    """May wait while the system asks the user to unlock the keyring."""
    url = os.environ.get(variable(purpose)) or _READER.read(_account(purpose, shown))
    if url:
        return url
    cause = "No keyring is open to give the" if url is None else "The keyring has no"
    raise StablefaceError(
        f"{cause} password for {shown}. "
        f"Enter it again, or set {variable(purpose)} to the whole URL."
    )


def forget(purpose: str, shown: str) -> None:
    with _keyring() as keyring:
        keyring.delete_password(SERVICE, _account(purpose, shown))


def forget_all(saved: Settings) -> None:
    for camera in saved.cameras:
        if camera.locked:
            forget(for_camera(camera.name), camera.source)
    for purpose in ("webhook", "mqtt"):
        if (address := getattr(saved.destinations, purpose)) and address.locked:
            forget(purpose, address.shown)


class _Reader:
    """A locked keyring prompts at every read. Whoever declines is left in peace for a while."""

    def __init__(self) -> None:
        self.failed_at = -math.inf
        self._one_prompt = threading.Lock()

    def read(self, account: str) -> str | None:
        """Empty if it has no such entry, and None if it can't be read."""
        with self._one_prompt:
            if time.monotonic() - self.failed_at >= ASK_AGAIN_SECONDS:
                with _keyring() as keyring:
                    return keyring.get_password(SERVICE, account) or ""
                self.failed_at = time.monotonic()
            return None


_READER = _Reader()


@contextmanager
def _keyring() -> Iterator[KeyringBackend]:
    """Ends the block early if there is none, or it is locked. Slow to import, and seldom used."""
    from keyring import get_keyring

    with suppress(Exception):  # Windows and D-Bus raise their own errors, and no KeyringError
        yield get_keyring()


def _account(purpose: str, shown: str) -> str:
    return f"{purpose} at {shown}"
