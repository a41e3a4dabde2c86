"""`stableface.open`, and what it gives."""

import threading
import weakref
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from stableface.app.api.boundary import (
    Image,
    Location,
    Rgb,
    Source,
    as_photo,
    as_rgb,
    as_text,
    in_python,
    new_file,
    one_family,
)
from stableface.app.api.inbox import Inbox
from stableface.app.api.visits import (
    Attendance,
    Day,
    Register,
    Visit,
    as_day,
    as_days,
    as_status,
    as_time,
)
from stableface.app.cameras.saved import sources_meant
from stableface.app.cameras.views import live_views
from stableface.app.enrolling import enrol
from stableface.app.identifying import photo_view, video_views
from stableface.app.recognition.results import Face, faces_in
from stableface.app.recognition.seen import View
from stableface.app.sources.formats import check_readable
from stableface.app.sources.kinds import NamedSource, Photo, Video
from stableface.app.sources.videos import VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.progress import ignore
from stableface.enrollment.guide import SECONDS
from stableface.enrollment.one_person import DifferentPeople
from stableface.models.archive.importing import DeletedPeople
from stableface.models.engines.liveness import fetch_network
from stableface.models.engines.table import ENGINES
from stableface.models.folders import home_folder
from stableface.models.gallery.register import register


@dataclass(frozen=True)
class Person:
    name: str
    samples: int
    recordings: int
    created: datetime
    groups: list[str]
    consented: datetime | None  # when their consent was recorded in the window


@dataclass(frozen=True)
class Enrolled:
    name: str  # as it is stored
    samples: int  # that were added
    notes: list[str]  # what was left out and why, and whom a new person looks like


@dataclass(frozen=True)
class Frame:
    index: int
    time: float  # seconds from the start
    faces: list[Face]
    _view: View = field(repr=False, compare=False)

    @property
    def image(self) -> Rgb:
        """A new RGB array, (height, width, 3)."""
        return as_rgb(self._view.frame.picture)


Tracking = Generator[Frame]


def open(folder: Location | None = None, on_message: Callable[[str], object] = ignore) -> Gallery:
    """The user's own gallery, or the one in `folder`, which is made if need be.

    `on_message` gets what a command would say on standard error, such as that a camera is lost.
    """
    with one_family():
        if folder is not None and not as_text(folder):  # as a path it would be the current folder
            raise StablefaceError("The folder's name is empty. Give one, or leave it out.")
        home = home_folder() if folder is None else Path(as_text(folder)).expanduser()
        workspace = Workspace(home.absolute())
        workspace.open()
    return Gallery(workspace, on_message)


class Gallery:
    """The people whom Stableface knows. Threads may share it, and it follows other programs' edits.

    `liveness` says whether a face must be there in the flesh. Unless it is given, those before
    cameras and streams must, and those in files needn't.
    """

    def __init__(self, workspace: Workspace, on_message: Callable[[str], object]) -> None:
        self._workspace = workspace
        self._on_message = on_message
        self._starting = threading.Lock()
        self._trackings: weakref.WeakSet[Tracking] = weakref.WeakSet()
        # Also when the program ends, so that cameras are released and their visits saved.
        self._close = weakref.finalize(self, _close, workspace, self._trackings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    @property
    @one_family()
    def people(self) -> list[Person]:
        """By name."""
        return [
            Person(
                each.name,
                each.samples,
                each.recordings,
                datetime.fromisoformat(each.created),
                list(each.groups),
                datetime.fromisoformat(each.consented) if each.consented else None,
            )
            for each in self._current().people
        ]

    @property
    @one_family()
    def engine(self) -> str:
        """`deep`, or `classic` if that was chosen or the networks couldn't be had."""
        return self._current().engine_name or self._started().engine.name

    @property
    def inbox(self) -> Inbox:
        """Visitors and new looks, once it is turned on."""
        return Inbox(self._current, self._started, self._tell)

    @one_family()
    def enroll(
        self,
        name: str,
        *sources: Source,
        seconds: float = SECONDS,
        liveness: bool | None = None,
        force: bool = False,
    ) -> Enrolled:
        """Enrol a person, or add to an enrolled one, from photos, videos, folders or a camera.

        A camera is recorded for `seconds`. Faces that may be somebody else's are left out, or raise
        SeveralPeople or DifferentPeople, unless you `force` them in.
        """
        if not isinstance(name, str) or not sources:
            raise StablefaceError('Give a name and a source, as in enroll("Ada", "ada.mp4").')
        _check_seconds(seconds)
        self._current()
        named = [
            each
            for number, source in enumerate(sources, 1)
            for each in self._sources(source, liveness, f"array {number}")
        ]
        notes: list[str] = []

        def note(message: str) -> None:
            notes.append(in_python(message))
            self._tell(message)

        workspace = self._started(note)
        before = workspace.find(name)
        enrol(workspace, name, named, ignore, note, force, seconds)
        person = workspace.named(name)
        return Enrolled(person.name, person.samples - (before.samples if before else 0), notes)

    @one_family()
    def identify(self, photo: Image, *, liveness: bool = False) -> list[Face]:
        """The faces in a photo or an RGB array, from left to right."""
        self._current()
        named = self._one_source(photo, liveness)
        if not isinstance(named.source, Photo):
            raise StablefaceError(f"{named.name} is not a photo. Use track().")
        workspace = self._started()
        if named.is_checked:
            fetch_network()
        return faces_in(photo_view(workspace, named, self._tell))

    @one_family()
    def track(
        self,
        source: Location | int,
        *,
        seconds: float | None = None,
        liveness: bool | None = None,
    ) -> Generator[Frame]:
        """Every frame of a video, or the newest of a camera or stream, for up to `seconds`."""
        _check_seconds(seconds)
        self._current()
        named = self._one_source(source, liveness)
        if isinstance(named.source, Photo):
            if named.source.array is None:
                check_readable(named.source.path)
            raise StablefaceError(f"{named.name} is not a video or camera. Use identify().")
        workspace = self._started()
        workspace.follow()
        if named.is_checked:
            fetch_network()
        if isinstance(named.source, Video):
            file = VideoFile(named.source.path, self._tell, named.rotation)
            views = video_views(workspace, named, file)
        else:
            views = live_views(workspace, [named], seconds, self._tell)
        tracking = self._frames(views, seconds)
        self._trackings.add(tracking)
        return tracking

    @one_family()
    def rename(self, old: str, new: str) -> None:
        self._workspace.rename(self._id(old), new)

    @one_family()
    def group(self, name: str, group: str, *, remove: bool = False) -> None:
        """Puts the person in a group, such as "Choir", or takes them out of it."""
        join, leave = ([], [group]) if remove else ([group], [])
        self._workspace.regroup([self._id(name)], join, leave)

    @one_family()
    def merge(self, name: str, into: str, *, force: bool = False) -> None:
        """Raises DifferentPeople unless they are confirmed as one person, or you `force` it."""
        workspace = self._current()
        if not force:
            self._started()
        try:
            workspace.merge(workspace.named(name).id, workspace.named(into).id, insisted=force)
        except DifferentPeople as error:
            error.args = (f"{error} If they are one person, pass force=True.",)
            raise

    @one_family()
    def delete(self, name: str) -> None:
        """Erases all that is stored of the person."""
        self._workspace.delete(self._id(name))
        self._workspace.history.clear()  # which would keep their pictures in memory

    @one_family()
    def log_visits(self, on: bool = True) -> None:
        """Starts or stops keeping who was before a camera when."""
        self._current().change_settings(sightings=on)

    @one_family()
    def visits(
        self, first: Day | None = None, last: Day | None = None, *, name: str | None = None
    ) -> list[Visit]:
        """Those that touch the days, the oldest first."""
        workspace = self._current()
        person = None if name is None else workspace.named(name).id
        since, until = as_days(first, last)
        return [
            Visit(
                *(each.id, each.name, each.camera, each.first, each.last, each.checked),
                partial(self._evidence, each.id),
            )
            for each in workspace.visits(since, until, person)
        ]

    @one_family()
    def reassign(self, visit: Visit | str, name: str) -> None:
        """Gives a visit to the person who it really was."""
        key = visit.id if isinstance(visit, Visit) else str(visit)
        self._workspace.reassign_visit(key, self._id(name))

    @one_family()
    def attendance(
        self, first: Day | None = None, last: Day | None = None, *, name: str | None = None
    ) -> list[Attendance]:
        """One for each person and day."""
        workspace = self._current()
        person = None if name is None else workspace.named(name).id
        since, until = as_days(first, last)
        return [
            Attendance(each.day, each.name, each.first, each.last, each.span, each.present)
            for each in workspace.attendance(since, until, person)
        ]

    @one_family()
    def register(
        self,
        group: str,
        first: Day | None = None,
        last: Day | None = None,
        *,
        late_after: time | str | None = None,
    ) -> Register:
        """Who of the group was present, late or absent on each day."""
        since, until = as_days(first, last)
        gallery = self._current().gallery
        return Register(register(gallery, group, since, until, as_time(late_after)))

    @one_family()
    def mark(self, group: str, name: str, day: Day, status: str | None) -> None:
        """Sets a cell of the group's register by hand. With None, the visits decide again."""
        self._workspace.mark(group, [(self._id(name), as_day(day))], as_status(status))

    @one_family()
    def export(
        self, file: Location, *, people: str | Iterable[str] | None = None, overwrite: bool = False
    ) -> None:
        """Writes everyone, or only the `people` of these names, and their visits to one file."""
        path = new_file(file, overwrite)
        workspace = self._current()
        names = [people] if isinstance(people, str) else people
        only = None if names is None else [workspace.named(each).id for each in names]
        self._tell(workspace.export(path, only=only))

    @one_family()
    def import_file(self, file: Location, *, restore: bool | None = None) -> None:
        """Adds the people and visits of an export.

        If it has people who were deleted here, it raises DeletedPeople unless `restore` is given.
        """
        try:
            self._tell(self._current().import_file(Path(as_text(file)), restore=restore))
        except DeletedPeople as error:
            error.args = (
                f"{error} Pass restore=True to bring them back, or False to leave them out.",
            )
            raise

    @one_family()
    def switch_engine(self, name: str) -> None:
        """Retrains everyone from their stored pictures, all or nothing."""
        if name not in ENGINES:
            raise StablefaceError(f"There is no engine {name}. Choose {' or '.join(ENGINES)}.")
        self._current().switch_engine(name)

    def _current(self) -> Workspace:
        """Each call starts with this, once, to see what other programs have changed."""
        if not self._close.alive:
            raise StablefaceError("The gallery is closed. Open it again.")
        self._workspace.read_settings()
        self._workspace.expire()
        self._workspace.refresh()
        return self._workspace

    def _started(self, tell: Callable[[str], None] | None = None) -> Workspace:
        """The engine takes a second to load, so that waits until a face is looked at."""
        workspace = self._workspace
        with self._starting:
            if workspace.snapshot is None:
                workspace.start(ignore, tell or self._tell)
        return workspace

    def _id(self, name: str) -> str:
        return self._current().named(name).id

    def _evidence(self, visit: str) -> bytes | None:
        return self._current().inbox.evidence(visit).get(visit)

    def _tell(self, message: str) -> None:
        self._on_message(in_python(message))

    def _sources(self, source: object, liveness: bool | None, label: str) -> list[NamedSource]:
        if isinstance(source, np.ndarray):
            return [NamedSource(label, as_photo(source), liveness=liveness)]
        return sources_meant(self._workspace.settings, as_text(source), liveness)

    def _one_source(self, source: object, liveness: bool | None) -> NamedSource:
        if not isinstance(source, np.ndarray) and (text := as_text(source)) and Path(text).is_dir():
            raise StablefaceError(f"{text} is a folder. Give its files one by one.")
        return self._sources(source, liveness, "the array")[0]

    def _frames(self, views: Generator[View], seconds: float | None) -> Tracking:
        with one_family(), closing(views):
            trouble = ""
            for view in views:
                if (now := self._workspace.trouble) and now != trouble:
                    self._tell(now)
                trouble = now
                if seconds is not None and view.frame.time >= seconds:
                    return
                yield Frame(view.frame.index, view.frame.time, faces_in(view), view)


def _check_seconds(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise StablefaceError(f"seconds must be above 0, and not {seconds}.")


def _close(workspace: Workspace, trackings: Iterable[Tracking]) -> None:
    for tracking in list(trackings):
        with suppress(ValueError):  # another thread is in it
            tracking.close()
    workspace.close()
