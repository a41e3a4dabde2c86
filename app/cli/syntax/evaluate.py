"""Measuring accuracy."""

from pathlib import Path

import click

from app.cli.syntax.options import ENGINE, FILE, FOLDER, as_json

MEASURE = click.Choice(["ISS1", "ISS2", "ISS3", "ISS4"], case_sensitive=False)
SPACE = click.Choice(["sga", "lpp", "udp"], case_sensitive=False)


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--engine", type=ENGINE, default="deep", show_default=True)
@click.option(
    "--measure", default="ISS4", show_default=True, help="The stability measure.", type=MEASURE
)
@click.option(
    "--space", default="sga", show_default=True, help="The shared face space.", type=SPACE
)
@as_json
@click.option("--plot", type=FILE, help="Save a plot as PNG, SVG or PDF.")
def evaluate(
    folder: Path, engine: str, measure: str, space: str, as_json: bool, plot: Path | None
) -> None:
    """Measure accuracy on DIR's enroll/, probe/ and strangers/, in a scratch gallery."""
    from app.cli.commands.evaluate import evaluate

    evaluate(folder, engine, measure, space, as_json, plot)


COMMANDS = [evaluate]
