"""The figures of docs/papers.md, with one panel a set."""

from matplotlib.figure import Figure

AXES = {
    "missing": "missing pixels, %",
    "sweep": "m",
    "locality": "training images a person",
    "measures": "rank",
}


def save_plots(results, folder):
    folder.mkdir(parents=True, exist_ok=True)
    measures = {
        f"{name} measures": {m: dict(enumerate(table[m], 1)) for m in ("ISS1", "ISS2", "ISS3")}
        for name, table in results.items()
        if " " not in name
    }
    for part, across in AXES.items():
        panels = {
            title.removesuffix(f" {part}"): table
            for title, table in (results | measures).items()
            if title.endswith(f" {part}")
        }
        if not panels:
            continue
        figure = Figure((max(5, 3 * len(panels)), 2.9), dpi=100, layout="constrained")
        row = figure.subplots(1, len(panels), squeeze=False)[0]
        for axes, (name, table) in zip(row, panels.items(), strict=True):
            for (method, curve), marker in zip(table.items(), "os^", strict=False):
                axes.plot(list(curve), list(curve.values()), marker=marker, ms=3, label=method)
            axes.set(title=name, xlabel=across, xscale="log" if part == "locality" else "linear")
            if len(curve) < 10:
                axes.set_xticks(list(curve), map(str, curve))
        row[0].set_ylabel("recognised, %")
        row[0].legend()
        figure.savefig(folder / f"{part}.png")
