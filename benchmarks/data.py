"""The real faces that tests, benchmarks and the asset builder read, and what is cached of them."""

import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path

import numpy as np

from app.sources.media import read_photo
from enrollment.candidate import by_prominence
from models.engines.engine import load_vision
from models.engines.recipes import DERIVATION

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
VIDEO = DATA / "video"
SETS = ("vidtimit", "georgia-tech", "lfw", "pointing04")
SPEAKERS = [VIDEO / "speakers" / f"{number:02}.mp4" for number in range(1, 11)]


def use_shared_networks() -> None:
    os.environ.setdefault("STABLEFACE_MODELS", str(SHARED / "models"))


def cached(name: str, engine: str, work: Callable):
    """Kept in build/cache until the engine's own module or DERIVATION changes."""
    module = ROOT / "models" / f"{engine}.py"
    version = hashlib.sha256(module.read_bytes()).hexdigest()[:8] if module.exists() else ""
    path = ROOT / "build" / "cache" / f"{name}-{engine}-{DERIVATION}{version}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(work()))
    return pickle.loads(path.read_bytes())


def background(engine: str):
    """For the background photos in which the engine finds a face: paths, faces, and x."""

    def describe():
        vision, rows = load_vision(engine), []
        for path in sorted((DATA / "background").iterdir()):
            picture = read_photo(path)
            if faces := vision.find(picture):
                face = by_prominence(picture, faces)[0]
                rows.append((path, face, vision.describe(picture, [face])[0]))
        paths, faces, xs = zip(*rows, strict=True)
        return paths, faces, np.array(xs)

    return cached("background", engine, describe)


def run_parts(parts, options):
    """Each part's table under its name: all of them, or those that --only names."""
    named = {part.__name__.replace("_", "-"): part for part in parts}
    if unknown := set(options.only or ()) - set(named):
        raise SystemExit(f"There is no part {', '.join(unknown)}. Choose from {', '.join(named)}.")
    return {name: named[name](options) for name in options.only or named}
