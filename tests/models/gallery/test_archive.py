import json
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import StablefaceError
from models.gallery.archive import export_gallery, import_archive
from models.gallery.gallery import Gallery
from tests.helpers import AWKWARD_NAMES, FIXTURES, add, contents, take_of

EXPORT = FIXTURES / "format-1" / "export.zip"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_round_trip_keeps_names_pictures_and_portraits(gallery, tmp_path):
    for name in AWKWARD_NAMES:
        add(gallery, name, take_of(0))
    person = gallery.named("a/b")
    gallery.choose_portrait(person.id, gallery.samples(person.id)[1].id)
    export_gallery(gallery, tmp_path / "all.zip")
    assert stat.S_IMODE((tmp_path / "all.zip").stat().st_mode) == 0o600
    with Gallery(tmp_path / "new") as new:
        import_archive(new, tmp_path / "all.zip")
        assert (contents(new), new.engine) == (contents(gallery), "classic")
        assert new.sample(new.named("a/b").portrait).jpeg == take_of(0).samples[1].jpeg


def test_importing_twice_adds_nothing_even_after_edits(gallery):
    import_archive(gallery, EXPORT)
    gallery.merge(gallery.named("Sample A").id, gallery.named("Sample B").id)
    before, again = contents(gallery), import_archive(gallery, EXPORT)
    assert (again.people, again.samples, contents(gallery)) == (0, 0, before)


def test_a_namesake_is_kept_apart_and_reported(gallery):
    add(gallery, "sample a", take_of(3))
    assert "is now Sample A (2)" in import_archive(gallery, EXPORT).summary
    assert list(contents(gallery)) == ["sample a", "Sample A (2)", "Sample B"]


def test_a_later_export_adds_only_the_new_recording(gallery, tmp_path):
    with Gallery(tmp_path / "other") as other:
        for start in (0, 5):
            add(other, "A", take_of(0, start))
            export_gallery(other, tmp_path / "a.zip")
            import_archive(gallery, tmp_path / "a.zip")
        assert contents(gallery) == contents(other)


def test_an_interrupted_export_leaves_the_old_file(gallery, tmp_path):
    add(gallery, "A", take_of(0))
    (target := tmp_path / "out" / "all.zip").parent.mkdir()
    target.write_text("older")

    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        export_gallery(gallery, target, interrupt)
    assert [path.read_text() for path in target.parent.iterdir()] == ["older"]
    with pytest.raises(StablefaceError, match="the gallery itself"):
        export_gallery(gallery, gallery.store.path)


def test_members_are_never_written_out(gallery, tmp_path):
    stray = {"../outside.txt": b"x", str(tmp_path / "absolute.txt"): b"x"}
    import_archive(gallery, zipped(tmp_path / "in.zip", members(EXPORT) | stray))
    assert {path.name for path in tmp_path.rglob("*")} == {"home", "gallery.db", "in.zip"}


def test_a_newer_export_is_refused(gallery, tmp_path):
    manifest = json.dumps({"format": "stableface-export", "version": 2})
    with pytest.raises(StablefaceError, match="newer"):
        import_archive(gallery, zipped(tmp_path / "in.zip", {"manifest.json": manifest}))


def imports_whole_or_not_at_all(gallery, path):
    try:
        change = import_archive(gallery, path).change
    except StablefaceError as error:
        assert str(path) in str(error)
    else:
        assert all(each.samples for each in gallery.people())
        assert all(contents(gallery).values())
        gallery.undo(change)
    assert contents(gallery) == {}


@given(place=st.floats(0, 1), change=st.binary(max_size=8), cut=st.booleans())
@settings(max_examples=100)
def test_mutated_bytes(gallery, tmp_path, place, change, cut):
    whole = EXPORT.read_bytes()
    at = int(len(whole) * place**0.05)  # mostly near the end, where the structure is
    (tmp_path / "in.zip").write_bytes(
        whole[:at] + change + (b"" if cut else whole[at + len(change) :])
    )
    imports_whole_or_not_at_all(gallery, tmp_path / "in.zip")


def slots(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict) or (isinstance(child, list) and len(child) < 4):
            yield from slots(child)


ODD_VALUES = None, True, -1, 1e999, 10**400, "", "../x", "\ud800", "0001-01-01", [], {}, [[]], 0.5


@given(data=st.data())
@settings(max_examples=200)
def test_mutated_manifests(gallery, tmp_path, data):
    files = members(EXPORT)
    manifest = json.loads(files["manifest.json"])
    places = list(slots(manifest))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = data.draw(st.sampled_from(ODD_VALUES))
    mutated = zipped(tmp_path / "in.zip", files | {"manifest.json": json.dumps(manifest)})
    imports_whole_or_not_at_all(gallery, mutated)
