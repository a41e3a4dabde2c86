"""Desktop notifications. The window shows its own; a command asks the system."""

import sys
from collections.abc import Callable

from stableface.app.destinations.outbox import Destination
from stableface.app.destinations.program import run
from stableface.app.events import Event

# The text goes in by the environment, where no name can be taken for code.
APPLESCRIPT = 'display notification (do shell script "printenv TEXT") with title "Stableface"'
POWERSHELL = """
Add-Type -AssemblyName System.Windows.Forms
$icon = New-Object System.Windows.Forms.NotifyIcon
$icon.Icon, $icon.Visible = [System.Drawing.SystemIcons]::Information, $true
$icon.ShowBalloonTip(4000, 'Stableface', $env:TEXT, 'None')
Start-Sleep 4
$icon.Dispose()
"""


class Desktop(Destination):
    def __init__(self, notify: Callable[[Event], None]) -> None:
        self._notify = notify

    def deliver(self, event: Event) -> None:
        self._notify(event)


def notify_through_system(event: Event) -> None:
    show_notification(event.sentence)


def show_notification(text: str) -> None:
    command = {
        "darwin": ["osascript", "-e", APPLESCRIPT],
        "win32": ["powershell", "-NoProfile", "-Command", POWERSHELL],
    }.get(sys.platform)
    # Linux reads a notification's body as markup, and its summary as text.
    linux = ["notify-send", "--app-name=Stableface", "--", text]
    run(command or linux, variables={"TEXT": text})
