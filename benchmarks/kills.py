"""Kill the program at random points of each edit. The gallery must be as before, or as after."""

import os
import random
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.data import ROOT
from stableface.app.cli.main import run
from stableface.app.demo.generated import STRANGER, Appearance, generate, write_clip
from stableface.app.workspace.workspace import Workspace
from stableface.models.gallery.gallery import Gallery

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"


def state(home):
    """Everything that a user would notice, after checking that the file is sound."""
    with closing(sqlite3.connect(home / "gallery.db")) as db:
        version = db.execute("PRAGMA user_version").fetchone()
    gallery = Gallery(home)
    gallery.store.open()
    with closing(sqlite3.connect(gallery.store.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        rows = [db.execute(f"SELECT COUNT(*) FROM {t}").fetchone() for t in ("people", "pictures")]
        engines = {spec.split("-")[0] for (spec,) in db.execute("SELECT recipe FROM vectors")}
    assert engines <= {gallery.engine}
    people = {
        person.name: [gallery.sample(each.id).jpeg for each in gallery.samples(person.id)]
        for person in gallery.people()
    }
    with Workspace(home) as workspace:
        return version, workspace.start().name, people, workspace.snapshot.names, rows


def command(home, *arguments):
    os.environ["STABLEFACE_HOME"] = str(home)
    with Path(os.devnull).open("w") as void, redirect_stdout(void), redirect_stderr(void):
        assert run([*map(str, arguments)]) == 0


def kill_during(home, arguments, delay, in_transaction):
    """A fork, so that no kill is spent on imports. Returns whether it left a journal behind."""
    journal = home / "gallery.db-journal"
    if not (child := os.fork()):
        try:
            command(home, *arguments)
        finally:
            os._exit(0)
    finished = os.WEXITED | os.WNOHANG | os.WNOWAIT
    while in_transaction and not journal.exists() and not os.waitid(os.P_PID, child, finished):
        pass
    time.sleep(delay)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return journal.exists()


def measure(options):
    chance = random.Random(0)
    table = {}
    with TemporaryDirectory() as name:
        scratch = Path(name)
        start = scratch / "start"
        home = scratch / "home"
        clip = write_clip(scratch / "clip.mp4", generate([Appearance(STRANGER, 0.5)], 1))
        command(scratch / "other", "enroll", "Newcomer", clip)
        command(scratch / "other", "export", scratch / "other.zip")
        command(start, "import", FIXTURES / "export.zip")
        edits = {
            "enrol": ["enroll", "Newcomer", clip],
            "merge": ["people", "merge", "Sample A", "Sample B", "--yes"],
            "delete": ["people", "delete", "Sample A", "--yes"],
            "import": ["import", scratch / "other.zip"],
            "engine switch": ["engine", "classic"],
            "upgrade": ["people", "list"],
        }

        def fresh(edit):
            shutil.rmtree(home, ignore_errors=True)
            return shutil.copytree(FIXTURES if edit == "upgrade" else start, home)

        for edit, arguments in edits.items():
            before = state(fresh(edit))
            began = time.monotonic()
            command(home, *arguments)
            seconds = time.monotonic() - began
            after = state(home)
            assert before != after
            counts = Counter({"before": 0, "after": 0, "a mix": 0, "killed in a transaction": 0})
            for kill in range(options.count // len(edits)):
                aimed = kill % 2  # a transaction is too short for chance alone to hit often
                delay = chance.uniform(0, 0.003 if aimed else 1.3 * seconds)
                left_a_journal = kill_during(fresh(edit), arguments, delay, aimed)
                counts["killed in a transaction"] += left_a_journal
                found = state(home)
                counts["before" if found == before else "after" if found == after else "a mix"] += 1
            table[edit] = dict(counts)
    return {"kills": table}
