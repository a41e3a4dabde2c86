"""The other end of each destination, on loopback: a Mosquitto, a web server and a program."""

import json
import threading
from contextlib import ExitStack

import pytest
import trustme

from benchmarks.broker import Broker
from benchmarks.loopback import serving


@pytest.fixture
def authority(tmp_path):
    """Files of a certificate for 127.0.0.1 and of its authority, which nobody trusts yet."""
    made = trustme.CA()
    made.cert_pem.write_to_path(tmp_path / "authority.pem")
    server = made.issue_cert("127.0.0.1")
    server.private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    return tmp_path / "authority.pem", tmp_path / "server.pem"


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as running:
        yield running


class WebServer(ExitStack):
    def __init__(self):
        super().__init__()
        self.statuses = []
        self.requests = []
        self.events = []
        self.awake = threading.Event()
        self.awake.set()
        self.callback(self.awake.set)
        host = self.enter_context(serving(self._respond))
        self.url = f"http://{host}/events"

    def secure(self, certificate):
        host = self.enter_context(serving(self._respond, certificate))
        self.url = f"https://{host}/events"

    def _respond(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        self.awake.wait()
        status = self.statuses.pop(0) if self.statuses else 200
        self.requests.append((request.path, request.headers))
        if status == 200:
            self.events.append(json.loads(body))
        request.send_response(status)
        request.send_header("Location", "/elsewhere")
        request.end_headers()


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


class Script:
    """A program that appends its input to a file."""

    def __init__(self, folder):
        self._log = folder / "events.jsonl"
        path = folder / "my hook.sh"
        path.write_text(f"#!/bin/sh\ncat >> '{self._log}'\necho chatter\n")
        path.chmod(0o700)
        self._log.touch()
        self.command = str(path)

    @property
    def events(self):
        return [json.loads(line) for line in self._log.read_bytes().split(b"\n")[:-1]]


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path)
