import json
import os
import stat
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from tests.galleries import add, contents, made_up, seen, sql, started
from tests.helpers import AWKWARD_NAMES, FIXTURES, all_bytes

EXPORT = FIXTURES / "format-1" / "export.zip"
LATEST = FIXTURES / "format-2" / "export.zip"
NOON = datetime(2026, 5, 4, 12)


@pytest.fixture
def unstarted(home):
    """It trains nobody whom it imports."""
    with Workspace(home) as opened:
        yield opened


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_round_trip_keeps_names_pictures_portraits_and_visits(workspace, tmp_path):
    for name in AWKWARD_NAMES:
        seen(workspace, add(workspace, name, made_up(0)), NOON, camera=name)
    person = workspace.named("a/b").id
    workspace.choose_portrait(person, chosen := workspace.gallery.samples(person)[1].id)
    workspace.export(tmp_path / "all.zip")
    assert stat.S_IMODE((tmp_path / "all.zip").stat().st_mode) == 0o600
    with Workspace(tmp_path / "new") as new:
        said = [new.import_file(tmp_path / "all.zip") for _ in range(2)]
        assert said[0] == "Imported 8 new people, 24 samples and 8 visits."
        assert said[1] == "Imported 0 new people and 0 samples."
        assert (contents(new), new.visits()) == (contents(workspace), workspace.visits())
        assert (new.engine_name, new.fell_back) == ("classic", False)
        assert new.sample(new.named("a/b").portrait).jpeg == workspace.sample(chosen).jpeg
        new.undo()
        assert (contents(new), new.visits()) == ({}, [])


def test_a_visit_under_another_id_is_not_doubled(unstarted, home):
    unstarted.import_file(LATEST)
    sql(home, "UPDATE visits SET id = 'other' || id")
    before = unstarted.visits()
    unstarted.import_file(LATEST)
    assert unstarted.visits() == before != []


@pytest.mark.parametrize("same_id", [True, False])
def test_a_later_export_extends_a_visit_and_an_earlier_one_does_not_cut_it(
    workspace, tmp_path, same_id
):
    seen(workspace, add(workspace, "Ada", made_up(0)), NOON)
    workspace.export(tmp_path / "noon.zip")
    sql(
        workspace.home,
        "UPDATE visits SET departed = departed + 3600, id = id || ?",
        "x" * (not same_id),
    )
    workspace.export(tmp_path / "later.zip")
    with Workspace(tmp_path / "new") as new:
        said = [new.import_file(tmp_path / f"{each}.zip") for each in ("noon", "later", "noon")]
        assert ["Extended 1 visit" in each for each in said] == [False, True, False]
        assert [each.last.hour for each in new.visits()] == [13]


def test_visits_that_an_import_leaves_out_are_mentioned(workspace, tmp_path):
    seen(workspace, add(workspace, "Ada", made_up(0)), NOON)
    workspace.export(tmp_path / "all.zip")
    with Workspace(tmp_path / "new") as new:
        new.change_settings(retention_days=7)
        said = new.import_file(tmp_path / "all.zip")
        assert "Left out 1 visit from before" in said and not new.visits()


def test_the_visits_of_someone_who_was_merged_go_to_who_holds_the_pictures(unstarted):
    unstarted.import_file(EXPORT)
    unstarted.merge(*(each.id for each in unstarted.people), insisted=True)
    unstarted.import_file(LATEST)
    assert [each.name for each in unstarted.visits()] == ["Sample B"]


def test_an_import_after_a_merge_says_who_holds_the_pictures(unstarted):
    unstarted.import_file(EXPORT)
    unstarted.merge(*(each.id for each in unstarted.people), insisted=True)
    before = contents(unstarted)
    said = unstarted.import_file(EXPORT)
    assert "Sample B now holds 6 pictures that the export has under Sample A" in said
    assert "under Sample B" not in said and contents(unstarted) == before
    unstarted.delete(unstarted.named("Sample B").id)  # as it advises
    assert unstarted.import_file(EXPORT, restore=True) == "Imported 2 new people and 10 samples."


def test_a_namesake_is_kept_apart_and_reported(workspace, unstarted):
    add(workspace, "sample a", made_up(3))
    assert "is now Sample A (2)" in unstarted.import_file(EXPORT)
    assert list(contents(unstarted)) == ["sample a", "Sample A (2)", "Sample B"]


def test_a_later_export_adds_only_the_new_recording(unstarted, tmp_path):
    with started(tmp_path / "other") as other:
        for _ in range(2):
            add(other, "A", made_up(0))
            other.export(tmp_path / "a.zip")
            unstarted.import_file(tmp_path / "a.zip")
        assert contents(unstarted) == contents(other)


def test_others_edit_during_an_export_and_nobody_slips_past_it(workspace, other, tmp_path):
    ada, ben, cy = (add(workspace, name, made_up(0)) for name in ("Ada", "Ben", "Cy"))
    before = contents(workspace)

    def edit_midway(what, done, total):
        if done == 4:
            other.merge(ben, ada)
            other.delete(cy)

    path = tmp_path / "all.zip"
    assert workspace.export(path, edit_midway) == f"Exported 2 people to {path}."
    with Workspace(tmp_path / "new") as new:
        new.import_file(path)
        assert contents(new) == {name: before[name] for name in ("Ada", "Ben")}


def test_a_visit_from_an_unset_clock_does_not_spoil_the_backup(workspace, tmp_path):
    ada = add(workspace, "Ada", made_up(0))
    for moment in (datetime.fromtimestamp(300), NOON):
        seen(workspace, ada, moment)
    assert "Left out 1 visit" in workspace.export(tmp_path / "all.zip")
    with Workspace(tmp_path / "new") as new:
        assert new.import_file(tmp_path / "all.zip").endswith("and 1 visit.")


def test_a_damaged_picture_is_left_out_and_mentioned(workspace, home, tmp_path):
    add(workspace, "Ada", made_up(0))
    sql(home, "UPDATE pictures SET jpeg = x'00' WHERE id = 2")
    assert workspace.export(tmp_path / "all.zip").endswith("Left out 1 damaged picture.")
    assert sum(name.endswith(".jpg") for name in members(tmp_path / "all.zip")) == 2


def test_an_interrupted_export_leaves_the_old_file_and_hides_nothing(workspace, home, tmp_path):
    add(workspace, "A", made_up(0))
    (target := tmp_path / "out" / "all.zip").parent.mkdir()
    target.write_text("older")

    def interrupt(*_):
        assert [path.name[0] for path in sorted(target.parent.iterdir())] == ["a", "s"]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.export(target, interrupt)
    assert [path.read_text() for path in target.parent.iterdir()] == ["older"]
    with pytest.raises(StablefaceError, match="the gallery itself"):
        workspace.export(home / "gallery.db")


def test_an_export_follows_a_link_and_never_takes_the_place_of_a_pipe(workspace, tmp_path):
    (tmp_path / "link.zip").symlink_to(tmp_path / "real.zip")
    workspace.export(tmp_path / "link.zip")
    assert (tmp_path / "link.zip").is_symlink() and zipfile.is_zipfile(tmp_path / "real.zip")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(StablefaceError, match="not a plain file"):
        workspace.export(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


def test_a_password_in_an_old_export_is_not_taken_in(unstarted, home, tmp_path):
    files = members(EXPORT)
    leaky = files["manifest.json"].replace(b"generated.mp4", b"http://127.0.0.1/?pw=hunter2")
    unstarted.import_file(zipped(tmp_path / "in.zip", files | {"manifest.json": leaky}))
    assert b"http://127.0.0.1/" in all_bytes(home) and b"hunter2" not in all_bytes(home)


def test_members_are_never_written_out(unstarted, tmp_path):
    stray = {"../outside.txt": b"x", str(tmp_path / "absolute.txt"): b"x"}
    unstarted.import_file(zipped(tmp_path / "in.zip", members(EXPORT) | stray))
    assert {path.name for path in tmp_path.rglob("*")} == {"home", "gallery.db", "in.zip"}


def test_a_newer_export_is_refused(unstarted, tmp_path):
    manifest = json.dumps({"format": "stableface-export", "version": 3})
    with pytest.raises(StablefaceError, match="newer"):
        unstarted.import_file(zipped(tmp_path / "in.zip", {"manifest.json": manifest}))


@pytest.mark.parametrize(
    "odd",
    [
        {"first": "2027-06-01T00:00:00Z"},
        {"last": "2900-01-01T00:00:00Z"},
        {"camera": 1},
        {"last": "2026-05-04T13:00:00"},
        {"camera": "x" * 100_000},
    ],
)
def test_one_bad_visit_stops_the_whole_import(unstarted, tmp_path, odd):
    files = members(LATEST)
    bad = json.loads(files["visits.jsonl"].splitlines()[0]) | odd
    files["visits.jsonl"] += json.dumps(bad).encode()
    with pytest.raises(StablefaceError, match="damaged"):
        unstarted.import_file(zipped(tmp_path / "in.zip", files))
    assert (contents(unstarted), unstarted.visits()) == ({}, [])


def imports_whole_or_not_at_all(workspace, path):
    try:
        workspace.import_file(path)
    except StablefaceError as error:
        assert str(path) in str(error)
    else:
        assert all(contents(workspace).values())
        if workspace.history.next_undo:
            workspace.undo()
    assert (contents(workspace), workspace.visits()) == ({}, [])


@given(place=st.floats(0, 1), change=st.binary(max_size=8), cut=st.booleans())
@settings(max_examples=50)
def test_mutated_bytes(unstarted, tmp_path, place, change, cut):
    whole = LATEST.read_bytes()
    at = int(len(whole) * place**0.05)  # mostly near the end, where the structure is
    (tmp_path / "in.zip").write_bytes(
        whole[:at] + change + (b"" if cut else whole[at + len(change) :])
    )
    imports_whole_or_not_at_all(unstarted, tmp_path / "in.zip")


def slots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict) or (isinstance(child, list) and len(child) < 4):
            yield from slots(child)


ODD_VALUES = None, True, -1, 1e999, 10**400, "", "../x", "\ud800", "0001-01-01", [], {}, [[]], 0.5


@given(data=st.data())
@settings(max_examples=100)
def test_mutated_manifests(unstarted, tmp_path, data):
    files = members(LATEST)
    manifest = json.loads(files["manifest.json"])
    places = list(slots(manifest))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = data.draw(st.sampled_from(ODD_VALUES))
    mutated = zipped(tmp_path / "in.zip", files | {"manifest.json": json.dumps(manifest)})
    imports_whole_or_not_at_all(unstarted, mutated)
