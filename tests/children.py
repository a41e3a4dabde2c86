"""No process outlives its test.

The time limit ends when a test fails, so from then on nothing may wait for a child's good will.
"""

from subprocess import Popen

import pytest

_started = []


def _kill_all():
    while _started:
        _started.pop().kill()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.failed:  # before any fixture's teardown waits for one
        _kill_all()
    return report


@pytest.fixture(autouse=True)
def no_process_is_left(monkeypatch):
    start = Popen.__init__
    leave = Popen.__exit__

    def noted(process, *arguments, **options):
        start(process, *arguments, **options)
        _started.append(process)

    def killed_on_error(process, kind, *error):
        if kind:
            process.kill()
        leave(process, kind, *error)

    monkeypatch.setattr(Popen, "__init__", noted)
    monkeypatch.setattr(Popen, "__exit__", killed_on_error)
    yield
    _kill_all()
