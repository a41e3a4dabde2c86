"""Checking that Qt can start. Qt itself aborts the process when a system library is missing."""

import ctypes
import os
import sys
from functools import cache

from stableface.core.errors import StablefaceError

# Each library, and the Debian or Ubuntu package that has it.
FOR_PAINTING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
FOR_WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
}


def has_display() -> bool:
    names = "DISPLAY", "WAYLAND_DISPLAY"
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = []
    for library, package in libraries.items() if sys.platform == "linux" else ():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def check_desktop() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM")
    if not has_display() and platform in (None, "", "xcb", "wayland"):
        raise StablefaceError(
            "There is no display to open the window on. Try `stableface demo` or `--help`."
        )
    displays = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
    usual = [name for name, variable in displays.items() if os.environ.get(variable)]
    needs = [_libraries_of(name) for name in (platform.split(";") if platform else usual)]
    if all(map(missing_packages, needs)):  # Qt takes the first that loads
        _require(needs[0] if needs else FOR_PAINTING)


def _libraries_of(platform: str) -> dict[str, str]:
    if platform.startswith("wayland"):
        return FOR_PAINTING | FOR_WAYLAND
    return FOR_PAINTING | (FOR_X11 if platform.startswith("xcb") else {})


@cache
def start_painting() -> object:
    """Qt's fonts need an application, which lives as long as this cache does."""
    _require(FOR_PAINTING)
    from PySide6.QtGui import QGuiApplication

    # Elsewhere the offscreen platform has no fonts, and the usual one needs no display.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    return QGuiApplication.instance() or QGuiApplication(["stableface", *platform])


def _require(libraries: dict[str, str]) -> None:
    if missing := missing_packages(libraries):
        raise StablefaceError(
            "Qt needs system libraries that aren't installed. On Debian or Ubuntu, run: "
            f"sudo apt-get install {' '.join(missing)}"
        )


if __name__ == "__main__":  # for scripts/setup.sh
    print(*missing_packages(FOR_PAINTING | FOR_X11 | FOR_WAYLAND))
