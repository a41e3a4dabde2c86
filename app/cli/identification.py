"""Naming the faces of many sources. One that fails is reported, and the rest are done."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from stableface.app.cameras.saved import NamedSource
from stableface.app.cli.live_views import live_views
from stableface.app.cli.parallel import in_order
from stableface.app.cli.reports import Timeline, json_line, photo_line
from stableface.app.cli.terminal import ProgressBar, say, tell
from stableface.app.gui.annotating import annotated_video, save_annotated_photo
from stableface.app.recognition.recogniser import Recogniser
from stableface.app.recognition.seen import SeenFace
from stableface.app.sources.kinds import File, Photo
from stableface.app.sources.photos import open_photo
from stableface.app.sources.videos import BrokenOff, VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.models.engines.liveness import SUPPLY, CheckUnavailable
from stableface.models.faces.frames import Frame
from stableface.models.gallery.snapshot import Snapshot

DOING = "Identifying"

Show = Callable[[Frame, Sequence[SeenFace]], None]


class Task(NamedTuple):
    named: NamedSource
    copy: Path | None = None

    @property
    def path(self) -> Path:
        assert isinstance(self.named.source, File)
        return self.named.source.path


class Identification:
    def __init__(self, workspace: Workspace, as_json: bool, progress: ProgressBar) -> None:
        self.failed = False
        self._workspace, self._as_json, self._progress = workspace, as_json, progress
        self._done = self._total = 0

    def files(self, tasks: Sequence[Task]) -> None:
        tasks = self._checkable(tasks)
        self._done, self._total = 0, len(tasks)
        for are_photos, run in groupby(tasks, lambda task: isinstance(task.named.source, Photo)):
            if are_photos:
                self._photos(list(run))
            else:
                self._videos(list(run))

    def live(self, tasks: Sequence[Task], seconds: float | None) -> None:
        """Ctrl-C is how watching ends, so the copies are kept."""
        by_name = {task.named.name: task for task in self._checkable(tasks)}
        shows: dict[str, Show] = {}
        sources = [task.named for task in by_name.values()]
        views = live_views(self._workspace, sources, seconds or math.inf, self._fail)
        with ExitStack() as outputs, closing(views), suppress(KeyboardInterrupt):
            for view in views:
                if (name := view.camera) not in shows:
                    outputs.enter_context(self._reporting(by_name[name]))  # spares the others
                    shows[name] = outputs.enter_context(self._outputs(by_name[name], None))
                shows[name](view.frame, view.faces)

    def _photos(self, tasks: Sequence[Task]) -> None:
        def examine(task: Task) -> tuple[str, list[str], Callable[[], None] | None]:
            """Its line, its damage, and how to save its copy. Only that holds on to the picture."""
            damage: list[str] = []
            picture, size = open_photo(task.path, damage.append)
            faces, name = self._recogniser(task).photo(picture), task.named.name
            save = partial(save_annotated_photo, task.copy, picture, faces) if task.copy else None
            if not self._as_json:
                return photo_line(name, faces), damage, save
            return json_line(name, Frame(picture), faces, size), damage, save

        with closing(in_order(examine, tasks)) as results:
            for task, result in zip(tasks, results, strict=True):
                with self._reporting(task):
                    line, damage, save = result.result()
                    for message in damage:
                        tell(message)
                    say(line)
                    if save:
                        save()
                self._advance()

    def _videos(self, tasks: Sequence[Task]) -> None:
        for task in tasks:
            with self._reporting(task):
                file = VideoFile(task.path, tell, task.named.rotation)
                # What a file has before it breaks off is still printed and copied.
                with self._outputs(task, file) as show, self._reporting(task, BrokenOff):
                    recogniser = self._recogniser(task)
                    for frame in file.frames():
                        recogniser.use(self._snapshot, self._workspace.settings.strictness)
                        show(frame, recogniser.frame(frame))
                        part = min(0.99, frame.time / file.seconds) if file.seconds else 0
                        self._progress(DOING, self._done + part, self._total)
            self._advance()

    @contextmanager
    def _outputs(self, task: Task, file: VideoFile | None) -> Iterator[Show]:
        """Where a video's results go. A camera or stream has no `file`."""
        name = task.named.name
        timeline = None if self._as_json else Timeline(name, live=file is None)
        with ExitStack() as stack:
            annotate = stack.enter_context(annotated_video(task.copy, file)) if task.copy else None

            def show(frame: Frame, faces: Sequence[SeenFace]) -> None:
                if annotate:
                    annotate(frame, faces)
                if timeline:
                    timeline.add(frame.time, faces)
                else:
                    say(json_line(name, frame, faces))

            yield show
        if timeline:
            timeline.close()

    @contextmanager
    def _reporting(
        self, task: Task, kind: type[StablefaceError] = StablefaceError
    ) -> Iterator[None]:
        try:
            yield
        except kind as error:
            self._fail(task.named.name, error)

    def _fail(self, name: str, error: StablefaceError) -> None:
        tell(str(error) if name.removeprefix("./") in str(error) else f"{name}: {error}")
        self.failed = True

    @property
    def _snapshot(self) -> Snapshot:
        snapshot = self._workspace.snapshot
        assert snapshot, "the workspace has been started"
        return snapshot

    def _recogniser(self, task: Task) -> Recogniser:
        strictness = self._workspace.settings.strictness
        return Recogniser(self._snapshot, strictness, liveness=task.named.is_checked)

    def _checkable(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """Without those that must be checked for photos and screens, if that can't be done."""
        try:
            if any(task.named.is_checked for task in tasks):
                SUPPLY.ensure(self._progress)
        except CheckUnavailable as error:
            tell(str(error))
            self.failed = True
            return [task for task in tasks if not task.named.is_checked]
        return tasks

    def _advance(self) -> None:
        self._done += 1
        self._progress(DOING, self._done, self._total)
