"""What the window watches: the saved cameras that are on, and one video file."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, count
from typing import Any

from PySide6.QtCore import QObject, Signal

from stableface.app.cameras.cameras import Cameras
from stableface.app.cameras.saved import (
    as_named,
    change_camera,
    find_camera,
    remove_camera,
    rename_camera,
    save_camera,
    saved_form,
)
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.devices import list_cameras, plugged_in
from stableface.app.sources.kinds import Camera, LiveSource, NamedSource, Stream, Video
from stableface.app.workspace.workspace import Workspace
from stableface.core.progress import ignore
from stableface.models.gallery.names import checked_name

Configure = Callable[[Callable[[], Any], Callable[[Any], object]], None]  # work, then its result


class Sources(QObject):
    """Keeps the cameras in line with the settings, whichever process changes them."""

    changed = Signal()
    warned = Signal(str)

    def __init__(self, workspace: Workspace, cameras: Cameras, configure: Configure) -> None:
        super().__init__()
        self._workspace = workspace
        self._cameras = cameras
        self._configure = configure
        self._video: Video | None = None
        self._asked_for: Camera | Stream | None = None  # before the settings were read
        self._for_this_run: dict[str, Stream] = {}  # by name: no keyring took their passwords
        self._held_off: set[str] = set()  # off, even if the settings can't be written
        self._following = False
        self._selected = ""
        self.alone: str | None = None  # the one that fills the Live page

    @property
    def saved(self) -> tuple[SavedCamera, ...]:
        return self._workspace.settings.cameras if self._following else ()

    @property
    def video(self) -> str | None:
        """The name under which the video file plays."""
        if self._video is None:
            return None
        name = self._video.path.name
        return f"{name} (file)" if any(each.name == name for each in self.saved) else name

    @property
    def names(self) -> list[str]:
        """Also of the cameras that are off."""
        return [each.name for each in self.saved] + ([self.video] if self.video else [])

    @property
    def watching(self) -> list[str]:
        return [name for name in self._cameras.workers if name != self.video]

    @property
    def failed(self) -> list[str]:
        """Those of the cameras that can't be opened, or have stopped sending."""
        workers = self._cameras.workers
        return [name for name in self.watching if workers[name].feed.down]

    @property
    def selected(self) -> str | None:
        running = self._cameras.workers
        return self._selected if self._selected in running else next(iter(running), None)

    def sync(self) -> None:
        on = (each for each in self.saved if each.on and each.name not in self._held_off)
        wanted = [self._named(each) for each in on]
        if self._video and self.video:
            wanted.append(NamedSource(self.video, self._video))
        self._cameras.run(wanted)
        if self.alone not in self.names:
            self.alone = None
        self.changed.emit()

    def select(self, name: str) -> None:
        if name != self._selected:
            self._selected = name
            self.changed.emit()

    def show_alone(self, name: str | None) -> None:
        self.alone = name
        self._selected = name or self._selected
        self.changed.emit()

    def use(self, source: LiveSource | None) -> None:
        """A source from the command line, a drop or a dialog. A new camera is saved."""
        if isinstance(source, Video):
            self.play(source)
        elif source and not self._following:
            self._asked_for = source
        elif source:
            self._save(source, lambda: self._name_for(source))

    def resume(self) -> None:
        """Once the settings are read. A first run takes the first camera."""
        settings = self._workspace.settings
        self._following = True
        if self._video:
            self.play(self._video)
        elif self._asked_for:
            self.use(self._asked_for)
        elif settings.video:
            self._video = Video(settings.video)
        elif not settings.cameras and not settings.cameras_chosen:
            self._configure(list_cameras, lambda found: self.use(next(iter(found), None)))
        self.sync()

    def close(self) -> None:
        self._following = False
        self._video = None

    def play(self, video: Video | None, remember: bool = True) -> None:
        self._video = video
        if self._following and remember:
            path = str(video.path.absolute()) if video else ""
            self._configure(lambda: self._workspace.change_settings(video=path), ignore)
        self.alone = self.video
        self._selected = self.video or ""
        self.sync()

    def add(self, name: str, source: Camera | Stream) -> None:
        """A camera that has the name already gets the new source, and keeps the rest."""
        self._save(source, lambda: name)

    def change(self, name: str, **changes: Any) -> None:
        if "on" in changes:
            (self._held_off.discard if changes["on"] else self._held_off.add)(name)
            self.sync()

        def saved(_: None) -> None:
            if changes.get("on") is False:
                self._held_off.discard(name)
            self.sync()

        self._configure(lambda: change_camera(self._workspace, name, **changes), saved)

    def switch_all(self, on: bool) -> None:
        for camera in self.saved:
            self.change(camera.name, on=on)

    def rename(self, name: str, to: str) -> None:
        def renamed(_: None) -> None:
            if stream := self._for_this_run.pop(name, None):
                self._for_this_run[checked_name(to)] = stream
            self.sync()

        self._configure(lambda: rename_camera(self._workspace, name, to), renamed)

    def remove(self, name: str) -> None:
        self._for_this_run.pop(name, None)
        self._configure(lambda: remove_camera(self._workspace, name), ignore)

    def _save(self, source: Camera | Stream, name: Callable[[], str]) -> None:
        def work() -> tuple[str, str | None]:
            chosen = name()
            before = find_camera(self._workspace.settings, chosen)
            if before and isinstance(source, Stream) and source.url == before.source:
                change_camera(self._workspace, chosen, on=True)  # its password must stay
                return chosen, None
            if not before:
                return chosen, save_camera(self._workspace, chosen, source)
            trusted = before.certificate if before.source == source.label else ""
            kept = before.rotate, before.liveness, trusted, before.ignore
            return chosen, save_camera(self._workspace, chosen, source, *kept)

        def saved(outcome: tuple[str, str | None]) -> None:
            chosen = checked_name(outcome[0])
            warning = outcome[1]
            self._for_this_run.pop(chosen, None)
            self._held_off.discard(chosen)
            if warning and isinstance(source, Stream):
                self._for_this_run[chosen] = source
                self.warned.emit(warning)
            self.alone = None
            self._selected = chosen
            if (worker := self._cameras.workers.get(chosen)) and worker.feed.down:
                self._cameras.close(chosen)  # to open again with its new password
            self.sync()

        self._configure(work, saved)

    def _name_for(self, source: Camera | Stream) -> str:
        """The one that it is saved under, or else a free one."""
        settings = self._workspace.settings
        saved_as = saved_form(source)
        name = "Stream"
        if isinstance(source, Camera):
            name = (plugged_in(source) or source).name or "Camera"
        known = (each.name for each in settings.cameras if each.source == saved_as)
        numbered = (f"{name} {number}" for number in count(2))
        free = (each for each in chain([name], numbered) if not find_camera(settings, each))
        return next(chain(known, free))

    def _named(self, saved: SavedCamera) -> NamedSource:
        named = as_named(saved)
        if stream := self._for_this_run.get(saved.name):
            return named._replace(source=replace(stream, certificate=saved.certificate))
        return named
