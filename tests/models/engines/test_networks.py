import pytest

from models.engines.networks import NETWORKS, NetworksMissing, download_missing
from models.folders import cache_folder
from tests.downloads import makers
from tests.helpers import spawn


def test_the_networks_are_downloaded_once_with_progress(shared, monkeypatch, tmp_path):
    reports = []
    with makers(
        monkeypatch, tmp_path, lambda name: (shared / "models" / name).read_bytes()
    ) as asked:
        for _ in range(2):
            download_missing(lambda what, done, total: reports.append(done / total))
    assert asked == [each.file_name for each in NETWORKS]
    assert all(each.read(cache_folder()) for each in NETWORKS)
    assert len(reports) > 100 and reports[-1] == 1


@pytest.mark.parametrize(("body", "cause"), [(b"not it", "checksum"), (None, "no connection")])
def test_a_failed_download_keeps_nothing(monkeypatch, tmp_path, body, cause):
    with (
        makers(monkeypatch, tmp_path, lambda name: body),
        pytest.raises(NetworksMissing, match=cause),
    ):
        download_missing()
    assert not list(cache_folder().iterdir())


def test_nothing_is_downloaded_for_a_chosen_folder_or_the_demo(stableface, monkeypatch, tmp_path):
    with makers(monkeypatch, tmp_path, lambda name: None) as asked:
        assert (
            "Put http" in stableface("demo", "--engine", "deep", "--output", "x.mp4", status=1).err
        )
        monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
        stableface("engine", "deep", status=1)
    assert not asked


def test_a_new_gallery_falls_back_to_classic_and_says_so_once(stableface, monkeypatch, tmp_path):
    with makers(monkeypatch, tmp_path, lambda name: None):
        first, second = stableface("engine"), stableface("engine")
    assert first.out == second.out == "classic\n"
    assert "stableface engine deep" in first.err and not second.err


def test_a_deep_gallery_is_never_downgraded(gallery, stableface, monkeypatch, tmp_path):
    gallery.settle_engine("deep")
    with makers(monkeypatch, tmp_path, lambda name: None):
        assert "Couldn't download" in stableface("identify", "x.jpg", status=1).err
    assert gallery.engine == "deep"


@pytest.mark.parametrize("content", [b"", b"version https://git-lfs.github.com/spec/v1\n"])
def test_a_cut_file_or_lfs_pointer_gets_a_checksum_message(gallery, monkeypatch, tmp_path, content):
    for each in NETWORKS:
        (tmp_path / each.file_name).write_bytes(content)
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    outcome = spawn("engine")
    assert outcome.status == 1 and "checksum" in outcome.err and "Replace it with" in outcome.err
    assert gallery.engine is None
