"""Time and memory: the figures of docs/performance.md. Ratios come from the same run."""

from benchmarks.data import run_parts


def measure(options):
    # Imported late, so that the window's own process starts with nothing but the window.
    from benchmarks.speed import commands, crowds, frames, inbox, interfaces, numerics, streams

    parts = [frames.video, frames.doorway, frames.photos, frames.still, frames.breakdown]
    parts += [numerics.matching, numerics.learning, crowds.crowd, streams.streams]
    parts += [commands.folder, commands.enrolling, commands.start, commands.window]
    parts += [commands.pages, inbox.inbox_frames, inbox.full_inbox, inbox.registers]
    return run_parts([*parts, interfaces.interfaces, commands.growth, commands.memory], options)
