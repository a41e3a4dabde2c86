from benchmarks.waiting import eventually
from stableface.app.cameras.liveness_download import LivenessDownload
from stableface.models.engines.networks import LIVENESS
from tests.downloads import makers


def test_a_failed_download_says_why_and_is_repeated_only_when_asked(shared, monkeypatch, tmp_path):
    served = {}
    download = LivenessDownload(allowed=True)
    with makers(monkeypatch, tmp_path, served.get) as asked:
        eventually(lambda: "HTTP status 404" in str(download.lack()))
        served[LIVENESS.file_name] = (shared / "models" / LIVENESS.file_name).read_bytes()
        assert download.lack() and len(asked) == 1
        download.start()
        eventually(lambda: download.lack() is None)


def test_nothing_is_downloaded_where_that_is_not_allowed(monkeypatch, tmp_path):
    with makers(monkeypatch, tmp_path, {}.get) as asked:
        assert "lacks" in str(LivenessDownload(allowed=False).lack()) and not asked
