"""Measuring accuracy."""

from pathlib import Path

import click

from stableface.app.cli.syntax.options import ENGINE, FILE, FOLDER, as_json, yes

MEASURE = click.Choice(["ISS1", "ISS2", "ISS3", "ISS4"], case_sensitive=False)
SPACE = click.Choice(["sga", "lpp", "udp"], case_sensitive=False)


@click.command()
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
    from stableface.app.cli.commands.evaluate import evaluate
    from stableface.app.evaluation.trials import Setup

    evaluate(folder, folds, Setup.of(engine, measure, space, p, m), as_json, plot, yes)


COMMANDS = [evaluate]
