"""An entry in the Linux application menu, as freedesktop.org specifies it."""

import re
import sys
from importlib import resources
from pathlib import Path

import platformdirs


def add_to_menu() -> Path:
    data = platformdirs.user_data_path()
    icon = data / "icons/hicolor/scalable/apps/stableface.svg"
    entry = data / "applications/stableface.desktop"
    # Exec is unescaped twice, as a string and as a command line, and % starts a field code.
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    for path in (icon, entry):
        path.parent.mkdir(parents=True, exist_ok=True)
    icon.write_bytes(resources.files("assets").joinpath("icon.svg").read_bytes())
    entry.write_text(
        "[Desktop Entry]\nType=Application\nName=Stableface\n"
        "Comment=Enrol people from video and name them live\n"
        f'Exec="{python}" -P -m app\nIcon=stableface\nTerminal=false\n'
        "Categories=AudioVideo;Video;\n",
        encoding="utf-8",
    )
    return entry
