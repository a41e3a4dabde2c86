"""The real window under Xvfb, in a process of its own: frames shown, their age, and stalls."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.program import megabytes

WARM_UP = 4
SECONDS = 20


def under_xvfb(module, *arguments):
    """What the module prints, as JSON. Its last argument is the time of its launch."""
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            display = {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
            command = [sys.executable, "-m", module, *arguments, str(time.time())]
            return json.loads(subprocess.check_output(command, env=os.environ | display))
        finally:
            xvfb.terminate()


def watch(home, clip, launched):
    import numpy as np
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication

    from stableface.app.gui.main import open_window, prepare
    from stableface.app.sources.kinds import Video

    application = QApplication([])
    prepare(application)
    window = open_window(Path(home), Video(clip))
    ages = {}
    beats = []
    painted = []
    named = []
    session = window.session

    def note_frame(frame):
        painted.append(time.time())
        ages.setdefault(frame.index, (frame.time, feed.now - frame.time))

    while not window.live.grid.tiles:
        application.processEvents()
    ((name, tile),) = window.live.grid.tiles.items()
    feed = session.feed(name)
    tile.video.painted.connect(note_frame)
    session.view_changed.connect(
        lambda _: any(face.name for face in session.faces(name)) and named.append(time.time())
    )
    heart = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append((feed.now, time.process_time())))
    heart.start()
    QTimer.singleShot(1000 * (WARM_UP + SECONDS), application.exit)
    application.exec()
    faces = len(session.faces(name))
    session.close()

    shown = {index: age for index, (at, age) in ages.items() if at > WARM_UP}
    clock, processor = np.transpose([beat for beat in beats if beat[0] > WARM_UP])
    return {
        "faces": faces,
        "frames shown, %": round(100 * (len(shown) - 1) / (max(shown) - min(shown)), 1),
        "source, fps": round((max(shown) - min(shown)) / np.ptp(clock), 1),
        "oldest frame, ms": round(1000 * max(shown.values())),
        "longest stall, ms": round(1000 * np.diff(clock).max()),
        "cores used": round(np.ptp(processor) / np.ptp(clock), 2),
        "first picture, s": round(painted[0] - float(launched), 2),
        "first name, s": round(named[0] - float(launched), 2),
        "peak, MB": int(megabytes("self", "VmHWM")),
    }


if __name__ == "__main__":
    print(json.dumps(watch(*sys.argv[1:])))
