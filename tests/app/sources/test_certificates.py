"""A camera's password goes to that camera, and to nobody else."""

import shutil
import subprocess
from itertools import islice

import pytest
import trustme

from benchmarks.loopback import serving
from benchmarks.studio import mjpeg
from stableface.app.cameras.saved import source_of
from stableface.app.settings.file import load_settings
from stableface.app.sources.kinds import Stream
from stableface.core.errors import StablefaceError
from tests.clips import counting, ffmpeg
from tests.helpers import generated, live_frames
from tests.stream_servers import (
    LOGIN,
    behind_login,
    files_of,
    noting,
    redirect_to,
    rtsp_server,
    tls_before,
)

pytestmark = pytest.mark.usefixtures("hurried", "secrets")


@pytest.fixture
def certificate(authority):
    return authority[1]


@pytest.fixture
def camera():
    return behind_login(mjpeg([generated(0)]))


def plays(stream):
    return len(list(islice(live_frames(stream), 3))) == 3


def saved(home):
    return source_of(load_settings(home).cameras[0])


def issued(path, name="127.0.0.1", authority=None):
    made = (authority or trustme.CA()).issue_cert(name)
    made.private_key_and_cert_chain_pem.write_to_path(path)
    return path


def test_https_hears_nothing_until_the_system_trusts_it(authority, camera, monkeypatch):
    heard = []
    with serving(noting(heard, camera), authority[1]) as host:
        stream = Stream(f"https://{LOGIN}@{host}/video")
        with pytest.raises(StablefaceError, match=r"certificate .*--trust-certificate") as refusal:
            plays(stream)
        assert not heard and "hun" not in str(refusal.value)
        monkeypatch.setenv("SSL_CERT_FILE", str(authority[0]))
        assert plays(stream)


def test_a_trusted_authoritys_certificate_for_another_host_is_refused(
    camera, tmp_path, monkeypatch
):
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with (
        serving(camera, issued(tmp_path / "other.pem", "other.test", trusted)) as host,
        pytest.raises(StablefaceError, match="certificate"),
    ):
        plays(Stream(f"https://{LOGIN}@{host}/video"))


def test_one_certificate_is_remembered_for_one_camera(
    stableface, home, camera, certificate, tmp_path
):
    heard = []
    openssl = ["openssl", "x509", "-noout", "-fingerprint", "-sha256", "-in", certificate]
    fingerprint = subprocess.check_output(openssl, text=True).strip().partition("=")[2]
    with serving(noting(heard, camera), certificate) as host:
        url = f"https://{LOGIN}@{host}/video"
        assert fingerprint in stableface("cameras", "add", "Door", url, "--trust-certificate").err
        assert not heard and "with a trusted certificate" in stableface("cameras").out
        assert plays(saved(home))
        with pytest.raises(StablefaceError, match="isn't trusted"):
            plays(Stream(url))
        shutil.copy(issued(tmp_path / "impostor.pem"), certificate)
        heard.clear()
        with pytest.raises(StablefaceError, match="not the one that you trusted"):
            plays(saved(home))
        assert not heard


def test_a_camera_that_is_down_is_not_saved_as_trusted(stableface, home):
    with serving(lambda request: None) as host:
        url = f"https://{host}/video"
        refusal = stableface("cameras", "add", "Door", url, "--trust-certificate", status=1)
    assert "Can't reach" in refusal.err and not load_settings(home).cameras


def test_rtsps_hears_nothing_until_its_certificate_is_trusted(
    stableface, home, plain, certificate, tmp_path
):
    clip = ffmpeg(plain, "-c copy", tmp_path / "long.mp4", "-stream_loop 100")
    with rtsp_server(clip) as port, tls_before(port, certificate) as (host, sent):
        url = f"rtsps://{LOGIN}@{host}/live"
        with pytest.raises(StablefaceError, match="certificate"):
            plays(Stream(url))
        assert not sent
        stableface("cameras", "add", "Door", url, "--trust-certificate")
        assert plays(saved(home)) and b"Digest" in sent


def test_the_segments_of_hls_are_checked_too(authority, tmp_path, monkeypatch):
    heard = []
    files = files_of(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(authority[0]))
    with (
        serving(files, authority[1]) as host,
        serving(noting(heard, files), issued(tmp_path / "impostor.pem")) as elsewhere,
    ):
        options = f"-hls_time 0.4 -hls_list_size 0 -hls_base_url https://{elsewhere}/"
        counting(tmp_path / "a.m3u8", 0.8, options)
        with pytest.raises(StablefaceError, match="certificate"):
            plays(Stream(f"https://{LOGIN}@{host}/a.m3u8"))
    assert not heard


def test_hls_plays_under_the_cameras_own_certificate(stableface, home, certificate, tmp_path):
    counting(tmp_path / "a.m3u8", 2, "-hls_time 0.4 -hls_list_size 0")
    with serving(behind_login(files_of(tmp_path)), certificate) as host:
        url = f"https://{LOGIN}@{host}/a.m3u8"
        stableface("cameras", "add", "Door", url, "--trust-certificate")
        assert plays(saved(home))


@pytest.mark.parametrize("method", ["Basic", "Digest"])
def test_a_login_is_not_taken_along_to_another_server(method):
    heard = []
    with (
        serving(noting(heard, behind_login(mjpeg([generated(0)]), method))) as elsewhere,
        serving(behind_login(redirect_to(f"http://{elsewhere}/video"), method)) as host,
        pytest.raises(StablefaceError, match="refused"),
    ):
        plays(Stream(f"http://{LOGIN}@{host}/video"))
    assert heard and not any(heard)


def test_a_camera_that_takes_a_digest_never_gets_the_password_itself():
    heard = []
    with serving(noting(heard, behind_login(mjpeg([generated(0)]), "Digest"))) as host:
        assert plays(Stream(f"http://{LOGIN}@{host}/video"))
    assert {each.split()[0] for each in heard if each} == {"Digest"}


@pytest.mark.parametrize("name", ["video", "a.m3u8"])
def test_no_proxy_hears_of_a_camera(camera, tmp_path, monkeypatch, name):
    heard = []
    counting(tmp_path / "a.m3u8", 2, "-hls_time 0.4 -hls_list_size 0")
    with (
        serving(noting(heard, lambda request: request.send_error(502))) as proxy,
        serving(camera if name == "video" else behind_login(files_of(tmp_path))) as host,
    ):
        for variable in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(variable, raising=False)
        monkeypatch.setenv("http_proxy", f"http://{proxy}")
        assert plays(Stream(f"http://{LOGIN}@{host}/{name}"))
    assert not heard
