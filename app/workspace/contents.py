"""What is in the gallery, held in memory and brought up to date by reading only what changed."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stableface.app.workspace.changes import Changed
from stableface.core.progress import Progress, ignore
from stableface.models.engines.engine import Engine, load_engine
from stableface.models.gallery.derived import ticking
from stableface.models.gallery.errors import GalleryBusy
from stableface.models.gallery.gallery import Gallery, Person, State
from stableface.models.gallery.names import name_key
from stableface.models.gallery.snapshot import Snapshot, Templates

LEARNING = "Learning the faces from their pictures"
TRAINING_SECONDS = 1.0  # between two looks at the gallery


@dataclass(frozen=True)
class Listing:
    state: State = field(default_factory=State)
    people: Sequence[Person] = ()  # by name
    by_id: Mapping[str, Person] = field(default_factory=dict)
    by_key: Mapping[str, Person] = field(default_factory=dict)

    def updated(self, gallery: Gallery, state: State) -> Listing:
        stamps = gallery.stamps()
        by_key = {key: p for key, p in self.by_key.items() if stamps.get(p.id) == p.stamp}
        changed = stamps.keys() - {each.id for each in by_key.values()}
        by_key |= {name_key(each.name): each for each in gallery.people_among(changed)}
        by_key = {key: by_key[key] for key in sorted(by_key)}
        return Listing(state, [*by_key.values()], {p.id: p for p in by_key.values()}, by_key)


class Contents:
    """Readers take `listing` and `snapshot` without a lock: each is replaced, never changed."""

    def __init__(self, gallery: Gallery, tell: Callable[[Changed], None]) -> None:
        self.listing = Listing()
        self.snapshot: Snapshot | None = None
        self._gallery = gallery
        self._tell = tell
        self._templates: Templates | None = None
        self._snapshot_is_whole = False
        self._reading = threading.Lock()
        self._awaited: list[Progress] = []  # one for each refresh that is under way

    def use(self, engine: Engine) -> None:
        """From now on there is a snapshot, too."""
        with self._reading:
            if not self._templates or self._templates.engine.name != engine.name:
                self._templates = Templates(self._gallery, engine)
                self._snapshot_is_whole = False

    def refresh(self, progress: Progress = ignore) -> None:
        """For a caller who waits for the result, and shows its progress."""
        self._awaited.append(progress)
        try:
            self._train(progress, give_way=lambda: False)
        finally:
            self._awaited.remove(progress)

    def keep_up(self, progress: Progress) -> None:
        """In the background. It leaves the training to a `refresh` that is under way or to come."""
        self._train(progress, give_way=lambda: bool(self._awaited) or self.snapshot is None)

    def _train(self, progress: Progress, give_way: Callable[[], bool]) -> None:
        """Reading goes on meanwhile, so that a deletion reaches the snapshot in the midst of it."""
        while (untrained := self._read()) and (templates := self._templates):
            tick = ticking(untrained, LEARNING, progress)
            read_at = time.monotonic()
            for person in untrained:
                if give_way():
                    return
                templates.train(person, tick)
                if self.snapshot and time.monotonic() - read_at > TRAINING_SECONDS:
                    self._read()
                    read_at = time.monotonic()
                if templates is not self._templates:
                    break

    def _read(self) -> list[Person]:
        """Returns those who must be trained. A gallery that can't be read names nobody."""
        self._reading.acquire()
        listing = self.listing
        snapshot = self.snapshot
        try:
            return self._catch_up()
        except GalleryBusy:
            raise
        except Exception:
            self._name_nobody()
            raise
        finally:
            changed = _differences(listing, self.listing, snapshot is not self.snapshot)
            self._reading.release()
            self._tell(changed)

    def _catch_up(self) -> list[Person]:
        with self._gallery.store.reading():
            state = self._gallery.state
            if state.revision == self.listing.state.revision:
                self.listing = replace(self.listing, state=state)
            else:
                self.listing = self.listing.updated(self._gallery, state)
                self._snapshot_is_whole = False
            templates = self._templates
            people = self.listing.people
            if not templates or self._snapshot_is_whole:
                return []
            engine = state.engine or templates.engine.name
            untrained = templates.load(people) if engine == templates.engine.name else None
        if untrained is None:  # another process has switched; loading is too slow for a transaction
            self._templates = Templates(self._gallery, load_engine(engine, download=False))
            return self._catch_up()
        if self.snapshot or not untrained:  # the first snapshot waits for everyone
            self.snapshot = templates.snapshot(people)
        self._snapshot_is_whole = not untrained
        return untrained

    def _name_nobody(self) -> None:
        self._snapshot_is_whole = False
        if self._templates and self.snapshot and self.snapshot.ids:
            self.snapshot = self._templates.snapshot([])


def _differences(before: Listing, after: Listing, new_snapshot: bool) -> Changed:
    changed = Changed.SNAPSHOT if new_snapshot else Changed(0)
    if before.state.revision != after.state.revision:
        changed |= Changed.PEOPLE
    if before.state.visits_revision != after.state.visits_revision:
        changed |= Changed.VISITS
    if before.state.inbox_revision != after.state.inbox_revision:
        changed |= Changed.INBOX
    return changed
