"""Ways for the system to start Stableface: the Linux application menu, and at login."""

import plistlib
import re
import shlex
import subprocess
import sys
from importlib import resources
from pathlib import Path

import platformdirs

ARGUMENTS = ["-P", "-m", "stableface"]
AT_LOGIN = [*ARGUMENTS, "--hidden"]
OLD_ARGUMENTS = "-P -m app"
MENU_ENTRY = "applications/stableface.desktop"


def add_to_menu() -> None:
    data = platformdirs.user_data_path()
    icon = resources.files("stableface.assets").joinpath("icon.svg").read_bytes()
    _write(data / "icons/hicolor/scalable/apps/stableface.svg", icon)
    _write(data / MENU_ENTRY, _desktop_entry(ARGUMENTS))


def upgrade() -> None:
    """Until the package was `stableface`, they started the module `app`."""
    menu_entry = platformdirs.user_data_path() / MENU_ENTRY
    if menu_entry.exists() and OLD_ARGUMENTS in menu_entry.read_text("utf-8", "replace"):
        add_to_menu()
    # On macOS, 0.2.0 listed the arguments in its plist.
    if OLD_ARGUMENTS in _login_command().replace("</string>\n\t\t<string>", " "):
        start_at_login(True)


def starts_at_login() -> bool:
    return bool(_login_command())


if sys.platform == "win32":
    import winreg
    from contextlib import suppress

    RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"

    def _login_command() -> str:
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
                return str(winreg.QueryValueEx(key, "Stableface")[0])
        except FileNotFoundError:
            return ""

    def start_at_login(wanted: bool) -> None:
        without_console = Path(sys.executable).with_name("pythonw.exe")
        command = subprocess.list2cmdline([without_console, *AT_LOGIN])
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            if wanted:
                winreg.SetValueEx(key, "Stableface", 0, winreg.REG_SZ, command)
            else:
                with suppress(FileNotFoundError):
                    winreg.DeleteValue(key, "Stableface")

else:

    def _login_command() -> str:
        entry, *scripts = _login_files()  # the system reads only the first
        found = filter(Path.exists, [entry, *scripts]) if entry.exists() else ()
        return "".join(path.read_text("utf-8", "replace") for path in found)

    def start_at_login(wanted: bool) -> None:
        for path, content in _login_files().items():
            if wanted:
                _write(path, content)
            else:
                path.unlink(missing_ok=True)


def _login_files() -> dict[Path, bytes]:
    if sys.platform != "darwin":
        entry = platformdirs.user_config_path() / "autostart/stableface.desktop"
        return {entry: _desktop_entry(AT_LOGIN)}
    # Through a hidden Terminal: macOS gives the camera to an application, and Python is none.
    library = Path.home() / "Library"
    script = library / "Application Support/stableface/Stableface.command"
    command = ["/usr/bin/open", "-g", "-j", "-a", "Terminal", str(script)]
    agent = {"Label": "stableface", "ProgramArguments": command, "RunAtLoad": True}
    return {
        library / "LaunchAgents/stableface.plist": plistlib.dumps(agent),
        script: f"#!/bin/sh\nexec {shlex.join([sys.executable, *AT_LOGIN])}\n".encode(),
    }


def _desktop_entry(arguments: list[str]) -> bytes:
    """As freedesktop.org specifies it."""
    # Exec is unescaped twice, as a string and as a command line, and % starts a field code.
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    return (
        "[Desktop Entry]\nType=Application\nName=Stableface\n"
        "Comment=Enrol people from video and name them live\n"
        f'Exec="{python}" {" ".join(arguments)}\nIcon=stableface\nTerminal=false\n'
        "Categories=AudioVideo;Video;\n"
    ).encode()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    if content.startswith(b"#!"):
        path.chmod(0o700)
