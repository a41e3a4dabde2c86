"""The other end of each destination, on loopback: a Mosquitto, a web server and a program."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from benchmarks.broker import Broker
from tests.helpers import server_context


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


class WebServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/events"
        self.statuses = []
        self.requests = []
        self.events = []
        self.awake = threading.Event()
        self.awake.set()

    def secure(self, certificate):
        context = server_context(certificate)
        accept = self.get_request

        def accept_with_tls():
            connection, peer = accept()
            return context.wrap_socket(connection, server_side=True), peer

        self.get_request = accept_with_tls
        self.url = self.url.replace("http", "https")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.awake.wait()
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        self.server.requests.append((self.path, self.headers))
        if status == 200:
            self.server.events.append(json.loads(body))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def web():
    with WebServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.awake.set()
        server.shutdown()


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
