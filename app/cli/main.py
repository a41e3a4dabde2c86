"""The program's entry point: how a command starts, fails and ends."""

import io
import os
import sys
import threading

import click

from app.cli.syntax import enroll, evaluate, gallery, identify
from app.cli.terminal import tell
from app.crashes import explain
from app.sources.kinds import without_password


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--source", metavar="SOURCE", help="The camera, video or stream to show.")
@click.version_option(package_name="stableface", message="stableface %(version)s")
@click.pass_context
def stableface(context: click.Context, source: str | None) -> None:
    """Enrol people from video and name them live, all on this computer.

    Without a command, open the window. A SOURCE is a camera number, a video, a photo, a folder of
    those, or a stream URL.
    """
    if context.invoked_subcommand is None:
        from app.cli.commands.window import window

        window(source)
    elif source is not None:
        raise click.UsageError("--source is for the window; give a command its SOURCE after it.")


for subject in (enroll, evaluate, gallery, identify):
    for command in subject.COMMANDS:
        stableface.add_command(command)


def run(arguments: list[str] | None = None) -> int:
    """The exit status. A failure is one line, and never a traceback."""
    try:
        return int(stableface.main(arguments, "stableface", standalone_mode=False) or 0)
    except click.ClickException as error:
        message = " ".join(without_password(error.format_message()).split())
        tell(f"{message} See `stableface --help`.")
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        tell("Stopped.")
        return 130
    except Exception as error:
        tell(explain(error))
        return 1


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected, Windows would use a code page that lacks most of the world's names.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Ctrl-C can land in a callback from Numba's compiler, which prints it and carries on.
    sys.unraisablehook = lambda lost: lost.exc_type is KeyboardInterrupt and os._exit(130)
    status = run()
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:  # it would fail again at exit, with a traceback
        if not isinstance(error, BrokenPipeError) and not status:
            tell(explain(error))
        os._exit(status or 1)
    if any(thread.name.startswith("stableface-") for thread in threading.enumerate()):
        os._exit(status)  # one is stuck in a driver, and would crash an orderly exit
    sys.exit(status)
