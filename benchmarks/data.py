"""Where the real faces are that tests, benchmarks and the asset builder read, and their cache."""

import os
import pickle
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
VIDEO = DATA / "video"
SETS = ("vidtimit", "georgia-tech", "lfw", "pointing04")
SPEAKERS = [VIDEO / "speakers" / f"{number:02}.mp4" for number in range(1, 11)]


def use_shared_networks() -> None:
    os.environ.setdefault("STABLEFACE_MODELS", str(SHARED / "models"))


def cached(name: str, work: Callable):
    """Kept in build/cache, which is to be emptied when pictures would be embedded otherwise."""
    path = ROOT / "build" / "cache" / name.replace("/", "-")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(work()))
    return pickle.loads(path.read_bytes())


def run_parts(parts, options):
    """Each part's table under its name: all of them, or those that --only names."""
    named = {part.__name__.replace("_", "-"): part for part in parts}
    if unknown := set(options.only or ()) - set(named):
        raise SystemExit(f"There is no part {', '.join(unknown)}. Choose from {', '.join(named)}.")
    return {name: named[name](options) for name in options.only or named}
