"""Stableface's benchmarks. Each prints Markdown tables, or with --json the same as JSON."""

import argparse
import importlib
import json
from pathlib import Path

from benchmarks.data import use_shared_networks


def table(rows):
    """{row: {column: value}} or {row: [values]} as Markdown."""
    rows = {
        name: row if isinstance(row, dict) else {f"rank {n}": v for n, v in enumerate(row, 1)}
        for name, row in rows.items()
    }
    columns = list({column: None for row in rows.values() for column in row})
    lines = [["", *columns], ["---"] * (len(columns) + 1)]
    lines += [[name, *(row.get(column, "") for column in columns)] for name, row in rows.items()]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def parse():
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    commands = parser.add_subparsers(dest="benchmark", required=True)

    def command(name, about):
        added = commands.add_parser(name, help=about)
        added.add_argument("--json", action="store_true")
        return added

    def with_parts(added):
        added.add_argument("--only", nargs="+", metavar="PART", help="run only these parts")
        return added

    photos = with_parts(command("photos", "every set and group, baselines and peers"))
    speed = with_parts(command("speed", "time and memory, beside face_recognition"))
    for each in (photos, speed):
        each.add_argument("--peer", type=Path, help="a Python that has face_recognition")
    with_parts(command("video", "naming along tracks"))
    with_parts(command("hard", "walkers, crowds, smear, turned heads, and slow or odd cameras"))
    with_parts(command("liveness", "real faces, prints, screens and portraits"))
    with_parts(command("enrolment", "one person under one name, and verify"))
    with_parts(command("inbox", "who shares a card, and what an approved look gains"))
    command("soak", "a simulated day of visits, dropped streams and a restarted broker")
    command("storage", "deleting among many people, attendance among many visits")
    kills = command("kills", "kill the process while it edits, and check the gallery")
    kills.add_argument("--count", type=int, default=200)
    papers = with_parts(command("papers", "both papers' experiments"))
    papers.add_argument("--folder", type=Path, help="your own faces, one sub-folder a person")
    papers.add_argument("--plots", type=Path, metavar="DIR", help="save the figures here")
    return parser.parse_args()


if __name__ == "__main__":
    options = parse()
    use_shared_networks()
    results = importlib.import_module(f"benchmarks.{options.benchmark}").measure(options)
    if options.json:
        print(json.dumps(results))
    else:
        print("\n\n".join(f"### {title}\n\n{table(rows)}" for title, rows in results.items()))
