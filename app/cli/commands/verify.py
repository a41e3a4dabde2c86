import json
from dataclasses import asdict

import click

from stableface.app.cli.options import as_json
from stableface.app.cli.program import program
from stableface.app.cli.terminal import ProgressBar, say, tell


@program.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@as_json
def verify(first: str, second: str, as_json: bool) -> None:
    """Say whether two photos show one person. No gallery is needed."""
    from stableface.app.sources.kinds import parse_source
    from stableface.app.verifying import compare

    with ProgressBar() as progress:
        result = compare(parse_source(first), parse_source(second), progress, tell)
    if as_json:
        say(json.dumps(asdict(result)))
    else:
        verdict = "The same person" if result.same else "Not confirmed as the same person"
        say(f"{verdict}: similarity {result.similarity:.3f}, threshold {result.threshold:.3f}.")
