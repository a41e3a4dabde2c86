import os
import signal
import socket
import threading
import time

import pytest
from hypothesis import HealthCheck, settings

from benchmarks.data import SHARED
from stableface.app.cli.main import run
from stableface.models.engines.engine import load_engine
from stableface.models.gallery.gallery import Gallery
from tests.helpers import Outcome

pytest_plugins = [
    "tests.children",
    "tests.clips",
    "tests.desktop",
    "tests.galleries",
    "tests.keyrings",
    "tests.receivers",
    "tests.scripted",
    "tests.webcam",
]

# A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
# So it is with a hang-up under nohup. A handler ignores it just as well, and is not inherited.
if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)
# In the commands that tests start, as in pyproject.toml.
os.environ["PYTHONWARNINGS"] = (
    "error::DeprecationWarning,ignore::DeprecationWarning:desktop_notifier.main"
)
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["STABLEFACE_MODELS"] = str(SHARED / "models")  # set, so nothing is downloaded
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("STABLEFACE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    look_up = socket.getaddrinfo

    def guarded(host, *rest, **options):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(autouse=True)
def no_thread_is_left():
    yield
    deadline = time.monotonic() + 20
    for thread in threading.enumerate():
        if thread.name.startswith("stableface-"):
            thread.join(deadline - time.monotonic())
            assert not thread.is_alive(), f"{thread.name} is still running"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real faces and networks in ../shared")
    return SHARED


@pytest.fixture
def stableface(capsys):
    """Runs a command in this process."""

    def command(*arguments, status=0):
        capsys.readouterr()
        outcome = Outcome(run([*map(str, arguments)]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return command


@pytest.fixture
def gallery(home):
    opened = Gallery(home)
    opened.store.open()
    yield opened


@pytest.fixture(scope="session")
def classic():
    return load_engine("classic")


@pytest.fixture(scope="session")
def deep(shared):
    return load_engine("deep")
