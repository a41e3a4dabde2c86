import re

import click
import pytest

from benchmarks.data import ROOT
from stableface.app.cli.main import stableface

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def commands(group, prefix="stableface"):
    for name, command in group.commands.items():
        yield f"{prefix} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")


def test_every_command_and_option_is_documented():
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    for name, command in commands(stableface):
        assert name in manual
        for option in command.params:
            if isinstance(option, click.Option):
                assert all(flag in manual for flag in option.opts + option.secondary_opts), name


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
