"""Arguments that several commands take."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import click


class _EngineChoice(click.Choice[str]):
    """Reads the table only when it is asked, as that would slow every --help with NumPy."""

    def __init__(self) -> None:
        self.case_sensitive = True

    @cached_property
    def choices(self) -> Sequence[str]:  # type: ignore[override]
        from stableface.models.engines.table import ENGINES

        return list(ENGINES)


ENGINE = _EngineChoice()
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
SECONDS = click.FloatRange(0, min_open=True)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("--yes", is_flag=True, help="Don't ask first.")
