import click

from stableface.app.cli.options import SECONDS
from stableface.app.cli.program import program


@program.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON an event.")
@click.option("--seconds", type=SECONDS, help="Stop after this long.")
@click.option(
    "--leave-after",
    metavar="SECONDS",
    type=SECONDS,
    help="The time out of view that ends a visit; 30 unless saved otherwise.",
)
@click.option("--exec", "command", metavar="PROGRAM", help="Run this with each event as its input.")
@click.option("--webhook", metavar="URL", help="Post each event here.")
@click.option("--mqtt", metavar="URL", help="Publish to this broker, as mqtt:// or mqtts://.")
@click.option("--no-liveness", is_flag=True, help="Don't check faces for photos and screens.")
def watch(
    sources: tuple[str, ...],
    as_json: bool,
    seconds: float | None,
    leave_after: float | None,
    command: str | None,
    webhook: str | None,
    mqtt: str | None,
    no_liveness: bool,
) -> None:
    """Tell who comes and goes, on the saved cameras or those given.

    Events go to the destinations saved in the window, unless an option names others.
    """
    from stableface.app.cli.watching import own_destinations, watch_cameras

    instead = own_destinations(command, webhook, mqtt)
    watch_cameras(sources, as_json, seconds, leave_after, instead, liveness=not no_liveness)
