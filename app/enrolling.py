"""From sources to the people in them, for the window and the command line alike."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from stableface.app.cameras.saved import NamedSource
from stableface.app.sources.feed import live_frames
from stableface.app.sources.kinds import Camera, Photo, Source, Stream
from stableface.app.sources.photos import read_photo
from stableface.app.sources.videos import BrokenOff, VideoFile
from stableface.core.arrays import Floats
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress
from stableface.enrollment.clustering import Cast
from stableface.enrollment.draft import Draft
from stableface.enrollment.guide import SECONDS
from stableface.enrollment.photos import PhotoPicker
from stableface.enrollment.recorder import Recorder
from stableface.enrollment.takes import takes_of_one
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import SUPPLY

Tell = Callable[[str], None]


def gather(
    draft: Draft,
    sources: Sequence[Source | NamedSource],
    progress: Progress,
    tell: Tell,
    known: Floats | None = None,
    seconds: float = SECONDS,
) -> Draft:
    """Add a take for each video, and one for all photos. `known` are the person's faces so far."""
    casts = scan(draft.engine, sources, f"Enrolling {draft.name}", progress, tell, seconds)
    wanted = draft.faces if known is None else np.vstack([known, draft.faces])
    takes = takes_of_one(casts, wanted, tell, trusting=draft.insisted)
    return replace(draft, takes=[*draft.takes, *takes])


def scan(
    engine: Engine,
    sources: Sequence[Source | NamedSource],
    doing: str,
    progress: Progress,
    tell: Tell,
    seconds: float = SECONDS,
) -> list[Cast]:
    """Everyone in each video, and in all photos together.

    A source with nothing to give is passed over with a message, unless all of them are.
    """
    inputs = [
        each if isinstance(each, NamedSource) else NamedSource(each.label, each) for each in sources
    ]
    inputs = list(dict.fromkeys(inputs))
    if any(each.is_checked and not isinstance(each.source, Photo) for each in inputs):
        SUPPLY.ensure(progress)  # raises now, or the source would only be passed over
    casts, picker = [], PhotoPicker(engine)
    for place, each in enumerate(inputs):

        def within(what: str, done: float, total: float, place: int = place) -> None:
            progress(what, place + (min(1, done / total) if total else 0), len(inputs))

        within(doing, 0, 1)
        try:
            if isinstance(each.source, Photo):
                picker.add(read_photo(each.source.path, tell), each.name)
            else:
                casts.append(_record(engine, each, doing, within, tell, seconds))
        except StablefaceError as error:
            if len(inputs) == 1:
                raise
            tell(f"Skipped: {error}")
    progress(doing, 1, 1)
    if len(picker):
        casts.append(picker.finish())
    if not casts:
        raise StablefaceError("Nothing given shows a usable face. Use closer, sharper pictures.")
    return casts


def _record(
    engine: Engine, given: NamedSource, doing: str, progress: Progress, tell: Tell, seconds: float
) -> Cast:
    source = given.source
    recorder = Recorder(engine, given.name, given.is_checked)
    if isinstance(source, Camera | Stream):
        tell("Recording. Turn your head slowly to each side, up and down, smile and talk.")
        frames = live_frames(source, seconds, tell, given.rotation)
    else:
        file = VideoFile(source.path, tell)
        frames, seconds = file.frames(), file.seconds
    try:
        for frame in frames:
            if recorder.wants(frame.time):
                recorder.see(frame.picture, frame.time)
                progress(doing, frame.time, seconds)
    except BrokenOff as error:
        tell(str(error))
    return recorder.finish()
