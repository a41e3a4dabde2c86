"""Both papers' experiments. --only takes sets, experiments, or some of each."""

from functools import partial

from benchmarks.papers.experiments import Study, locality
from benchmarks.papers.face_sets import SETS, from_folder, pie
from benchmarks.papers.plots import save_plots

FURTHER = {
    "t-tests": Study.t_tests,
    "distances": Study.distances,
    "missing": Study.missing,
    "sweep": Study.sweep,
}


def measure(options):
    sets = {"folder": partial(from_folder, options.folder)} if options.folder else SETS
    parts = [*sets, *FURTHER, *([] if options.folder else ["locality"])]
    only = options.only or parts
    if unknown := set(only) - set(parts):
        raise SystemExit(f"There is no part {', '.join(unknown)}. Choose from {', '.join(parts)}.")
    further = [name for name in FURTHER if name in only]
    results = {}
    for name in [name for name in sets if name in only] or (sets if further else []):
        study = Study(sets[name]())
        if name in only:
            results[name] = study.comparison()
        results |= {f"{name} {part}": FURTHER[part](study) for part in further}
    if "locality" in only:
        results["pie locality"] = locality(pie())
    if options.plots:
        save_plots(results, options.plots)
    return results
