from datetime import UTC, datetime

import pytest

from stableface.app.destinations.desktop import notify
from stableface.app.destinations.dispatcher import Dispatcher
from stableface.app.events import Event, EventKind
from stableface.app.settings.schema import Destinations
from tests.galleries import add, made_up


@pytest.fixture
def club(workspace):
    for number, letter in enumerate("ABC"):
        add(workspace, f"Sample {letter}", made_up(number))
    return workspace


@pytest.fixture
def dispatch(club, monkeypatch):
    """Saves destinations, and gives a dispatcher whose failures collect in `said`."""
    monkeypatch.setattr("stableface.app.destinations.outbox.RETRY_SECONDS", (0.01, 0.01, 0.01))
    started = []

    def start(show=notify, workspace=club, working=None, **chosen):
        working = {"Door": True, "Yard": True} if working is None else working
        workspace.change_settings(destinations=Destinations(**chosen))
        said = []
        started.append(Dispatcher(workspace, lambda: working, show, said.append))
        started[-1].said = said
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def event(club):
    def make(kind="arrived", name="Sample A", camera="Door"):
        person = name and club.find(name)
        return Event(EventKind(kind), datetime.now(UTC), camera, name, 0.98, person and person.id)

    return make
