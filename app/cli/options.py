"""Arguments that several commands take."""

from collections.abc import Callable
from pathlib import Path

import click

from stableface.core.days import parse_day, parse_time
from stableface.core.errors import StablefaceError


def _parsed_by(parse: Callable[[str], object], name: str) -> Callable[[str], object]:
    """As an option's type, which click knows by its name."""

    def convert(text: str) -> object:
        try:
            return parse(text)
        except StablefaceError as error:
            raise click.BadParameter(str(error)) from error

    convert.__name__ = name
    return convert


DAY = _parsed_by(parse_day, "day")
TIME = _parsed_by(parse_time, "hh:mm")
ENGINE = click.Choice(["deep", "classic"])  # their table would slow every --help with NumPy
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
SECONDS = click.FloatRange(0, min_open=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("--yes", is_flag=True, help="Don't ask first.")
