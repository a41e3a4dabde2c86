"""The user's choices, in one small JSON file beside the gallery."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from core.iss.naming import STRICTNESS
from models.folders import make_private, replacing

FILE_NAME = "settings.json"


@dataclass(frozen=True)
class Settings:
    strictness: str = "balanced"
    mirror: bool = True
    sightings: bool = False
    # The window's last source: its kind, and a camera's identity, a path, or a URL.
    source_kind: str = ""  # off, camera, video, stream, or locked-stream: one without its password
    source: str = ""


def load_settings(home: Path) -> Settings:
    """Whatever is missing or makes no sense is at its default."""
    try:
        saved = dict(json.loads((home / FILE_NAME).read_bytes()))
    except (OSError, ValueError, TypeError):
        return Settings()
    defaults = asdict(Settings())
    sound = {key: saved[key] for key in defaults if type(saved.get(key)) is type(defaults[key])}
    if sound.get("strictness") not in STRICTNESS:
        sound.pop("strictness", None)
    return Settings(**sound)


def change_settings(home: Path, **changes: Any) -> Settings:
    """Starts from the file, so that another process's changes are kept."""
    settings = replace(load_settings(home), **changes)
    make_private(home)
    with replacing(home / FILE_NAME) as scratch:
        scratch.write_text(json.dumps(asdict(settings), indent=2))
    return settings
