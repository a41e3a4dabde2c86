"""The plot of `stableface evaluate`."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stableface.app.evaluation.report import Report
from stableface.models.folders import replacing

TEAL = "#0b7a6b"
AMBER = "#b45309"
STRANGER_TICKS = (0, 0.5, 1, 2, 5, 10, 20, 50, 100)


def draw(title: str, report: Report) -> Figure:
    figure = Figure(figsize=(9, 3.8), dpi=200, layout="constrained")
    figure.suptitle(title)
    ranks, curve = figure.subplots(1, 2, width_ratios=(1, 2))
    ranks.bar_label(ranks.bar(["rank 1", "rank 2", "rank 3"], report.ranks, color=TEAL))
    ranks.set(ylabel="probes, %", ylim=(0, 108))
    _draw_curve(curve, report)
    return figure


def save_plot(title: str, report: Report, path: Path) -> None:
    with replacing(path) as scratch, rc_context({"svg.fonttype": "none"}):  # text stays text
        draw(title, report).savefig(scratch)


def _draw_curve(axes: Axes, report: Report) -> None:
    if not report.curve:
        axes.text(0.5, 0.5, "A curve needs strangers, or two people.", ha="center")
        axes.set_axis_off()
        return
    strangers = [each.strangers_named or 0 for each in report.curve]
    axes.plot(
        strangers, [each.named_right for each in report.curve], "o-", color=TEAL, clip_on=False
    )
    if shipped := report.as_shipped:
        label = f"as shipped, {shipped.threshold:g}"
        axes.plot(
            shipped.strangers_named or 0,
            shipped.named_right,
            "D",
            color=AMBER,
            label=label,
            clip_on=False,
        )
        axes.legend(loc="lower right")
    axes.set_xscale("asinh", linear_width=0.5)
    axes.set_xticks(STRANGER_TICKS, [f"{each:g}" for each in STRANGER_TICKS])
    axes.set(xlabel="strangers named, %", ylabel="named right, %", xlim=(0, 100))
    axes.set_ylim(max(0, axes.get_ylim()[0]), 100)
    axes.minorticks_off()
    axes.grid(alpha=0.3)
