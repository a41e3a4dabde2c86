"""How the program starts, fails and ends."""

import ctypes
import re
import shutil
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from benchmarks.data import ROOT
from benchmarks.program import PROGRAM
from stableface.app.cli import main
from stableface.app.cli.options import ENGINE
from stableface.models.engines.table import ENGINES
from tests.helpers import WITHOUT_ROOTS_POWER, generated, save


def test_help_imports_nothing_heavy():
    code = "from stableface.app.cli.main import run, sys; run(['--help']); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "click" in modules and not modules & {"PySide6", "numba", "cv2", "numpy", "av"}


def test_the_engines_on_offer_are_the_tables():
    assert list(ENGINE.choices) == list(ENGINES)


def test_version(stableface):
    assert re.fullmatch(r"stableface \d+\.\d+\.\d+\n", stableface("--version").out)


@pytest.mark.parametrize(
    "arguments",
    [
        ["enroll"],
        ["enroll", "A"],
        ["identify"],
        ["engine", "x"],
        ["nonsense"],
        ["people", "delete"],
    ],
)
def test_a_usage_error_is_one_line(stableface, arguments):
    outcome = stableface(*arguments, status=2)
    assert not outcome.out and len(outcome.err.splitlines()) == 1


def test_a_usage_error_repeats_no_password(stableface):
    url = "http://127.0.0.1:81/v?pwd=P@hunter2"
    for arguments in ([url], ["people", "list", url], ["identify", "0", "--seconds", url]):
        assert "hunter2" not in stableface(*arguments, status=2).err


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP", "closed pipe"])
def test_an_interruption_ends_cleanly_and_leaves_no_partial_file(demo, how, home, tmp_path):
    copies = tmp_path / "copies"
    command = [PROGRAM, "identify", "--json", demo / "generated faces.mp4", "--annotate", copies]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        assert list(copies.iterdir())
        if how == "closed pipe":
            process.stdout.close()
        else:
            process.send_signal(getattr(signal, how))
        assert process.stderr.read().strip() in (b"", b"Stopped.")
        assert process.wait() == (1 if how == "closed pipe" else 130)
    assert not list(copies.iterdir()) and not (home / "errors.log").exists()


def test_under_nohup_a_hang_up_is_still_ignored():
    code = "import os, stableface.app.cli.main as m; m._end_as_on_ctrl_c()\n"
    code += "os.kill(os.getpid(), 1); print(1)"
    assert subprocess.check_output(["nohup", sys.executable, "-c", code]) == b"1\n"


def test_an_unexpected_error_goes_to_a_log_without_its_text(stableface, monkeypatch, home):
    def fail():
        raise ValueError("".join(["Wilhel", "mina"]))

    monkeypatch.setattr("stableface.app.sources.devices.list_cameras", fail)
    (line,) = stableface("cameras", status=1).err.splitlines()
    assert str(home / "errors.log") in line
    log = (home / "errors.log").read_text()
    assert "in cameras" in log and "ValueError" in log and "Wilhelmina" not in log


def test_without_a_console_windows_shows_why_it_cannot_start(monkeypatch):
    shown = []
    user32 = SimpleNamespace(MessageBoxW=lambda owner, text, *_: shown.append(text))
    monkeypatch.setitem(sys.modules, "stableface.app.cli.window", None)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(user32=user32), raising=False)
    monkeypatch.setattr(
        "stableface.app.cli.terminal.sys", SimpleNamespace(platform="win32", stderr=None)
    )
    assert main.run([]) == 1
    assert len(shown) == 1 and "can't be loaded" in shown[0]


def test_on_windows_wildcards_expand_and_a_passwords_dollar_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.jpg", "a.jpg"):
        (tmp_path / name).touch()
    others = ["rtsp://ann:$HOME%PATH%*@cam/live?a", "$HOME", "*.png"]
    assert main._with_wildcards(["*.jpg", *others]) == ["a.jpg", "b.jpg", *others]


def test_a_read_only_installation_starts(demo, tmp_path):
    photo = save(tmp_path / "a.jpg", generated(0))
    installed = tmp_path / "installed"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "src/stableface", installed / "stableface", ignore=ignored)
    subprocess.run(["chmod", "-R", "a-w", installed], check=True)
    command = [*WITHOUT_ROOTS_POWER, sys.executable, "-m", "stableface", "identify", photo]
    assert b"Sample A" in subprocess.check_output(command, cwd=installed)
    assert not list(installed.rglob("__pycache__"))
    subprocess.run(["chmod", "-R", "u+w", installed], check=True)
