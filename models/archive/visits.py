"""Adding an export's visits. Each is added, extends one that is here, or is accounted for."""

from stableface.core.words import plural
from stableface.models.archive.manifest import ListedVisit
from stableface.models.gallery.change import Change
from stableface.models.gallery.names import stored_source

# Upgrading two copies of one gallery gives their visits different ids, so its start tells one too.
KNOWN = """
SELECT id, person, departed, checked FROM visits WHERE id = :id
UNION ALL
SELECT * FROM (
    SELECT id, person, departed, checked FROM visits INDEXED BY visits_by_arrival
    WHERE (arrived, person, camera) = (:arrived, :person, :camera) AND rowid <= :last_before
    ORDER BY departed DESC
)"""


class VisitImport:
    def __init__(self, change: Change) -> None:
        self._change = change
        (self._last_before,) = change.db.execute("SELECT MAX(rowid) FROM visits").fetchone()
        self.added = self._extended = self._ownerless = self._expired = 0

    @property
    def notes(self) -> list[str]:
        counts = {
            "Extended {} that went on for longer.": self._extended,
            "Left out {} of people whose pictures no one person here holds.": self._ownerless,
            "Left out {} from before the days for which visits are kept.": self._expired,
        }
        return [note.format(plural(count, "visit")) for note, count in counts.items() if count]

    def add(self, visit: ListedVisit, person: str | None, oldest: int) -> None:
        """`person` is who it is here. Visits that ended before `oldest` aren't kept."""
        departed = int(visit.last.timestamp())
        row = {
            "id": visit.id,
            "person": person,
            "camera": stored_source(visit.camera),
            "arrived": int(visit.first.timestamp()),
            "departed": departed,
            "checked": visit.checked,
        }
        change = self._change
        if known := change.db.execute(KNOWN, row | {"last_before": self._last_before}).fetchone():
            key, owner, ended, checked = known
            if departed > ended:
                change.touch(owner)
                checked = visit.checked if checked is None else checked or bool(visit.checked)
                change.update("visits", "id = ?", key, departed=departed, checked=checked)
                self._extended += 1
        elif departed < oldest:
            self._expired += 1
        elif person is None:
            self._ownerless += 1
        else:
            change.touch(person)
            change.insert("visits", **row)
            self.added += 1
