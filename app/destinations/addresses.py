"""The URLs of a webhook and a broker: checking them, and keeping their secrets apart."""

import uuid
from contextlib import suppress
from typing import Any, Literal

from msgspec.structs import replace
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from stableface.app.destinations.program import split_command
from stableface.app.settings import passwords
from stableface.app.settings.schema import Address
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.urls import safe_url

Purpose = Literal["webhook", "mqtt"]
SCHEMES = {"webhook": ("http", "https"), "mqtt": ("mqtt", "mqtts")}


def checked_url(purpose: Purpose, text: str) -> Url:
    plain, secure = SCHEMES[purpose]
    with suppress(LocationParseError):  # its text would repeat the password
        url = parse_url(text.strip())
        # Past a bare / ? or # in a password, the user's name would be taken for the host.
        cut_short = url.auth is None and "@" in f"{url.path}{url.query}{url.fragment}" and url.port
        if url.scheme in (plain, secure) and url.host and not cut_short:
            return url
    raise StablefaceError(
        f"That is no {plain}:// or {secure}:// address. "
        "Check it, and in a password write / as %2F, ? as %3F and # as %23."
    )


def whole_url(purpose: Purpose, address: Address) -> Url:
    """May wait for the keyring."""
    text = passwords.fetch(purpose, address.shown) if address.locked else address.shown
    return checked_url(purpose, text)


def change_destinations(workspace: Workspace, **changes: Any) -> None:
    workspace.edit_settings(
        lambda saved: replace(saved, destinations=replace(saved.destinations, **changes))
    )


def save_destination(workspace: Workspace, channel: str, text: str) -> str | None:
    """As typed; no text turns it off. Returns a warning if a secret could not be kept."""
    text = text.strip()
    if channel == "program":
        if text:
            split_command(text)  # raises unless it can be run
        change_destinations(workspace, program=text)
        return None
    purpose: Purpose = "mqtt" if channel == "mqtt" else "webhook"
    old: Address | None = getattr(workspace.settings.destinations, purpose)
    if old and text == old.shown:
        return None
    new = warning = None
    if text:
        checked_url(purpose, text)
        new = Address(safe_url(text), locked=safe_url(text) != text, edition=uuid.uuid4().hex[:8])
        if new.locked:
            warning = passwords.keep(purpose, new.shown, text)
    change_destinations(workspace, **{purpose: new})
    if old and old.locked and not (new and new.locked and new.shown == old.shown):
        passwords.forget(purpose, old.shown)
    return warning
