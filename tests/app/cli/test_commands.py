"""The commands that manage the gallery."""

import io
import sys
import zipfile
from datetime import datetime

import pytest

from tests.galleries import add, made_up, seen
from tests.helpers import AWKWARD_NAMES, FIXTURES, people, spawn


@pytest.fixture
def answering(stableface, monkeypatch):
    def command(answer, *arguments, status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
        return stableface(*arguments, status=status)

    return command


def test_one_photo_is_enough_and_names_stay_text(stableface, photos):
    stableface("engine", "classic")
    stableface("enroll", "A", photos[0])
    old = "A"
    for name in AWKWARD_NAMES:
        stableface("people", "rename", old, name)
        assert stableface("identify", "--json", photos[0], photos[3]).names == [[name], [None]]
        assert stableface("people", "list").out.startswith(f"{name}: 1 sample in 1 recording")
        old = name


def test_merge_and_delete_ask_first(demo, stableface, answering, photos):
    answering("n\n", "people", "delete", "Sample A", status=1)
    answering("", "people", "merge", "Sample A", "Sample B", status=1)
    assert len(people(stableface)) == 3
    answering("y\n", "people", "merge", "Sample A", "Sample B")
    stableface("people", "delete", "Sample C", "--yes")
    assert list(people(stableface)) == ["Sample B"]
    assert "in 2 recordings" in stableface("people", "list").out
    assert stableface("identify", "--json", photos[2]).names == [[None]]
    assert "Nobody is enrolled as" in stableface("people", "delete", "Sample C", status=1).err


def test_merge_says_when_the_faces_may_be_two_peoples(workspace, stableface, answering):
    for name, face in {"Ada": 0, "Twin": 0, "Ben": 1}.items():
        add(workspace, name, made_up(face))
    assert "different" not in answering("y\n", "people", "merge", "Twin", "Ada").err
    refused = answering("n\n", "people", "merge", "Ben", "Ada", status=1)
    assert "may be two different people" in refused.err
    assert list(people(stableface)) == ["Ada", "Ben"]
    assert "different" in stableface("people", "merge", "Ben", "Ada", "--yes").err
    assert list(people(stableface)) == ["Ada"]


def test_export_typed_for_import_costs_no_backup(stableface, answering, tmp_path):
    backup = tmp_path / "people.zip"
    original = (FIXTURES / "format-1" / "export.zip").read_bytes()
    backup.write_bytes(original)
    for answer in ("", "n\n"):
        assert "stableface import" in answering(answer, "export", backup, status=1).err
        assert backup.read_bytes() == original
    for agreeing in (("y\n", "export", backup), ("", "export", backup, "--yes")):
        backup.write_bytes(original)
        assert "Exported 0 people" in answering(*agreeing).out
        assert backup.read_bytes() != original


def test_a_gallery_that_fell_back_offers_the_upgrade_until_classic_is_chosen(
    stableface, photos, tmp_path, monkeypatch
):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    assert "stableface engine deep" in spawn("engine").err  # this process may hold the networks
    later = [("engine",), ("enroll", "A", photos[0]), ("identify", photos[0])]
    for command in later:
        assert "stableface engine deep" in stableface(*command).err
    stableface("export", tmp_path / "all.zip")
    stableface("engine", "classic")
    assert [stableface(*command).err for command in later] == [""] * 3

    monkeypatch.setenv("STABLEFACE_HOME", str(tmp_path / "new"))
    assert "stableface engine deep" in stableface("import", tmp_path / "all.zip").err


@pytest.mark.parametrize("engine", ["classic", "deep"])
def test_a_new_computer_gives_the_same_names(
    request, stableface, photos, tmp_path, monkeypatch, engine
):
    request.getfixturevalue(engine)
    stableface("engine", engine)
    stableface("enroll", "A", photos[0])
    before = stableface("identify", "--json", *photos[::3])
    stableface("export", tmp_path / "all.zip")
    monkeypatch.setenv("STABLEFACE_HOME", str(tmp_path / "new"))
    stableface("import", tmp_path / "all.zip")
    assert stableface("engine").out == f"{engine}\n"
    assert stableface("identify", "--json", *photos[::3]).names == before.names == [["A"], [None]]


def test_a_person_is_in_several_groups(demo, stableface):
    for group in ("Family", "choir", "<b>&=1"):
        stableface("people", "group", "sample a", group)
    assert stableface("people", "group", "Sample B", "CHOIR").out == "Put Sample B in choir.\n"
    assert "already" in stableface("people", "group", "Sample B", "choir").out
    stableface("people", "group", "Sample A", "family", "--remove")
    assert [each["groups"] for each in people(stableface).values()] == [
        ["<b>&=1", "choir"],
        ["choir"],
        [],
    ]
    assert "in 1 recording (choir)" in stableface("people", "list").out
    for wrong in (("Sample C", "choir", "--remove"), ("Sample C", " "), ("Nobody", "choir")):
        stableface("people", "group", *wrong, status=1)


def test_an_export_of_one_person_holds_nothing_of_the_others(workspace, stableface, tmp_path):
    for number, name in enumerate(("Ada", "Benedikt")):
        person = add(workspace, name, made_up(number, source=f"{name}.mp4"))
        seen(workspace, person, datetime(2026, 5, 4), camera=f"{name}'s door")
        workspace.regroup([person], [f"{name}'s group"])
    file = tmp_path / "ada.zip"
    stableface("export", file, "--person", "Nobody", status=1)
    assert not file.exists()
    assert "1 person" in stableface("export", file, "--person", "ada", "--person", "Ada").out
    with zipfile.ZipFile(file) as archive:
        held = [archive.read(each) for each in archive.namelist()]
    assert sum(each.startswith(b"\xff\xd8") for each in held) == 3
    assert all(each in b"".join(held) for each in (b"Ada.mp4", b"Ada's door", b"Ada's group"))
    assert not any(each in b"".join(held) for each in (b"Benedikt", person.encode()))


@pytest.mark.parametrize(
    ("answer", "options", "is_back"),
    [("y\n", [], True), ("n\n", [], False), ("", [], False), ("", ["--yes"], True)],
)
def test_an_import_asks_about_someone_deleted(
    demo, stableface, answering, tmp_path, answer, options, is_back
):
    stableface("export", tmp_path / "old.zip")
    stableface("people", "delete", "Sample B", "--yes")
    errors = answering(answer, "import", tmp_path / "old.zip", *options).err
    assert ("Sample B, who was deleted here" in errors) is not bool(options)
    assert ("Sample B" in people(stableface)) is is_back
