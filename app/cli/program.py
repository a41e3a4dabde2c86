"""`stableface` itself, to which each module in `commands` adds its own."""

import click


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--source", metavar="SOURCE", help="The camera, video or stream to show.")
@click.option("--hidden", is_flag=True, help="Start in the tray, with the window closed.")
@click.version_option(package_name="stableface", message="stableface %(version)s")
@click.pass_context
def program(context: click.Context, source: str | None, hidden: bool) -> None:
    """Enrol people from video and name them live, all on this computer.

    Without a command, open the window. A SOURCE is a camera number, a video, a photo, a folder of
    those, or a stream URL.
    """
    if context.invoked_subcommand is None:
        from stableface.app.cli.window import window

        window(source, hidden)
    elif source is not None:
        raise click.UsageError("--source is for the window; give a command its SOURCE after it.")
    elif hidden:
        raise click.UsageError("--hidden is for the window, and not for a command.")
