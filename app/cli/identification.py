"""Naming the faces of many sources. One that fails is reported, and the rest are done."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from stableface.app.cameras.views import live_views
from stableface.app.cli.reports import Timeline, json_line, photo_line
from stableface.app.cli.terminal import ProgressBar, confirm_replacing, say, tell
from stableface.app.gui import annotating
from stableface.app.identifying import photo_view, video_views
from stableface.app.recognition.seen import View
from stableface.app.sources.kinds import File, NamedSource, Photo, about
from stableface.app.sources.videos import BrokenOff, VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.models.engines.liveness import CheckUnavailable, fetch_network
from stableface.models.parallel import in_order

DOING = "Identifying"

WAITING_VIEWS = 8  # for each camera, to bridge a pause of the output
Show = Callable[[View], None]


class Task(NamedTuple):
    named: NamedSource
    copy: Path | None = None


def with_copies(sources: Sequence[NamedSource], out: Path, yes: bool) -> list[Task]:
    copies = annotating.annotation_paths([each.source for each in sources], out)
    confirm_replacing(copies, yes)
    if annotating.is_folder(out):
        for folder in {copy.parent for copy in copies}:
            folder.mkdir(parents=True, exist_ok=True)
    return list(map(Task, sources, copies, strict=True))


class Identification:
    def __init__(self, workspace: Workspace, as_json: bool, progress: ProgressBar) -> None:
        self.failed = False
        self._workspace = workspace
        self._as_json = as_json
        self._progress = progress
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
        backlog = WAITING_VIEWS * len(sources)
        views = live_views(self._workspace, sources, seconds, tell, self._fail, backlog)
        with ExitStack() as outputs, closing(views), suppress(KeyboardInterrupt):
            for view in views:
                if (name := view.source) not in shows:
                    outputs.enter_context(self._reporting(by_name[name]))  # spares the others
                    shows[name] = outputs.enter_context(self._outputs(by_name[name], None))
                shows[name](view)

    def _photos(self, tasks: Sequence[Task]) -> None:
        def examine(task: Task) -> tuple[str, list[str], View | None]:
            """Its line and its damage. The picture is held on to only for a copy."""
            damage: list[str] = []
            view = photo_view(self._workspace, task.named, damage.append)
            line = json_line(view) if self._as_json else photo_line(view)
            return line, damage, view if task.copy else None

        with closing(in_order(examine, tasks)) as results:
            for task, result in zip(tasks, results, strict=True):
                with self._reporting(task):
                    line, damage, view = result.result()
                    for message in damage:
                        tell(message)
                    say(line)
                    if view and task.copy:
                        annotating.save_annotated_photo(task.copy, view.frame.picture, view.faces)
                self._advance()

    def _videos(self, tasks: Sequence[Task]) -> None:
        for task in tasks:
            assert isinstance(task.named.source, File)
            with self._reporting(task):
                file = VideoFile(task.named.source.path, tell, task.named.rotation)
                # What a file has before it breaks off is still printed and copied.
                with self._outputs(task, file) as show, self._reporting(task, BrokenOff):
                    for view in video_views(self._workspace, task.named, file):
                        show(view)
                        part = min(0.99, view.frame.time / file.seconds) if file.seconds else 0
                        self._progress(DOING, self._done + part, self._total)
            self._advance()

    @contextmanager
    def _outputs(self, task: Task, file: VideoFile | None) -> Iterator[Show]:
        """Where a video's results go. A camera or stream has no `file`."""
        timeline = None if self._as_json else Timeline(task.named.name, live=file is None)
        with ExitStack() as stack:
            copy = annotating.annotated_video(task.copy, file) if task.copy else nullcontext()
            annotate = stack.enter_context(copy)

            def show(view: View) -> None:
                if annotate:
                    annotate(view.frame, view.faces)
                if timeline:
                    named = [face for face in view.passers_by if face.person]
                    timeline.add(view.frame.time, [*named, *view.faces])
                else:
                    say(json_line(view))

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
        tell(about(name, str(error)))
        self.failed = True

    def _checkable(self, tasks: Sequence[Task]) -> Sequence[Task]:
        """Without those that must be checked for photos and screens, if that can't be done."""
        try:
            if any(task.named.is_checked for task in tasks):
                fetch_network(self._progress)
        except CheckUnavailable as error:
            tell(str(error))
            self.failed = True
            return [task for task in tasks if not task.named.is_checked]
        return tasks

    def _advance(self) -> None:
        self._done += 1
        self._progress(DOING, self._done, self._total)
