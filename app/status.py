"""What a bug report needs. It downloads nothing, and works when other commands don't."""

import platform
import re
import sqlite3
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import Any

from stableface.app.crashes import LOG_NAME, explain
from stableface.app.destinations.program import split_command
from stableface.app.settings.file import load_settings
from stableface.app.settings.schema import Destinations
from stableface.core.errors import StablefaceError
from stableface.core.urls import safe_url
from stableface.models.engines import networks
from stableface.models.folders import cache_folder, home_folder


def report() -> dict[str, Any]:
    home = home_folder()
    sections: dict[str, Any] = {
        "versions": _versions(),
        "folders": {
            "data": str(home),
            "networks": str(networks.networks_folder()),
            "cache": str(cache_folder()),
        },
        "engine": None,
        "networks": {each.file_name: _state_of(each) for each in networks.ALL},
        "people": None,
        "devices": {},
        "cameras": {},
        "destinations": {},
        "problems": {},
    }
    for subject, read in (("gallery", _gallery), ("settings", _settings), ("devices", _devices)):
        try:
            sections |= read(home)
        except Exception as error:  # a library that won't load, too
            sections["problems"][subject] = explain(error)
    if (home / LOG_NAME).exists():
        sections["problems"]["log"] = f"Unexpected errors are in {home / LOG_NAME}"
    return sections


def _versions() -> dict[str, str]:
    versions = {
        "stableface": version("stableface"),
        "python": platform.python_version(),
        "system": platform.platform(),
        "sqlite": sqlite3.sqlite_version,
    }
    for requirement in requires("stableface") or ():
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(PackageNotFoundError):  # it is for another system
                versions[name] = version(name)
    return versions


def _state_of(network: networks.Network) -> str:
    try:
        network.read(networks.networks_folder())
    except networks.NetworksMissing:
        return "missing"
    except StablefaceError:
        return "damaged"
    return "ready"


def _gallery(home: Path) -> dict[str, Any]:
    from stableface.models.gallery.gallery import Gallery

    gallery = Gallery(home)
    if not gallery.store.exists:
        return {"people": 0}
    gallery.store.open()
    return {"engine": gallery.engine, "people": len(gallery.stamps())}


def _settings(home: Path) -> dict[str, Any]:
    from stableface.app.cameras.saved import summary

    settings = load_settings(home)
    cameras = {each.name: summary(each) for each in settings.cameras}
    return {"cameras": cameras, "destinations": _destinations(settings.destinations)}


def _destinations(saved: Destinations) -> dict[str, str]:
    found = {
        "desktop": ", ".join(saved.notify),
        "program": saved.program and _program(saved.program),
        "webhook": saved.webhook and safe_url(saved.webhook.shown),
        "mqtt": saved.mqtt and safe_url(saved.mqtt.shown),
    }
    return {channel: text for channel, text in found.items() if text}


def _program(command: str) -> str:
    """Without its arguments, which may hold a token."""
    try:
        return split_command(command)[0]
    except StablefaceError:
        return "set, but it can't be run"


def _devices(home: Path) -> dict[str, Any]:
    from stableface.app.sources.devices import list_cameras

    return {"devices": {str(each.index): each.name for each in list_cameras()}}
