"""Small video files, made and examined by FFmpeg's own programs."""

import json
import subprocess

import cv2
import numpy as np
import pytest

from stableface.app.demo.generated import Appearance, generate
from stableface.app.sources.writing import write_clip


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """Ten frames at 25 fps, of Sample A and a stranger."""
    appearances = [Appearance(0, 0.25), Appearance(3, 0.75)]
    return write_clip(
        tmp_path_factory.mktemp("video") / "plain.mp4", generate(appearances, 0.4, 30)
    )


def ffmpeg(source, options, target, before=""):
    command = ["ffmpeg", "-v", "error", *before.split(), "-i", source, *options.split(), target]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
    return target


def counting(target, seconds, options=""):
    """A tiny clip at 25 fps whose brightness tells its frame's number."""
    source = f"color=s=64x48:r=25:d={seconds},geq=lum=20+2*N:cb=128:cr=128"
    return ffmpeg(source, f"-g 10 {options}", target, before="-f lavfi")


def number(frame):
    return round((float(frame.grey.mean()) - 20) / 2)


def probe(path):
    """Its streams by kind."""
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    streams = json.loads(subprocess.check_output(command))["streams"]
    return {stream["codec_type"]: stream for stream in streams}


def alike(left, right, within=4):
    return left.shape == right.shape and np.mean(cv2.absdiff(left, right)) < within
