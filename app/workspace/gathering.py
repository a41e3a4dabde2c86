"""Enrolling from sources, for the window and the command line alike."""

from collections.abc import Callable, Sequence

from app.sources.feed import live_frames
from app.sources.kinds import Camera, Photo, Source, Stream, Video
from app.sources.media import VideoFile, read_photo
from core.errors import StablefaceError
from core.progress import Progress, counted
from enrollment.enrolment import Enrolment
from enrollment.guide import SECONDS
from enrollment.photos import PhotoPicker
from enrollment.recorder import Recorder
from models.faces.samples import Take

Tell = Callable[[str], None]


def gather(
    enrolment: Enrolment,
    sources: Sequence[Source],
    progress: Progress,
    tell: Tell,
    seconds: float = SECONDS,
) -> list[str]:
    """Add a take for each video, and one for all photos. Returns the takes that seem foreign.

    A source with nothing to give is passed over with a message, unless all of them are.
    """
    picker, foreign = PhotoPicker(enrolment), []
    skipped: list[StablefaceError] = []

    def add(take: Take) -> None:
        if enrolment.is_foreign(take):
            foreign.append(take.source)
        enrolment.add(take)

    for source in sources:
        if not isinstance(source, Photo):
            try:
                add(_record(enrolment, source, progress, tell, seconds))
            except StablefaceError as error:
                skipped.append(error)
    photos = [source for source in sources if isinstance(source, Photo)]
    for photo in counted(photos, f"Enrolling {enrolment.name}", progress):
        try:
            picker.add(read_photo(photo.path), photo.label)
        except StablefaceError as error:
            skipped.append(error)

    if len(sources) == 1 and skipped:
        raise skipped[0]
    for problem in skipped:
        tell(f"Skipped: {problem}")
    if len(picker):
        add(picker.finish())
        for stray in picker.strays:
            tell(f"Skipped: {stray} seems to show somebody other than the rest.")
    if not enrolment.takes:
        raise StablefaceError(
            f"Nothing given shows a usable face of {enrolment.name}. Use closer, sharper pictures."
        )
    return foreign


def _record(
    enrolment: Enrolment,
    source: Video | Camera | Stream,
    progress: Progress,
    tell: Tell,
    seconds: float,
) -> Take:
    recorder = Recorder(enrolment, source.label)
    if isinstance(source, Video):
        file = VideoFile(source.path)
        frames, seconds = file.frames(recorder.wants), file.seconds
    else:
        tell("Recording. Turn your head slowly to each side, up and down, smile and talk.")
        frames = live_frames(source, seconds, tell)
    for frame in frames:
        recorder.see(frame.picture, frame.time)
        progress(f"Enrolling {enrolment.name}", frame.time, seconds)
    return recorder.finish()
