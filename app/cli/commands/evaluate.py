import json
from dataclasses import asdict, replace
from pathlib import Path

from app.cli.evaluation import Rates, Report, run_trial, summarise
from app.cli.terminal import ProgressBar, say, tell
from core.errors import StablefaceError
from core.words import plural
from models.engines.engine import load_engine
from models.engines.recipes import shipped_recipe
from models.folders import replacing

PLOT_SUFFIXES = ".png", ".svg", ".pdf"


def evaluate(
    folder: Path, engine_name: str, measure: str, space: str, as_json: bool, plot: Path | None
) -> None:
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise StablefaceError(f"Can't save a plot as {plot}. Use {', '.join(PLOT_SUFFIXES)}.")
    with ProgressBar() as progress:
        engine = replace(
            load_engine(engine_name, progress), recipe=shipped_recipe(engine_name, space)
        )
        trial = run_trial(folder, engine, measure, progress, tell)
    calibrated = (measure, space) == ("ISS4", "sga")
    report = summarise(
        trial, engine.recipe.calibration.threshold_for(len(trial.names)) if calibrated else None
    )
    title = f"{engine_name} engine, {measure}, {space.upper()} face space"
    if as_json:
        say(
            json.dumps({"engine": engine_name, "measure": measure, "space": space} | asdict(report))
        )
    else:
        _print(title, report)
    if plot:
        _plot(title, report, plot)


def _print(title: str, report: Report) -> None:
    def line(name: str, rates: Rates) -> str:
        leak = "-" if rates.strangers_named is None else f"{rates.strangers_named:.2f}%"
        return f"{name:<12}{leak:>16}{rates.named_right:>12.2f}%{rates.named_wrong:>12.2f}%"

    strangers = plural(report.strangers, "stranger's photo", "strangers' photos")
    lines = [
        title,
        f"{plural(report.people, 'person', 'people')}, {plural(report.probes, 'probe photo')} "
        f"({report.without_a_face} without a usable face), {strangers}"
        + " (the probes, each with its own person left out)"
        * report.strangers_are_probes,
        "",
        "   ".join(f"rank {rank}: {share:.2f}%" for rank, share in enumerate(report.ranks, 1)),
        "",
        f"{'threshold':<12}{'strangers named':>16}{'named right':>13}{'wrong name':>13}",
        *([line("as shipped", report.as_shipped)] if report.as_shipped else []),
        *(line("swept", rates) for rates in report.curve),
        "",
        "Closest to somebody else:"
        if report.confusions
        else "No probe was closest to somebody else.",
        *(
            f"  {each['person']} to {each['closest']}: {each['photos']}"
            for each in report.confusions
        ),
    ]
    for each in lines:
        say(each)


def _plot(title: str, report: Report, path: Path) -> None:
    from matplotlib.figure import Figure  # slow to import

    figure = Figure((9, 3.8), dpi=130, layout="constrained")
    figure.suptitle(title)
    ranks, curve = figure.subplots(1, 2, width_ratios=[1, 2])
    ranks.bar_label(ranks.progress(["rank 1", "rank 2", "rank 3"], report.ranks, color="#0b7a6b"))
    ranks.set(ylabel="probes, %", ylim=(0, 108))
    points = [(each.strangers_named, each.named_right) for each in report.curve]
    curve.plot(*zip(*points, strict=True), marker=".", color="#0b7a6b")
    if (shipped := report.as_shipped) and shipped.strangers_named is not None:
        curve.plot(shipped.strangers_named, shipped.named_right, "D", color="#b03a1e")
        curve.annotate("  as shipped", (shipped.strangers_named, shipped.named_right), va="top")
    curve.set_xscale("symlog", linthresh=1)
    curve.set_xticks([0, 1, 2, 5, 10, 50], ["0", "1", "2", "5", "10", "50"])
    curve.set(xlabel="strangers named, %", ylabel="named right, %")
    with replacing(path) as scratch:
        figure.savefig(scratch)
