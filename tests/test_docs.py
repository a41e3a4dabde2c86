"""The docs, held to the product. tests/app/api runs their Python."""

import json
import re

import click
import pytest

from benchmarks.data import ROOT
from stableface.app.cli.main import program
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def first_column(text):
    """The words in backticks."""
    cells = re.findall(r"^\| ([^|]*) \|", text, re.MULTILINE)
    return {word for cell in cells for word in re.findall(r"`([^`]*)`", cell)}


def flags_by_command(command, name="stableface"):
    options = (each for each in command.params if isinstance(each, click.Option))
    found = {name: {flag for each in options for flag in each.opts + each.secondary_opts}}
    for word, each in getattr(command, "commands", {}).items():
        found |= flags_by_command(each, f"{name} {word}")
    return found


def test_each_command_is_documented_with_exactly_its_options():
    documented = {}
    for name, rest in re.findall(
        r"`(stableface(?: [a-z]+)*)( [^`]*)?`", text_of("command-line.md")
    ):
        documented.setdefault(name, {"--verbose"}).update(re.findall(r"--[a-z-]+", rest))
    assert documented == flags_by_command(program)


def test_the_documented_settings_are_those_that_are_listed(stableface):
    listed = {line.split(" =")[0] for line in stableface("settings").out.splitlines()}
    keys = first_column(text_of("settings.md").partition("\n## ")[0])
    assert {key for key in keys if "." not in key} == listed


def test_the_documented_reasons_are_those_that_are_given():
    section = text_of("troubleshooting.md").partition("## Other")[0]
    assert first_column(section) == {*Flaw, *Reason}


def test_the_documented_json_has_the_fields_that_identify_prints(demo, stableface, plain):
    documented = json.loads(re.search(r"```json\n(.*)", text_of("command-line.md"))[1])
    printed = stableface("identify", "--json", plain).lines[0]
    assert list(printed) == list(documented)
    assert list(printed["faces"][0]) == list(documented["faces"][0])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    for path in re.findall(r"\b(?:app|benchmarks|core|enrollment|models|scripts)/[\w/]+\.py", text):
        assert (ROOT / path).exists(), path
