import sqlite3
import stat
import threading
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from core.errors import StablefaceError
from enrollment.enrolment import Enrolment
from models.faces.samples import Take
from models.gallery.gallery import Gallery
from models.gallery.names import checked_name
from models.gallery.sightings import VisitLog
from models.gallery.snapshot import derive, load_snapshot, switch_engine
from tests.helpers import add, all_bytes, contents, take_of


def rows(gallery, table):
    with gallery.store.reading() as db:
        return db.execute(f"SELECT * FROM {table} ORDER BY id").fetchall()


def stabilities(gallery, engine):
    return load_snapshot(gallery, engine).isnn.stability(take_of(0, start=9).faces)


def test_enrolling_leaves_the_sga_and_everyone_else_bit_for_bit(gallery, classic):
    add(gallery, "A", take_of(0))
    space, (subnet,) = classic.recipe.to_bytes(), rows(gallery, "subnets")
    add(gallery, "B", take_of(1))
    add(gallery, "B", take_of(1, start=5))
    assert subnet in rows(gallery, "subnets") and len(rows(gallery, "subnets")) == 2
    assert classic.recipe.to_bytes() == space


def test_more_recordings_continue_the_subnet_and_agree_with_retraining(gallery, classic):
    for start in (0, 5):
        add(gallery, "A", take_of(0, start))
    continued, grown = stabilities(gallery, classic), rows(gallery, "subnets")
    with gallery.store.writing() as db:
        db.execute("DELETE FROM subnets")
    assert np.allclose(stabilities(gallery, classic), continued, atol=0.01)
    assert rows(gallery, "subnets") != grown  # so the first did not start from scratch


@pytest.mark.parametrize("same", ["zoë", " Zoë ", "Zoe\u0308", "ZOË"])
def test_names_that_read_alike_are_one_person(gallery, same):
    add(gallery, "Zoë", take_of(0))
    add(gallery, same, take_of(0, start=5))
    assert [(each.name, each.recordings) for each in gallery.people()] == [("Zoë", 2)]


@pytest.mark.parametrize("name", ["", "  ", "x" * 201, "a\nb", "\x1b[2J", "\udcff"])
def test_bad_names_are_refused(name):
    with pytest.raises(StablefaceError, match="name"):
        checked_name(name)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE subnets SET data = x'00'; UPDATE vectors SET data = substr(data, 1, 99)",
        "UPDATE subnets SET data = 'text'; UPDATE vectors SET data = zeroblob(length(data))",
        "UPDATE subnets SET recipe = 'old'; UPDATE vectors SET recipe = 'old'",
        "DELETE FROM subnets; DELETE FROM vectors",
    ],
)
def test_derived_data_is_rebuilt_from_the_pictures(gallery, classic, damage):
    add(gallery, "A", take_of(0))
    before, vectors = stabilities(gallery, classic), rows(gallery, "vectors")
    with gallery.store.writing() as db:
        db.executescript(damage)
    assert np.allclose(stabilities(gallery, classic), before, atol=0.01)
    assert rows(gallery, "vectors") == vectors


def test_an_engine_switch_is_all_or_nothing(gallery, deep):
    add(gallery, "A", take_of(0))
    add(gallery, "B", take_of(1))
    before = rows(gallery, "vectors")

    def interrupt(what, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        switch_engine(gallery, deep, interrupt)
    assert (gallery.engine, rows(gallery, "vectors")) == ("classic", before)
    switch_engine(gallery, deep)
    assert {recipe for _, recipe, _ in rows(gallery, "subnets")} == {deep.recipe.id}


def test_a_person_edited_during_a_recording_gets_a_subnet_of_all_their_samples(gallery, classic):
    slow = Enrolment(gallery, classic, "A")
    slow.add(take_of(0))
    add(gallery, "A", take_of(0, start=5))
    slow.save(gallery)
    assert rows(gallery, "subnets") == []
    assert len(derive(gallery, classic, gallery.named("A").id).faces) == 6


def test_deleting_a_person_leaves_none_of_their_bytes(gallery, home, classic, monkeypatch):
    connect = sqlite3.connect

    def as_upstream_builds_it(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", as_upstream_builds_it)
    take = take_of(0)
    with Gallery(home) as second:
        add(second, "Wilhelmina Earlier", replace(take, source="her-own-clip"))
        add(second, "B", take_of(1))
        person = second.named("Wilhelmina Earlier").id
        second.rename(person, "Quennell Later")
        VisitLog(second, "her-visit").note([person], datetime.now(UTC))
        subnet = derive(second, classic, person).subnet
        traces = [b"Quennell", b"quennell", b"her-own-clip", b"her-visit", subnet[8:40]]
        traces += [each.jpeg[-200:-170] for each in take.samples]
        traces += [each.tobytes()[:32] for each in take.vectors]
        assert all(trace in all_bytes(home) for trace in traces)
        second.delete(person)
        assert not [trace for trace in [*traces, b"Wilhelmina"] if trace in all_bytes(home)]

        other = second.samples(second.named("B").id)[0].id
        trace = second.sample(other).jpeg[-200:-170]
        second.remove_samples([other])
        assert trace not in all_bytes(home)


def test_the_folder_and_file_are_private(tmp_path):
    (tmp_path / "open").mkdir(0o755)
    (tmp_path / "open" / "gallery.db").touch(0o644)
    with Gallery(tmp_path / "open") as gallery:
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (gallery.folder, gallery.store.path)]
    assert modes == [0o700, 0o600]


def test_many_writers_at_once_lose_nothing(home, classic):
    take, failures = take_of(0), []
    subnet = classic.recipe.train(take.faces)

    def write(name):
        try:
            with Gallery(home) as gallery:
                for _ in range(5):
                    one = Take("clip", take.samples[:1], take.vectors[:1])
                    gallery.add(name, [one], classic.recipe, subnet)
        except Exception as error:
            failures.append(error)

    writers = [threading.Thread(target=write, args=[name]) for name in "AABC"]
    for step in (threading.Thread.start, threading.Thread.join):
        for writer in writers:
            step(writer)
    with Gallery(home) as gallery:
        counts = {name: len(recordings) for name, recordings in contents(gallery).items()}
    assert (failures, counts) == ([], {"A": 10, "B": 5, "C": 5})


def test_undo_keeps_later_work_and_refuses_when_it_cannot(gallery):
    add(gallery, "A", take_of(0))
    add(gallery, "B", take_of(1))
    merge = gallery.merge(gallery.named("A").id, gallery.named("B").id)
    add(gallery, "B", take_of(1, start=5))
    gallery.undo(merge)
    assert [each.recordings for each in gallery.people()] == [1, 2]

    deletion = gallery.delete(gallery.named("A").id)
    add(gallery, "a", take_of(2))
    before = contents(gallery)
    with pytest.raises(StablefaceError, match="can't be undone"):
        gallery.undo(deletion)
    assert contents(gallery) == before
