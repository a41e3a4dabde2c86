"""`scripts/run` on computers with other Pythons."""

import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from benchmarks.data import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
# It runs `-c` as that version would, and says who was asked to make the environment.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exec {real} -c "import sys; sys.version_info = {version}; $2"
echo "chose ${{0##*/}}"
exit 1
"""


def run_with(tmp_path, **pythons):
    for tool in ("bash", "dirname", "ls", "id", "uname"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    for name, version in pythons.items():
        script = tmp_path / name.replace("_", ".")
        script.write_text(PYTHON.format(real=sys.executable, version=version))
        script.chmod(0o700)
    variables = {"PATH": str(tmp_path), "STABLEFACE_VENV": str(tmp_path / "venv")}
    return subprocess.run([ROOT / "scripts/run"], env=variables, capture_output=True, text=True)


@pytest.mark.parametrize("usual", [(3, 13), (3, 15)])
def test_an_unsupported_python_is_passed_over(tmp_path, usual):
    assert "chose python\n" in run_with(tmp_path, python3=usual, python=(3, 14)).stderr


def test_with_no_supported_python_it_says_which_to_install(tmp_path):
    outcome = run_with(tmp_path, python3=(3, 15))
    assert outcome.returncode and "Install Python 3.14" in outcome.stderr


def test_python_and_every_dependency_have_an_upper_bound():
    for requirement in [PROJECT["requires-python"], *PROJECT["dependencies"]]:
        assert re.search(r",<\d", requirement), requirement
