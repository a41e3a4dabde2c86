"""The installed program, in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("stableface")


def start_program(*arguments, home=None, before=(), **options):
    """Its output is piped. `before` is a command that runs it, and `options` are Popen's."""
    environment = os.environ | {"STABLEFACE_HOME": str(home)} if home else None
    command = [*before, PROGRAM, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, **options)


def megabytes(pid, kind):
    """Linux's count of a process's memory: VmRSS for now, or VmHWM for its peak."""
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{kind}:")[1].split()[0]) / 1024
