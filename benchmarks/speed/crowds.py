"""Opening a very large gallery, and how soon an edit reaches those who watch it."""

import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

from benchmarks.program import start_program
from benchmarks.speed.setups import home_with, photo_folder
from stableface.app.workspace.changes import Changed
from stableface.app.workspace.workspace import Workspace

PEOPLE = 10_000


def crowd(options):
    home = home_with(PEOPLE)
    photo = next(photo_folder(1).iterdir())

    def launch():
        began = time.monotonic()
        with start_program("identify", photo, home=home) as process:
            assert b"Ada" in process.stdout.readline()
            return time.monotonic() - began

    def edit(editor, name):
        arrived.clear()
        began = time.monotonic()
        editor.rename(ada, name)
        while name not in watching.snapshot.names:
            assert arrived.wait(10)
            arrived.clear()
        return time.monotonic() - began

    def first_retraining():
        command = [sys.executable, "-m", __name__, home]
        return float(subprocess.check_output(command))

    launches = [launch() for _ in range(3)]
    arrived = threading.Event()
    with Workspace(home) as watching, Workspace(home) as other:
        watching.start()
        watching.follow()
        watching.subscribe(lambda changed: changed & Changed.SNAPSHOT and arrived.set())
        ada = watching.named("Ada").id
        seconds = {
            "from launch to a named photo": launches,
            "an edit by another workspace": [edit(other, f"Ada {n}") for n in range(5)],
            "an edit of its own": [edit(watching, f"Ada{'!' * n}") for n in range(4, -1, -1)],
            "a run's first edit that retrains": [first_retraining() for _ in range(3)],
        }
    return {
        name: {"s, median": round(statistics.median(each), 2)} for name, each in seconds.items()
    }


def retraining(home):
    """The seconds until the snapshot does without one of Ada's samples."""
    with Workspace(home) as workspace:
        workspace.start()
        sample = workspace.named("Ada").portrait
        began = time.monotonic()
        workspace.remove_samples([sample])
        return time.monotonic() - began


if __name__ == "__main__":
    print(retraining(Path(sys.argv[1])))
