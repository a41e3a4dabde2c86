"""Release 0.1.0 kept one source for the window, where there are now saved cameras."""

from typing import Any

from stableface.app.settings import passwords
from stableface.core.urls import safe_url

OLD_KEYS = {"source_kind", "source"}


def upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    kind = fields.get("source_kind")
    source = str(fields.get("source", ""))
    new = {key: value for key, value in fields.items() if key not in OLD_KEYS}
    match kind:
        case "camera":
            name = f"Camera {source}" if source.isdecimal() else source.rsplit("|", 3)[0]
            new["cameras"] = [{"name": name or "Camera", "kind": "camera", "source": source}]
        case "stream" | "locked-stream":
            new["cameras"] = [_stream(source, whole=kind == "stream")]
        case "video":
            new["video"] = source
    return new | {"cameras_chosen": bool(kind)}


def _stream(url: str, whole: bool) -> dict[str, Any]:
    shown = safe_url(url)
    if whole and shown != url:
        passwords.keep(passwords.for_camera("Stream"), shown, url)
    locked = not whole or shown != url
    return {"name": "Stream", "kind": "stream", "source": shown, "locked": locked}
