import errno
import ssl
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.error import URLError

import pytest

from benchmarks.loopback import serving
from stableface.core.errors import StablefaceError
from stableface.models.engines import networks
from stableface.models.engines.engine import load_engine, load_front_end
from stableface.models.engines.networks import DETECTOR, EMBEDDER, LIVENESS, NetworksMissing
from stableface.models.engines.table import ENGINES
from stableface.models.folders import cache_folder
from tests.downloads import makers


@pytest.fixture
def published(shared):
    return lambda name: (shared / "models" / name).read_bytes()


def test_the_networks_are_downloaded_once_with_progress(published, monkeypatch, tmp_path):
    reports = []
    with makers(monkeypatch, tmp_path, published) as asked:
        for _ in range(2):
            load_engine("deep", lambda *report: reports.append(report))
    assert asked == [DETECTOR.file_name, EMBEDDER.file_name, LIVENESS.file_name]
    assert all(each.read(cache_folder()) for each in (DETECTOR, EMBEDDER, LIVENESS))
    assert len(reports) > 100 and reports[-1][1:] == (LIVENESS.size, LIVENESS.size)


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"<html>Log in", "checksum"), (b"x" * 500_000, "checksum"), (None, "HTTP status 404")],
    ids=["another file", "too long", "not found"],
)
def test_a_failed_download_names_its_cause_and_keeps_nothing(monkeypatch, tmp_path, body, cause):
    with (
        makers(monkeypatch, tmp_path, lambda name: body),
        pytest.raises(NetworksMissing, match=cause),
    ):
        load_engine("deep")
    assert not [each for each in tmp_path.rglob("*") if each.is_file()]


def test_a_connection_that_breaks_off_is_not_called_a_wrong_checksum(monkeypatch, tmp_path):
    def respond(request):
        request.send_response(200)
        request.send_header("Content-Length", str(DETECTOR.size))
        request.end_headers()
        request.wfile.write(b"x" * 1000)

    monkeypatch.delenv("STABLEFACE_MODELS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with serving(respond) as host, pytest.raises(NetworksMissing, match="broke off"):
        networks.download([replace(DETECTOR, url=f"http://{host}/x.onnx")])


def test_a_full_disk_is_named(published, monkeypatch, tmp_path):
    def full(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    with makers(monkeypatch, tmp_path, published):
        monkeypatch.setattr(Path, "write_bytes", full)
        with pytest.raises(NetworksMissing, match="No space left"):
            load_engine("deep")


def test_the_systems_certificates_decide_and_their_refusal_is_named(monkeypatch, tmp_path):
    contexts = []

    def refuse(url, timeout, context):
        contexts.append(context)
        error = ssl.SSLCertVerificationError()
        error.verify_message = "self-signed certificate"
        raise URLError(error)

    monkeypatch.setattr(networks, "urlopen", refuse)
    with (
        makers(monkeypatch, tmp_path, lambda name: None),
        pytest.raises(NetworksMissing, match=r"doesn't trust .*: self-signed"),
    ):
        load_engine("deep")
    assert isinstance(contexts[0], networks.truststore.SSLContext)
    assert contexts[0].check_hostname and contexts[0].verify_mode == ssl.CERT_REQUIRED


def test_a_chosen_folder_is_never_filled_and_is_told_what_it_lacks(
    published, monkeypatch, tmp_path
):
    (tmp_path / DETECTOR.file_name).write_bytes(published(DETECTOR.file_name))
    with makers(monkeypatch, tmp_path, published) as asked:
        monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
        with pytest.raises(NetworksMissing) as raised:
            load_engine("deep")
        assert ENGINES["deep"].networks[1].url in str(raised.value)
    assert DETECTOR.file_name not in str(raised.value) and not asked


@pytest.mark.parametrize("content", [b"", b"version https://git-lfs.github.com/spec/v1\n"])
def test_a_cut_file_or_lfs_pointer_gets_a_checksum_message(monkeypatch, tmp_path, content):
    for each in ENGINES["deep"].networks:
        (tmp_path / each.file_name).write_bytes(content)
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path))
    with pytest.raises(StablefaceError, match=r"checksum.*Replace it with") as raised:
        load_front_end.__wrapped__("deep")
    assert not isinstance(raised.value, NetworksMissing)  # which would fall back to classic


def test_networks_are_adopted_from_a_folder(shared, monkeypatch, tmp_path):
    monkeypatch.setenv("STABLEFACE_MODELS", str(tmp_path / "new"))
    networks.adopt(shared / "models")
    assert not networks.missing([DETECTOR, EMBEDDER, LIVENESS])


def test_a_deep_gallery_is_never_downgraded(deep, stableface, monkeypatch, tmp_path):
    stableface("engine", "deep")
    with makers(monkeypatch, tmp_path / "cache", lambda name: None):
        assert "Couldn't download" in stableface("identify", __file__, status=1).err
    assert stableface("engine").out == "deep\n"


def test_importing_the_engines_loads_no_slow_library():
    check = "import sys, models.engines.engine; print(*{'numba', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check]).strip() == b""
