from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import click

from app.cli.reports import Timeline, in_words, json_line
from app.cli.terminal import Bar, say, tell
from app.live.recogniser import SeenFace, Watcher
from app.live.watch import Lookout
from app.sources.annotating import AnnotatedVideo, annotation_paths, save_annotated_photo
from app.sources.cameras import ask_for_permission
from app.sources.feed import live_frames
from app.sources.kinds import Camera, Photo, Source, Video, expand_source
from app.sources.media import USUAL_RATE, Frame, VideoFile, read_photo
from app.workspace.settings import load_settings
from app.workspace.startup import open_engine
from core.errors import StablefaceError
from core.progress import counted
from models.engines.engine import Engine
from models.folders import home_folder
from models.gallery.gallery import Gallery
from models.gallery.snapshot import load_roster


def identify(texts: Sequence[str], as_json: bool, out: Path | None, seconds: float | None) -> None:
    sources: list[Source] = []
    failed = False
    for text in texts:
        try:
            sources += expand_source(text)
        except StablefaceError as error:
            tell(str(error))
            failed = True
    copies = annotation_paths(sources, out)
    with Gallery(home_folder()) as gallery, Bar() as bar:
        job = Identification(gallery, open_engine(gallery, bar, tell), as_json, seconds, bar)
        for source, copy in counted(list(zip(sources, copies, strict=True)), "Identifying", bar):
            try:
                job.run(source, copy)
            except StablefaceError as error:
                tell(str(error) if source.label in str(error) else f"{source.label}: {error}")
                failed = True
    if failed:
        raise click.exceptions.Exit(1)


class Identification:
    def __init__(
        self, gallery: Gallery, engine: Engine, as_json: bool, seconds: float | None, bar: Bar
    ) -> None:
        self._gallery, self._engine, self._bar = gallery, engine, bar
        self._as_json, self._seconds = as_json, seconds
        self._roster = load_roster(gallery, engine, bar)
        self._strictness = load_settings(gallery.folder).strictness
        if not self._roster.ids:
            tell("Nobody is enrolled yet, so every face is Unknown. See `stableface enroll`.")

    def run(self, source: Source, copy: Path | None) -> None:
        watcher = Watcher(self._engine, self._roster, self._strictness)
        if isinstance(source, Photo):
            self._photo(source, watcher, copy)
        elif isinstance(source, Video):
            file = VideoFile(source.path)

            def see(frame: Frame) -> list[SeenFace]:
                self._bar("Identifying", frame.time, file.seconds)
                return watcher.frame(frame.picture, frame.time)

            self._film(source, file.frames(), see, copy, file.rate)
        else:
            if isinstance(source, Camera):
                ask_for_permission(source)
            with closing(Lookout(self._gallery, self._engine, source.label)) as lookout:
                frames = live_frames(source, self._seconds, tell)
                self._film(source, frames, lookout.see, copy, USUAL_RATE)

    def _photo(self, photo: Photo, watcher: Watcher, copy: Path | None) -> None:
        picture = read_photo(photo.path)
        faces = watcher.photo(picture)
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
        rate: float,
    ) -> None:
        live = not isinstance(source, Video)
        timeline = Timeline(source.label, live)
        with ExitStack() as stack:
            annotated = stack.enter_context(AnnotatedVideo.at(copy, rate)) if copy else None
            if live:  # Ctrl-C is how watching ends, so the copy is kept
                stack.enter_context(suppress(KeyboardInterrupt))
            for frame in frames:
                faces = see(frame)
                if self._as_json:
                    say(json_line(source.label, frame, faces))
                else:
                    timeline.add(frame.time, faces)
                if annotated:
                    annotated.add(frame, faces)
        if not self._as_json:
            timeline.close()
