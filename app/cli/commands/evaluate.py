import json
from dataclasses import asdict
from pathlib import Path

import click

from stableface.app.cli.options import ENGINE, FILE, FOLDER, as_json, yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, confirm_replacing, say, tell
from stableface.core.errors import StablefaceError

PLOT_SUFFIXES = ".png", ".svg", ".pdf"
MEASURE = click.Choice(["ISS1", "ISS2", "ISS3", "ISS4"], case_sensitive=False)
SPACE = click.Choice(["sga", "lpp", "udp"], case_sensitive=False)


@program.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option(
    "--folds",
    metavar="N",
    type=click.IntRange(2, 20),
    help="Cross-validate on a DIR that has a sub-folder of photos a person.",
)
@click.option("--engine", type=ENGINE, default="deep", show_default=True)
@click.option(
    "--measure", default="ISS4", show_default=True, help="The stability measure.", type=MEASURE
)
@click.option(
    "--space", default="sga", show_default=True, help="The shared face space.", type=SPACE
)
@click.option("--p", metavar="N", type=click.IntRange(2), help="Dimensions of the face space.")
@click.option("--m", metavar="N", type=click.IntRange(1), help="Dimensions of a stable space.")
@as_json
@click.option("--plot", type=FILE, help="Save a plot as PNG, SVG or PDF.")
@yes
def evaluate(
    folder: Path,
    folds: int | None,
    engine: str,
    measure: str,
    space: str,
    p: int | None,
    m: int | None,
    as_json: bool,
    plot: Path | None,
    yes: bool,
) -> None:
    """Measure accuracy on DIR's enroll/, probe/ and strangers/. Your gallery is not touched."""
    from stableface.app.evaluation.report import summarise
    from stableface.app.evaluation.text import as_lines
    from stableface.app.evaluation.trials import Setup, Trials

    setup = Setup.of(engine, measure, space, p, m)
    if plot:  # whatever stands in its way should show before the long work
        if plot.suffix.lower() not in PLOT_SUFFIXES:
            raise StablefaceError(f"Can't save a plot as {plot}. Use {', '.join(PLOT_SUFFIXES)}.")
        try:
            from stableface.app.evaluation.plot import save_plot
        except ModuleNotFoundError as error:
            raise StablefaceError(
                "A plot needs matplotlib. Install Stableface with its extra, "
                'as with `pip install ".[plot]"` in its checkout.'
            ) from error
        confirm_replacing([plot], yes)
    with ProgressBar() as progress:
        trials = Trials(setup, progress, tell)
        trial = trials.cross_validate(folder, folds) if folds else trials.enrol_and_probe(folder)
    report = summarise(trial, setup.calibration)
    if as_json:
        say(json.dumps(asdict(setup) | asdict(report)))
    else:
        for line in (str(setup), *as_lines(report)):
            say(line)
    if plot:
        save_plot(str(setup), report, plot)
