"""What the package is to the program that imports it."""

import shutil
import subprocess
import sys
import zipfile

import pytest

import stableface as api
from benchmarks.data import DATA, ROOT, VIDEO
from tests.helpers import STRANGERS, generated, save

STATE = """
import logging, os, signal, sys, threading, warnings
def state():
    handlers = [signal.getsignal(each) for each in signal.valid_signals()]
    return handlers, sys.excepthook, sys.unraisablehook, list(logging.root.handlers)
before = state()
"""


def python(code, folder, *options):
    """Runs a script that sits beside its own app.py, core.py and models.py."""
    for name in ("app", "core", "models", "enrollment", "assets"):
        (folder / f"{name}.py").write_text("raise SystemExit('the script\\'s own')")
    (folder / "script.py").write_text(code)
    command = [sys.executable, *options, "script.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_importing_loads_no_library_and_changes_nothing(tmp_path):
    code = """
environment, filters = dict(os.environ), list(warnings.filters)
import stableface
assert (state(), os.environ, warnings.filters) == (before, environment, filters)
print(*sys.modules)
"""
    modules = set(python(STATE + code, tmp_path).split())
    assert "stableface" in modules
    assert not modules & {"numpy", "numba", "cv2", "onnxruntime", "PIL", "av", "PySide6"}


def test_using_it_prints_nothing_and_leaves_the_process_to_its_host(demo, tmp_path, plain):
    code = f"""
import cv2, PIL.Image
cv2.setNumThreads(3)
PIL.Image.MAX_IMAGE_PIXELS = 1_000_000
import stableface
gallery = stableface.open()
assert "Sample A" in [face.name for face in list(gallery.track({str(plain)!r}))[-1].faces]
try:
    next(gallery.track(97, liveness=False))
except stableface.StablefaceError:
    assert state() == before and "PySide6" not in sys.modules
    assert (cv2.getNumThreads(), PIL.Image.MAX_IMAGE_PIXELS) == (3, 1_000_000)
    print("done")
"""
    assert (
        python("import os; del os.environ['OPENCV_FOR_THREADS_NUM']" + STATE + code, tmp_path)
        == "done\n"
    )


def test_every_public_name_loads_and_has_its_type(tmp_path):
    assert all(getattr(api, name).__name__ == name for name in api.__all__)
    lines = [f"reveal_type(stableface.{name})" for name in api.__all__]
    (tmp_path / "script.py").write_text("\n".join(["import stableface", *lines]))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "script.py"]
    said = subprocess.check_output(command, cwd=ROOT, text=True)
    assert said.count('Revealed type is "def') == len(lines)


@pytest.fixture
def examples(deep, tmp_path):
    """Runs a page's Python, among the files that it names."""
    person = DATA / "people/vidtimit"
    shutil.copy(VIDEO / "speakers/01.mp4", tmp_path / "ada.mp4")
    shutil.copy(VIDEO / "speakers/01.mp4", tmp_path / "door.mp4")
    shutil.copy(min((person / "enroll/fadg0").iterdir()), tmp_path / "a.jpg")
    shutil.copy(min((person / "probe/fadg0").iterdir()), tmp_path / "b.jpg")
    shutil.copy(STRANGERS[0], tmp_path / "stranger.jpg")
    save(tmp_path / "known/Sample A.jpg", generated(0))
    save(tmp_path / "party.jpg", generated(0, 3, moment=5))

    def run(page):
        blocks = (ROOT / page).read_text("utf-8").split("```python\n")[1:]
        return python("".join(each.partition("```")[0] for each in blocks), tmp_path).splitlines()

    return run


def test_the_examples_of_the_api(examples, tmp_path):
    unknown, _, *frames, same, notes, refusal = examples("docs/python.md")
    assert unknown.startswith("None None (") and unknown.endswith(") no match")
    assert len(frames) == 75 and frames[-1] == "2.96 ['Ada']"
    assert (same, notes) == ("True", "[]") and "doesn't look like Ada" in refusal
    assert b"Ada Lovelace" in zipfile.ZipFile(tmp_path / "club.zip").read("manifest.json")


def test_the_example_for_users_of_face_recognition(examples):
    known, unknown = (line.rsplit(" ", 4) for line in examples("docs/face-recognition.md"))
    assert (known[0], unknown[0]) == ("Sample A", "Unknown")
    top, right, bottom, left = map(int, known[1:])
    assert top < 180 < bottom and left < 213 < right


def test_the_example_in_the_readme(examples):
    assert examples("README.md") == ["[None, None]"]


def test_a_checkout_without_links_runs(tmp_path):
    """As git makes it on Windows, where each link is a small text file."""
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "src", checkout / "src", symlinks=True)
    for link in filter(lambda each: each.is_symlink(), (checkout / "src/stableface").iterdir()):
        (checkout / link.name).symlink_to(ROOT / link.name)
        link.unlink()
        link.write_text(f"../../{link.name}")
    code = f"import sys; sys.path.insert(0, {str(checkout / 'src')!r})\n"
    code += "import stableface.core.words as words; print(words.__file__)"
    assert python(code, tmp_path).startswith(str(checkout / "core"))
