import json

from stableface.app.cli.options import as_json
from stableface.app.cli.program import program
from stableface.app.cli.terminal import say


@program.command()
@as_json
def status(as_json: bool) -> None:
    """Show what a bug report needs. It holds no person's name and no secret."""
    from stableface.app.status import report

    sections = report()
    if as_json:
        say(json.dumps(sections))
        return
    for title, section in sections.items():
        if section and isinstance(section, dict):
            say(f"{title}:")
            for key, value in section.items():
                say(f"  {key}: {value}")
        else:
            say(f"{title}: {section if section or section == 0 else 'none'}")
