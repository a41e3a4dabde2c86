import csv
import io
from datetime import datetime, timedelta

from models.gallery.sightings import VisitLog, clear_sightings, list_sightings
from tests.helpers import add, take_of

NOON = datetime(2026, 5, 4, 12).astimezone()


def visit(gallery, name, seconds):
    log = VisitLog(gallery, "Front camera")
    for second in seconds:
        log.note([gallery.named(name).id], NOON + timedelta(seconds=second))
    log.close()


def test_one_row_a_visit_filtered_by_person_and_day(gallery):
    add(gallery, "A", take_of(0))
    add(gallery, "B", take_of(1))
    visit(gallery, "A", [*range(20), *range(40, 53), 500])
    visit(gallery, "B", [86_400])
    spans = [
        (each.name, (each.arrived - NOON).total_seconds(), (each.departed - NOON).total_seconds())
        for each in list_sightings(gallery)
    ]
    assert spans == [("A", 0, 52), ("A", 500, 500), ("B", 86_400, 86_400)]
    assert len(list_sightings(gallery, day=NOON.date())) == 2
    assert len(list_sightings(gallery, gallery.named("B").id)) == 1
    clear_sightings(gallery)
    assert list_sightings(gallery) == []


def test_sightings_follow_merge_delete_and_undo(gallery):
    add(gallery, "A", take_of(0))
    add(gallery, "B", take_of(1))
    visit(gallery, "A", [0])
    gone = gallery.named("A").id
    changes = [gallery.merge(gone, gallery.named("B").id)]
    assert [each.name for each in list_sightings(gallery)] == ["B"]
    changes.append(gallery.delete(gallery.named("B").id))
    VisitLog(gallery, "late").note([gone], NOON)
    assert list_sightings(gallery) == []
    for change in reversed(changes):
        gallery.undo(change)
    assert [each.name for each in list_sightings(gallery)] == ["A"]


def test_csv_cells_stay_text(gallery, stableface):
    for name in ("=1+1", 'a,"b"', "张伟"):
        add(gallery, name, take_of(0))
        visit(gallery, name, [0])
    table = list(csv.DictReader(io.StringIO(stableface("sightings", "--csv").out)))
    assert [row["name"] for row in table] == ["'=1+1", 'a,"b"', "张伟"]
    assert datetime.fromisoformat(table[0]["from"]) == NOON
