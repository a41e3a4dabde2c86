"""The program's entry point: how a command starts, fails and ends."""

import _thread
import gc
import glob
import io
import logging
import os
import pkgutil
import signal
import sys
import threading
from importlib import import_module

import click

from stableface.app.cli import commands
from stableface.app.cli.program import program
from stableface.app.cli.terminal import LogHandler, complain, tell
from stableface.app.crashes import explain
from stableface.app.process import prepare_process
from stableface.core.urls import with_safe_urls


def _log_to_stderr(context: click.Context, option: click.Parameter, verbose: bool) -> None:
    """Our own logger alone: the libraries' would print addresses with their secrets."""
    if verbose:
        log = logging.getLogger("stableface")
        log.handlers = [LogHandler()]
        log.setLevel(logging.DEBUG)


def _offer_verbose(command: click.Command) -> None:
    about = "Say why a face was passed over, and why a camera dropped."
    click.option(
        "--verbose", is_flag=True, expose_value=False, callback=_log_to_stderr, help=about
    )(command)
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        _offer_verbose(each)


for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")
_offer_verbose(program)


def run(arguments: list[str]) -> int:
    """The exit status. A failure is one line, and never a traceback."""
    try:
        return int(program.main(arguments, "stableface", standalone_mode=False) or 0)
    except click.ClickException as error:
        message = " ".join(with_safe_urls(error.format_message()).split())
        complain(f"{message} See `stableface --help`.")
        return error.exit_code
    except click.Abort, KeyboardInterrupt:
        tell("Stopped.")
        return 130
    except Exception as error:
        complain(explain(error))
        return 1


def main() -> None:
    prepare_process()
    logging.lastResort = logging.NullHandler()  # only --verbose logs
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected, Windows would use a code page that lacks most of the world's names.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    _end_as_on_ctrl_c()
    code = run(_with_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:  # it would fail again at exit, with a traceback
        if not isinstance(error, BrokenPipeError) and not code:
            tell(explain(error))
        os._exit(code or 1)
    if any(thread.name.startswith("stableface-") for thread in threading.enumerate()):
        os._exit(code)  # one is stuck in a driver, and would crash an orderly exit
    gc.freeze()  # or the exit would search the libraries for garbage
    sys.exit(code)


def _end_as_on_ctrl_c() -> None:
    """So that visits are closed and no partial file stays. Under nohup, a hang-up is ignored."""
    for number in signal.Signals:
        ends = number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
        if ends and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)

    def raise_again(lost: sys.UnraisableHookArgs) -> None:
        """Ctrl-C can land in a callback from Numba's compiler, which would carry on."""
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, _thread.interrupt_main, [signal.SIGTERM]).start()

    sys.unraisablehook = raise_again


def _with_wildcards(arguments: list[str]) -> list[str]:
    """Windows' shells leave ~ and * to the program. Click would also expand a password's $."""
    expanded = []
    for argument in arguments:
        path = os.path.expanduser(argument)  # noqa: PTH111
        wild = "://" not in path and ("*" in path or "?" in path)
        expanded += (wild and sorted(glob.glob(path, recursive=True))) or [path]  # noqa: PTH207
    return expanded
