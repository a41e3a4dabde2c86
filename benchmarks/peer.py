"""Getting face_recognition to run, in an environment of its own with conda-forge's BLAS dlib."""

import json
import os
import shutil
import subprocess
import sys

from benchmarks.data import ROOT

ENVIRONMENT = ROOT / "build" / "peer"
PACKAGES = "python=3.11", "dlib=*=cpu*", "face_recognition", "setuptools<80", "pip"


def peer_python(options):
    python = options.peer or ENVIRONMENT / "bin" / "python"
    if not python.exists():
        conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
        if conda is None:
            sys.exit("Install micromamba, or pass --peer with a Python that has face_recognition.")
        create = [conda, "create", "-yq", "-p", ENVIRONMENT, "-c", "conda-forge", *PACKAGES]
        subprocess.run(create, check=True, stdout=sys.stderr)
        opencv = [python, "-m", "pip", "install", "-q", "opencv-python-headless<5"]
        subprocess.run(opencv, check=True, stdout=sys.stderr)
    return python


def ask_peer(options, task, *arguments):
    command = [peer_python(options), "-W", "ignore", ROOT / "benchmarks" / "peer_tasks.py", task]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    given = json.dumps(arguments, default=str).encode()
    return json.loads(subprocess.check_output(command, input=given, env=one_thread))
