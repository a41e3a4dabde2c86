from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click

from app.cli.reports import Timeline, in_words, json_line
from app.cli.terminal import ProgressBar, say, tell
from app.live.recogniser import Recogniser, SeenFace
from app.live.watch import Watch
from app.sources.annotating import annotated_video, annotation_paths, save_annotated_photo
from app.sources.feed import live_frames
from app.sources.kinds import Photo, Source, Video, expand_source
from app.sources.media import Frame, VideoFile, read_photo
from app.workspace.settings import load_settings
from app.workspace.startup import open_engine
from core.errors import StablefaceError
from core.progress import counted
from models.engines.engine import Engine
from models.folders import home_folder
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_snapshot


def identify(texts: Sequence[str], as_json: bool, out: Path | None, seconds: float | None) -> None:
    sources: list[Source] = []
    failed = False
    for text in texts:
        try:
            sources += expand_source(text)
        except StablefaceError as error:
            tell(str(error))
            failed = True
    copies = annotation_paths(sources, out) if out else [None] * len(sources)
    for copy in filter(None, copies):
        copy.parent.mkdir(parents=True, exist_ok=True)
    with Gallery(home_folder()) as gallery, ProgressBar() as progress:
        job = Identification(
            gallery, open_engine(gallery, progress, tell), as_json, seconds, progress
        )
        for source, copy in counted(
            list(zip(sources, copies, strict=True)), "Identifying", progress
        ):
            try:
                job.run(source, copy)
            except StablefaceError as error:
                tell(str(error) if source.label in str(error) else f"{source.label}: {error}")
                failed = True
    if failed:
        raise click.exceptions.Exit(1)


class Identification:
    def __init__(
        self,
        gallery: Gallery,
        engine: Engine,
        as_json: bool,
        seconds: float | None,
        progress: ProgressBar,
    ) -> None:
        self._gallery, self._engine, self._progress = gallery, engine, progress
        self._as_json, self._seconds = as_json, seconds
        self._snapshot = load_snapshot(gallery, engine, progress)
        self._strictness = load_settings(gallery.folder).strictness
        if not self._snapshot.ids:
            tell("Nobody is enrolled yet, so every face is Unknown. See `stableface enroll`.")

    def run(self, source: Source, copy: Path | None) -> None:
        recogniser = Recogniser(self._engine, self._snapshot, self._strictness)
        if isinstance(source, Photo):
            self._photo(source, recogniser, copy)
        elif isinstance(source, Video):
            file = VideoFile(source.path, tell)

            def see(frame: Frame) -> list[SeenFace]:
                self._progress("Identifying", frame.time, file.seconds)
                return recogniser.frame(frame.picture, frame.time)

            self._film(source, file.frames(), see, copy, file)
        else:
            with closing(Watch(self._gallery, self._engine, source.label)) as watch:
                frames = live_frames(source, self._seconds, tell)
                self._film(source, frames, watch.see, copy, None)

    def _photo(self, photo: Photo, recogniser: Recogniser, copy: Path | None) -> None:
        picture = read_photo(photo.path, tell)
        faces = recogniser.photo(picture)
        if self._as_json:
            say(json_line(photo.label, Frame(picture), faces))
        else:
            say(f"{photo.label}: {', '.join(map(in_words, faces)) or 'no faces'}")
        if copy:
            save_annotated_photo(copy, picture, faces)

    def _film(
        self,
        source: Source,
        frames: Iterable[Frame],
        see: Callable[[Frame], list[SeenFace]],
        copy: Path | None,
        rate: VideoFile | None,
    ) -> None:
        live = not isinstance(source, Video)
        timeline = Timeline(source.label, live)
        with ExitStack() as stack:
            annotated = stack.enter_context(annotated_video(copy, rate)) if copy else None
            if live:  # Ctrl-C is how watching ends, so the copy is kept
                stack.enter_context(suppress(KeyboardInterrupt))
            for frame in frames:
                faces = see(frame)
                if self._as_json:
                    say(json_line(source.label, frame, faces))
                else:
                    timeline.add(frame.time, faces)
                if annotated:
                    annotated(frame, faces)
        if not self._as_json:
            timeline.close()
