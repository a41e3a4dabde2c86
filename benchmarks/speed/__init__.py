"""Time and memory: the figures of docs/performance.md. Ratios come from the same run."""

from benchmarks.data import run_parts


def measure(options):
    # Imported late, so that the window's own process starts with nothing but the window.
    from benchmarks.speed import commands, frames, numerics

    parts = [frames.video, frames.photos, frames.still, frames.breakdown]
    parts += [numerics.matching, numerics.learning]
    parts += [commands.enrolling, commands.start, commands.window, commands.growth, commands.memory]
    return run_parts(parts, options)
