"""The settings as keys and text, for `stableface settings`."""

import difflib
import math
import re
from typing import Any, get_type_hints

import msgspec

from stableface.app.cameras.saved import change_camera
from stableface.app.cli.visit_log import keep_visits_for
from stableface.app.destinations.addresses import change_destinations, save_destination
from stableface.app.events import CAMERA_EVENTS, EventKind
from stableface.app.gui import launchers
from stableface.app.settings.mistakes import explained
from stableface.app.settings.schema import SavedCamera, Settings
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.progress import Tell
from stableface.core.urls import safe_url, with_safe_urls
from stableface.core.zones import Zone
from stableface.models.gallery.names import name_key

CAMERA_FIELDS = "liveness", "rotate", "on", "ignore"
KINDS = {"float": "a number", "int": "a whole number", "bool": "a switch", "str": "text"}
WORDS = {"on": "true", "yes": "true", "off": "false", "no": "false"}


class SettingsByKey:
    def __init__(self, workspace: Workspace, confirm: Tell, tell: Tell) -> None:
        """`confirm` raises unless the user agrees."""
        self._workspace = workspace
        self._confirm = confirm
        self._tell = tell

    def listed(self) -> dict[str, str]:
        """Each value as it can be given again, but for the secrets of an address."""
        settings = self._workspace.settings
        saved = settings.destinations
        names = {each.id: each.name for each in self._workspace.people}
        values = msgspec.structs.asdict(settings)
        del values["cameras"], values["destinations"]
        values |= {
            "start_at_login": launchers.starts_at_login(),
            "notify": saved.notify,
            "muted": tuple(f"{kind}:{names[who]}" for kind, who in saved.muted if who in names),
            "program": with_safe_urls(saved.program),
            "webhook": saved.webhook and safe_url(saved.webhook.shown),
            "mqtt": saved.mqtt and safe_url(saved.mqtt.shown),
        }
        for camera in settings.cameras:
            for field in CAMERA_FIELDS:
                values[f"cameras.{camera.name}.{field}"] = getattr(camera, field)
        return {key: _as_text(value) for key, value in values.items()}

    def known(self, key: str) -> str:
        """The key as it is listed. It may also be spelt as in the file, or with hyphens."""
        keys = {_loose(each): each for each in self.listed()}
        if found := keys.get(_loose(key.removeprefix("destinations."))):
            return found
        if key in ("engine", "cameras"):
            raise StablefaceError(f"That has a command of its own: `stableface {key}`.")
        close = difflib.get_close_matches(_loose(key), keys, 1)
        advice = f"Did you mean {keys[close[0]]}?" if close else "See `stableface settings`."
        raise StablefaceError(f"There is no setting {safe_url(key)}. {advice}")

    def set(self, key: str, text: str) -> None:
        workspace = self._workspace
        match key:
            case "start_at_login":
                launchers.start_at_login(_parsed(key, text, bool))
            case "retention_days":
                days = None if text.lower() in ("", "0", "none") else _field(Settings, key, text)
                keep_visits_for(workspace, days, self._confirm)
            case "notify":
                kinds = {_event(each, CAMERA_EVENTS) for each in _items(text)}
                change_destinations(workspace, notify=tuple(sorted(kinds)))
            case "muted":
                change_destinations(workspace, muted=tuple(map(self._muted, _items(text, ";"))))
            case "program" | "webhook" | "mqtt":
                if warning := save_destination(workspace, key, text):
                    self._tell(warning)
            case "dismissed":
                workspace.change_settings(dismissed=tuple(_items(text)))
            case "strictness":
                workspace.change_settings(strictness=_field(Settings, key, text.lower()))
            case _ if key.startswith("cameras."):
                name, _, field = key.removeprefix("cameras.").rpartition(".")
                change_camera(workspace, name, **{field: _camera_field(field, text)})
            case _:
                workspace.change_settings(**{key: _field(Settings, key, text)})

    def _muted(self, item: str) -> tuple[EventKind, str]:
        kind, _, name = item.partition(":")
        return _event(kind, (EventKind.ARRIVED, EventKind.LEFT)), self._workspace.named(name).id


def _loose(key: str) -> str:
    return name_key(key if key.startswith("cameras.") else key.replace("-", "_"))


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.15g}"
        case (Zone(), *_):
            return "; ".join(map(str, value))
        case tuple():
            return ("; " if any(":" in each for each in value) else ", ").join(value)
    return str(value)


def _items(text: str, separator: str = ",") -> list[str]:
    return [each.strip() for each in text.split(separator) if each.strip()]


def _event(text: str, allowed: tuple[EventKind, ...]) -> EventKind:
    if text not in allowed:
        raise StablefaceError(f"{safe_url(text)} is not one of {', '.join(allowed)}. Correct it.")
    return EventKind(text)


def _camera_field(field: str, text: str) -> Any:
    if field == "ignore":
        return tuple(map(Zone.parse, _items(text, ";")))
    return _field(SavedCamera, field, text)


def _field(schema: type, key: str, text: str) -> Any:
    return _parsed(key, text, get_type_hints(schema, include_extras=True)[key])


def _parsed(key: str, text: str, kind: Any) -> Any:
    try:
        word = WORDS.get(text.lower(), text) if kind is bool else text
        value = msgspec.convert(word, kind, strict=False)
    except msgspec.ValidationError as error:
        why = with_safe_urls(explained(error, kind)).replace(", got `str`", "")
        why = re.sub(r"`(\w+)( \| null)?`", lambda found: KINDS.get(found[1], found[0]), why)
        raise StablefaceError(f"{key} was not changed. {why}.") from error
    if value == math.inf:  # which JSON can't hold
        raise StablefaceError(f"{key} was not changed. Expected a number.")
    return value
