"""Hands each event to the destinations that the user has set up, and follows changes to them."""

import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import partial
from typing import Literal

from msgspec.structs import replace

from stableface.app.destinations.desktop import Desktop, notify
from stableface.app.destinations.occupancy import Occupancy, Working
from stableface.app.destinations.outbox import Destination, Outbox
from stableface.app.destinations.program import Program
from stableface.app.events import Event, EventKind
from stableface.app.settings.schema import Address, Destinations
from stableface.app.workspace.changes import Changed
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError
from stableface.core.progress import Tell, ignore
from stableface.core.words import plural

Channel = Literal["desktop", "program", "webhook", "mqtt"]
Setup = tuple[Channel, object]  # a channel, and the setting that it was made from

TITLES = {"desktop": "Notifications", "program": "Program", "webhook": "Webhook", "mqtt": "MQTT"}
CLOSING_SECONDS = 5.0


class Dispatcher(AbstractContextManager["Dispatcher"]):
    def __init__(
        self,
        workspace: Workspace,
        working: Working,
        show: Callable[[Event], None] = notify,
        on_failure: Tell = ignore,
        instead: Destinations | None = None,
    ) -> None:
        """Destinations given `instead` take the place of the saved ones."""
        self._workspace = workspace
        self._instead = instead
        self._on_failure = on_failure
        self._desktop = Desktop(show)
        self._outboxes: dict[Setup, Outbox] = {}
        self._occupancy = Occupancy(working)
        self.failures: Mapping[Channel, str] = {}
        self._lock = threading.RLock()
        self._closed = False
        self._unsubscribe = workspace.subscribe(self._follow)
        self._follow(Changed.SETTINGS)

    def send(self, event: Event) -> None:
        """It never waits."""
        with self._lock:
            self._occupancy.note(event)
            for (channel, _), outbox in self._outboxes.items():
                if channel != "desktop" or self._is_wanted_on_desktop(event):
                    outbox.put(event)

    def test(self, channel: Channel) -> None:
        """Waits until a test event has been taken, or raises the reason why it wasn't."""
        self._follow(Changed.SETTINGS)
        ready = {setup[0]: outbox.destination for setup, outbox in self._outboxes.items()}
        destination = self._desktop if channel == "desktop" else ready.get(channel)
        if destination is None:
            raise StablefaceError("That destination isn't set up. Fill it in first.")
        destination.prepare()
        destination.test(Event(EventKind.TEST, datetime.now(UTC), "Test"))
        for setup in self._outboxes:
            if setup[0] == channel:
                self._report(setup, None)

    def close(self) -> list[str]:
        """Gives the last departures a few seconds to get out. Returns sentences on what didn't."""
        with self._lock:
            if self._closed:
                return []
            outboxes = self._outboxes
            self._closed = True
        self._unsubscribe()
        for outbox in outboxes.values():
            outbox.close()
        deadline = time.monotonic() + CLOSING_SECONDS
        return [
            f"{TITLES[channel]}: {plural(lost, 'event was', 'events were')} lost at quitting."
            for (channel, _), outbox in outboxes.items()
            if (lost := outbox.join(max(0, deadline - time.monotonic())))
        ]

    def __exit__(self, *_: object) -> None:
        for loss in self.close():
            self._on_failure(loss)

    @property
    def _chosen(self) -> Destinations:
        return self._instead or self._workspace.settings.destinations

    def _is_wanted_on_desktop(self, event: Event) -> bool:
        chosen = self._chosen
        return event.kind in chosen.notify and (event.kind, event.person) not in chosen.muted

    def _follow(self, changed: Changed) -> None:
        if not changed & (Changed.SETTINGS | Changed.PEOPLE):
            return
        with self._lock:
            if self._closed:
                return
            chosen = self._chosen
            before = self._outboxes
            setups: list[Setup] = [
                ("desktop", bool(chosen.notify)),
                ("program", chosen.program),
                ("webhook", chosen.webhook),
                ("mqtt", chosen.mqtt),
            ]
            self._outboxes = {
                setup: before.get(setup) or self._open(setup) for setup in setups if setup[1]
            }
            for setup in before.keys() - self._outboxes.keys():
                before[setup].destination.show_people({})  # leave no name on a former broker
                before[setup].close()
                self._forget_failure(setup[0])
            for outbox in self._outboxes.values():
                outbox.destination.show_people(self._names())

    def _open(self, setup: Setup) -> Outbox:
        """The network's libraries are slow to import, and most runs need none."""
        report = partial(self._report, setup)
        destination: Destination
        match setup:
            case ("program", str(command)):
                destination = Program(command)
            case ("webhook", Address() as address):
                from stableface.app.destinations.webhook import Webhook

                destination = Webhook(address)
            case ("mqtt", Address() as address):
                from stableface.app.destinations.mqtt import Mqtt

                destination = Mqtt(
                    address, self._workspace.home, self._node, self._occupancy, report
                )
            case _:
                destination = self._desktop
        return Outbox(destination, report)

    def _names(self) -> dict[str, str]:
        return {person.id: person.name for person in self._workspace.people}

    def _node(self) -> str:
        """Another process may be making one up at the same moment."""
        if not self._workspace.settings.mqtt_node:
            self._workspace.edit_settings(
                lambda saved: replace(saved, mqtt_node=saved.mqtt_node or uuid.uuid4().hex[:8])
            )
        return self._workspace.settings.mqtt_node

    def _report(self, setup: Setup, failure: str | None) -> None:
        channel = setup[0]
        with self._lock:
            if setup not in self._outboxes or self.failures.get(channel) == failure:
                return
            self._forget_failure(channel)
            if failure:
                self.failures = {**self.failures, channel: failure}
        if failure:
            self._on_failure(f"{TITLES[channel]}: {failure}")

    def _forget_failure(self, channel: Channel) -> None:
        self.failures = {key: text for key, text in self.failures.items() if key != channel}
