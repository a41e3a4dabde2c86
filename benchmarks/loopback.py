"""Servers on loopback, for tests and benchmarks alike."""

import socket
import ssl
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def server_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


class _Server(ThreadingTCPServer):
    daemon_threads = True

    def handle_error(self, request, client_address):
        """A client may hang up. Any other error is left uncaught, so that it fails a test."""
        if not isinstance(error := sys.exception(), OSError):
            raise error


@contextmanager
def listening(handler):
    """Gives each connection to a socketserver handler, on a thread. Yields the host and port."""
    with _Server(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def serving(respond, certificate=None):
    """The same for HTTP, with respond(request) for each GET or POST.

    The certificate's file is read for each connection, so that a test can change it.
    """

    class Handler(BaseHTTPRequestHandler):
        def setup(self):
            if certificate:
                context = server_context(certificate)
                self.request = context.wrap_socket(self.request, True, False)
            super().setup()

        def finish(self):
            super().finish()
            self.request.close()

        def do_GET(self):
            respond(self)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    return listening(Handler)
