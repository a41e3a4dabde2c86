"""`stableface watch` on H.264 streams of 720p at 15 fps, each with Ada talking. Linux only."""

import itertools
import json
import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks import scenes
from benchmarks.loopback import free_port
from benchmarks.program import start_program
from benchmarks.speed.setups import FOLDER, home_with, peak_megabytes
from stableface.app.sources.writing import write_clip

WARM_UP = 8
SECONDS = 20


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def serve(stack, clip, port):
    url = f"http://127.0.0.1:{port}/live.ts"
    loop = ["ffmpeg", "-v", "quiet", "-nostdin", "-re", "-stream_loop", "-1", "-i", clip]
    server = subprocess.Popen([*loop, "-c", "copy", "-f", "mpegts", "-listen", "1", url])
    stack.enter_context(server)
    stack.callback(server.kill)
    return url


def watch(clip, count):
    home = home_with(100)
    with ExitStack() as stack:
        ports = set()
        while len(ports) < count:  # one may be offered twice before its server takes it
            ports.add(free_port())
        urls = [serve(stack, clip, port) for port in ports]
        time.sleep(1)
        with start_program("watch", "--json", "--leave-after", "1", *urls, home=home) as process:
            time.sleep(WARM_UP)
            began = processor_seconds(process)
            time.sleep(SECONDS)
            cores = (processor_seconds(process) - began) / SECONDS
            peak = peak_megabytes(process)
            process.terminate()
            events = [json.loads(line) for line in process.stdout]
    arrivals = [each["camera"] for each in events if each["event"] == "arrived"]
    return {
        "cores": round(cores, 2),
        "peak, MB": peak,
        "streams named": len(set(arrivals)),
        "gaps of a second in a name": len(arrivals) - len(set(arrivals)),
    }


def streams(options):
    pictures = scenes.resized(scenes.clip("fadg0-day2"), 1280, 720)
    clip = write_clip(
        FOLDER / "stream.mp4", itertools.islice(scenes.at_rate(pictures, 15), 450), 15
    )
    return {f"{count} streams": watch(clip, count) for count in (4, 8, 12, 14, 16)}
