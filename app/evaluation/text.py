"""An evaluation's report as text."""

from collections.abc import Iterator

from stableface.app.evaluation.report import CloseStranger, Rates, Report
from stableface.core.words import plural

MOST_LISTED = 20


def as_lines(report: Report) -> list[str]:
    return [*_figures(report), "", *_mistakes(report)]


def _figures(report: Report) -> Iterator[str]:
    def line(name: str, rates: Rates) -> str:
        leak = "-" if rates.strangers_named is None else f"{rates.strangers_named:.2f}%"
        named = f"{rates.named_right:>12.2f}%{rates.named_wrong:>12.2f}%"
        return f"{name:<10}{rates.threshold:>12.4f}{leak:>18}{named}"

    strangers = plural(report.strangers, "stranger's photo", "strangers' photos")
    if report.strangers_are_probes:
        strangers += " (the probes, each with its own person left out)"
    yield (
        f"{plural(report.people, 'person', 'people')}, {plural(report.probes, 'probe photo')} "
        f"({report.without_a_face} without a usable face), {strangers}"
    )
    yield ""
    yield "   ".join(f"rank {rank}: {share:.2f}%" for rank, share in enumerate(report.ranks, 1))
    if report.folds:
        yield "rank 1 in each fold: " + "   ".join(f"{share:.2f}%" for share in report.folds)
    yield ""
    yield f"{'threshold':>22}{'strangers named':>18}{'named right':>13}{'wrong name':>13}"
    if report.as_shipped:
        yield line("as shipped", report.as_shipped)
    yield from (line("swept", rates) for rates in report.curve)


def _mistakes(report: Report) -> Iterator[str]:
    def line(each: CloseStranger, relation: str) -> str:
        return f"{each.photo} {relation} {each.closest}: {each.stability:.4f}"

    if not report.confusions:
        yield "No probe was closest to somebody else."
    confusions = [f"{each.person} to {each.closest}: {each.photos}" for each in report.confusions]
    yield from _listed("Closest to somebody else:", confusions)
    strangers = report.closest_strangers
    yield from _listed(
        "Strangers who were named:", [line(each, "as") for each in strangers if each.named]
    )
    yield from _listed(
        "Strangers who came closest" + (", without a name:" if report.as_shipped else ":"),
        [line(each, "to") for each in strangers if not each.named],
    )


def _listed(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield heading
        yield from (f"  {each}" for each in lines[:MOST_LISTED])
    if len(lines) > MOST_LISTED:
        yield f"  and {len(lines) - MOST_LISTED} more, which --json lists"
