"""A session bus of the test's own, with a notification service on it."""

# ruff: noqa: F722, F821, UP037  (dbus-fast reads the annotations as D-Bus signatures)

import asyncio
import subprocess
import threading

import pytest
from dbus_fast.aio import MessageBus
from dbus_fast.service import ServiceInterface, method, signal

SERVICE = "org.freedesktop.Notifications"


class Notifications(ServiceInterface):
    def __init__(self):
        super().__init__(SERVICE)
        self.shown = []  # each one's title and body

    @method()
    def GetServerInformation(self) -> "ssss":
        return ["test", "Stableface", "1", "1.2"]

    @method()
    def GetCapabilities(self) -> "as":
        return ["body", "body-markup"]

    @method()
    def Notify(
        self,
        app: "s",
        replaces: "u",
        icon: "s",
        title: "s",
        body: "s",
        actions: "as",
        hints: "a{sv}",
        timeout: "i",
    ) -> "u":
        self.shown.append((title, body))
        return len(self.shown)

    @signal()
    def ActionInvoked(self, number, action) -> "us":
        return [number, action]

    def click_the_last(self):
        self.loop.call_soon_threadsafe(self.ActionInvoked, len(self.shown), "default")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path}/no-bus")


@pytest.fixture
def desktop(no_desktop, monkeypatch):
    async def serve():
        bus = await MessageBus().connect()
        bus.export("/org/freedesktop/Notifications", service)
        await bus.request_name(SERVICE)
        service.loop = asyncio.get_running_loop()
        ready.set()
        await asyncio.gather(bus.wait_for_disconnect(), return_exceptions=True)

    service = Notifications()
    ready = threading.Event()
    command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
            threading.Thread(target=asyncio.run, args=[serve()], daemon=True).start()
            assert ready.wait(30)
            yield service
        finally:
            daemon.terminate()
