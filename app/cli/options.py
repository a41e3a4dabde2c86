"""Arguments that several commands take."""

from pathlib import Path

import click

ENGINE = click.Choice(["deep", "classic"])  # their table would slow every --help with NumPy
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
SECONDS = click.FloatRange(0, min_open=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("--yes", is_flag=True, help="Don't ask first.")
