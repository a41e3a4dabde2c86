"""From sources to the people in them, for the window, the commands and the API."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain

from stableface.app.cameras.views import live_views
from stableface.app.sources.kinds import File, NamedSource, Photo, expand_source
from stableface.app.sources.people_folder import PeopleFolder, why_nameless
from stableface.app.sources.photos import open_photo
from stableface.app.sources.videos import BrokenOff, VideoFile
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.progress import Progress, Tell, counted, ignore
from stableface.enrollment.cluster import Shot
from stableface.enrollment.clustering import Clustering
from stableface.enrollment.draft import Draft
from stableface.enrollment.guide import SECONDS
from stableface.enrollment.one_person import DifferentPeople, lookalike
from stableface.enrollment.photos import PhotoPicker, shots_in
from stableface.enrollment.recorder import Recorder
from stableface.enrollment.review import addressed
from stableface.enrollment.takes import takes_of_one
from stableface.models.engines.engine import Engine
from stableface.models.engines.liveness import fetch_network
from stableface.models.faces.frames import Frame
from stableface.models.gallery.names import checked_name
from stableface.models.parallel import in_order


class PhotosAhead:
    """Examines the photos among some sources on every core, a little before they are asked for."""

    def __init__(self, engine: Engine, sources: Iterable[NamedSource]) -> None:
        self.engine = engine
        self._damage: defaultdict[NamedSource, list[str]] = defaultdict(list)
        photos = [each for each in sources if isinstance(each.source, Photo)]
        self._results = in_order(self._examine, photos)
        self._ahead = zip(photos, self._results, strict=True)

    def close(self) -> None:
        self._results.close()

    def shots(self, photo: NamedSource, tell: Tell) -> list[Shot]:
        """In their order, though some may be passed over."""
        result = next(result for each, result in self._ahead if each == photo)
        try:
            return result.result()
        finally:
            for message in self._damage.pop(photo, ()):
                tell(message)

    def _examine(self, photo: NamedSource) -> list[Shot]:
        assert isinstance(photo.source, Photo)
        picture = open_photo(photo.source, self._damage[photo].append).picture
        return shots_in(self.engine, picture, photo.name)


def enrol(
    workspace: Workspace,
    name: str,
    sources: Sequence[NamedSource],
    progress: Progress = ignore,
    tell: Tell = ignore,
    insisted: bool = False,
    seconds: float = SECONDS,
) -> str:
    """A new person, or more of an enrolled one. Returns the sentence that describes it."""
    draft = prepare(workspace, name, sources, progress, tell, insisted, seconds)
    return save(workspace, draft, tell)


def prepare(
    workspace: Workspace,
    name: str,
    sources: Sequence[NamedSource],
    progress: Progress,
    tell: Tell,
    insisted: bool = False,
    seconds: float = SECONDS,
    photos: PhotosAhead | None = None,
) -> Draft:
    """What the sources show of one person, once it is confirmed as theirs."""
    if photos and photos.engine.spec.id != workspace.engine.spec.id:  # it has been switched
        photos = None
    draft = addressed(Draft(workspace.engine, checked_name(name), insisted=insisted), workspace)
    known = workspace.faces(draft.person) if draft.person else draft.faces
    doing = f"Enrolling {draft.name}"
    found = scan(draft.engine, sources, doing, progress, tell, seconds, workspace, photos)
    draft = replace(draft, takes=takes_of_one(found, known, tell, insisted))
    with _offering_to_insist():
        draft.check(draft.name, known)
    return draft.under(workspace.engine)


def prepare_each(
    workspace: Workspace,
    folder: PeopleFolder,
    progress: Progress,
    tell: Tell,
    fail: Tell,
    insisted: bool = False,
    liveness: bool | None = None,
) -> Generator[Draft]:
    """From each person's files and folders. `fail` hears of those who can't be enrolled."""
    for file in folder.nameless:
        tell(f"Skipped: {why_nameless(file)}")
    sources = {}
    for name in counted(folder.people, "Looking for files", progress):
        with sparing_the_others(name, fail):
            found = (each for path in folder.people[name] for each in expand_source(str(path)))
            sources[name] = [NamedSource(each.label, each, liveness=liveness) for each in found]

    def report(place: int, what: str, done: float, total: float) -> None:
        progress(what, place + done / total, len(sources))

    with closing(PhotosAhead(workspace.engine, chain(*sources.values()))) as photos:
        for place, (name, theirs) in enumerate(sources.items()):
            with sparing_the_others(name, fail):
                share = partial(report, place)
                yield prepare(workspace, name, theirs, share, tell, insisted, photos=photos)


@contextmanager
def sparing_the_others(name: str, fail: Tell) -> Iterator[None]:
    try:
        yield
    except StablefaceError as error:
        fail(f"{name} was not enrolled. {error}")


def save(workspace: Workspace, draft: Draft, tell: Tell) -> str:
    """With a warning if a new person looks like an enrolled one."""
    other = None if draft.person else lookalike(draft.faces, workspace.ready_snapshot)
    other_name = other and workspace.person(other).name
    with _offering_to_insist():
        sentence = workspace.save(draft)
    if other_name:
        tell(
            f"Warning: {draft.name} looks like {other_name}, who is also enrolled. "
            "If they are one person, join them with `stableface people merge`."
        )
    return sentence


@contextmanager
def _offering_to_insist() -> Iterator[None]:
    try:
        yield
    except DifferentPeople as error:
        error.args = (f"{error} If it is them, pass --yes.",)
        raise


def scan(
    engine: Engine,
    sources: Sequence[NamedSource],
    doing: str,
    progress: Progress,
    tell: Tell,
    seconds: float = SECONDS,
    workspace: Workspace | None = None,
    photos: PhotosAhead | None = None,
) -> list[Clustering]:
    """Everyone in each video, and in all photos together. Only cameras need the `workspace`.

    A source with nothing to give is passed over with a message, unless all of them are.
    """

    def report(place: int, share: float) -> None:
        progress(doing, place + min(1, share), len(sources))

    sources = list(dict.fromkeys(sources))
    if photos is None:
        with closing(PhotosAhead(engine, sources)) as photos:
            return scan(engine, sources, doing, progress, tell, seconds, workspace, photos)
    if any(each.is_checked and not isinstance(each.source, Photo) for each in sources):
        fetch_network(progress)  # raises now, or the source would only be passed over
    clusterings = []
    picker = PhotoPicker(engine)
    for place, each in enumerate(sources):
        report(place, 0)
        try:
            if isinstance(each.source, Photo):
                picker.add(photos.shots(each, tell), each.name)
                continue
            recorder = Recorder(engine, each.name, each.is_checked, each.zones)
            with closing(_frames(each, tell, seconds, workspace)) as frames:
                for frame, share in frames:
                    if recorder.wants(frame.time):
                        recorder.see(frame.picture, frame.time)
                        report(place, share)
            clusterings.append(recorder.finish())
        except StablefaceError as error:
            if len(sources) == 1:
                raise
            tell(f"Skipped: {error}")
    progress(doing, 1, 1)
    if len(picker):
        clusterings.append(picker.finish())
    if not clusterings:
        raise StablefaceError("Nothing given shows a usable face. Use closer, sharper pictures.")
    return clusterings


def _frames(
    named: NamedSource, tell: Tell, seconds: float, workspace: Workspace | None
) -> Generator[tuple[Frame, float]]:
    """Each with the share of the recording that is done."""
    if isinstance(named.source, File):
        file = VideoFile(named.source.path, tell, named.rotation)
        try:
            for frame in file.frames():
                yield frame, frame.time / file.seconds if file.seconds else 0
        except BrokenOff as error:
            tell(str(error))
        return
    assert workspace
    tell("Recording. Turn your head slowly to each side, up and down, smile and talk.")
    with closing(live_views(workspace, [named], seconds, tell, recognises=False)) as views:
        for view in views:
            yield view.frame, view.frame.time / seconds
