import click

from stableface.app.cli.opening import opened
from stableface.app.cli.options import yes
from stableface.app.cli.program import program
from stableface.app.cli.terminal import confirm, say, tell


@program.command(context_settings={"ignore_unknown_options": True})  # -5 is a VALUE, if a wrong one
@click.argument("key", required=False)
@click.argument("value", required=False)
@yes
def settings(key: str | None, value: str | None, yes: bool) -> None:
    """List the settings, show one, or change one."""
    from stableface.app.cli.settings_keys import SettingsByKey

    with opened() as workspace:
        by_key = SettingsByKey(workspace, lambda question: confirm(question, yes), tell)
        if key is None:
            for each, shown in by_key.listed().items():
                say(f"{each} = {shown}".rstrip())
        elif value is None:
            say(by_key.listed()[by_key.known(key)])
        else:
            key = by_key.known(key)
            by_key.set(key, value.strip())
            say(f"{key} = {by_key.listed()[key]}".rstrip())
