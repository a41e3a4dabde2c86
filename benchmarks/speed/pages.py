"""The window's pages, in a process of its own: how long each step takes until all of it shows."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QPushButton

from stableface.app.gui.main import open_window, prepare

QUIET_BEATS = 3  # one job's result may start the next


def timed(session, action):
    """Milliseconds until no job is left, and the longest that the window didn't answer."""
    loop = QEventLoop()
    beats = [time.monotonic()]
    idle = []

    def beat():
        beats.append(time.monotonic())
        idle.append(session.idle)
        if idle[-QUIET_BEATS:] == [True] * QUIET_BEATS:
            loop.quit()

    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(beat)
    action()
    heart.start()
    loop.exec()
    return round(1000 * (beats[-1] - beats[0])), round(1000 * np.diff(beats).max())


def walk(home):
    application = QApplication([])
    prepare(application)
    window = open_window(Path(home), None)
    session = window.session

    def click(text):
        buttons = window.findChildren(QPushButton)
        next(each for each in buttons if each.text() == text and each.isVisible()).click()

    def choose(group):
        window.attendance.register.group.setCurrentText(group)
        window.attendance.register.group.activated.emit(0)

    def everyone():
        return [each.id for each in window.people.selected]

    steps = {
        "People, with hints": lambda: click("People"),
        "a letter in Search": lambda: window.people.search.setText("a"),
        "Search cleared": lambda: window.people.search.clear(),
        "List": lambda: click("List"),
        "sorting by last seen": lambda: window.people.order.activated.emit(2),
        "selecting all": lambda: window.people.table.selectAll(),
        "grouping all": lambda: session.edit(partial(workspace.regroup, everyone(), ["All"])),
        "deleting ten": lambda: session.edit(partial(workspace.delete, *everyone()[:10])),
        "undoing that": session.undo,
        "Map": lambda: click("Map"),
        "a person's page": lambda: window.people.opened.emit(session.people[9].id, []),
        "Attendance": lambda: click("Attendance"),
        "a tenth's register": lambda: (click("Register"), choose("Group 3")),
        "on all days": lambda: window.attendance.range.show_all(),
        "Inbox": lambda: window.go(window.inbox),
    }
    workspace = session.workspace
    timed(session, application.processEvents)
    figures = {name: timed(session, step) for name, step in steps.items()}
    session.close()
    return figures


if __name__ == "__main__":
    print(json.dumps(walk(sys.argv[1])))
