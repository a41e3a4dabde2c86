"""Posting events to a URL."""

import socket
import ssl
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from http.client import HTTPConnection, HTTPException
from urllib.parse import unquote_to_bytes

import truststore
import urllib3

from stableface.app.destinations.addresses import whole_url
from stableface.app.destinations.outbox import TIMEOUT_SECONDS, Destination, TryAgain
from stableface.app.events import Event
from stableface.app.settings.schema import Address
from stableface.core.errors import StablefaceError

BUSY = (408, 425, 429)
PORTS = {"http": 80, "https": 443}


class Webhook(Destination):
    def __init__(self, address: Address) -> None:
        self._address = address
        self._namespace = uuid.uuid4()

    @cached_property
    def _url(self) -> urllib3.util.Url:
        return whole_url("webhook", self._address)

    def deliver(self, event: Event) -> None:
        host = self._url.netloc
        try:
            status = self._post(event)
        except ssl.SSLCertVerificationError as error:
            raise StablefaceError(
                f"The certificate of {host} isn't trusted. Add its authority to the system's."
            ) from error
        except (OSError, HTTPException) as error:  # also a handshake that breaks off
            raise TryAgain(f"{host} doesn't answer. Check the address and the server.") from error
        if status >= 300:
            failure = TryAgain if status >= 500 or status in BUSY else StablefaceError
            raise failure(f"{host} answered with HTTP status {status}. Check the address.")

    def _post(self, event: Event) -> int:
        """With no proxy and no redirect: events go where the user said, and nowhere else."""
        url = self._url
        assert url.scheme and url.host and url.netloc
        # Latin-1 takes any bytes through urllib3 unchanged.
        login = url.auth and unquote_to_bytes(url.auth).decode("latin-1")
        headers = urllib3.make_headers(basic_auth=login, user_agent="Stableface") | {
            "Host": url.netloc,
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid5(self._namespace, repr(event))),
        }
        host, port = url.host.strip("[]"), url.port or PORTS[url.scheme]
        with _attempt(host, port) as plain, closing(HTTPConnection(host, port)) as connection:
            connection.sock = plain
            if url.scheme == "https":
                trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                connection.sock = trust.wrap_socket(plain, server_hostname=host)
            connection.request("POST", url.request_uri, event.json.encode(), headers)
            with connection.getresponse() as response:
                return response.status


@contextmanager
def _attempt(host: str, port: int) -> Iterator[socket.socket]:
    """A connection that is cut when its time is up. A timeout starts anew with every byte."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with socket.create_connection((host, port), TIMEOUT_SECONDS) as plain, plain.dup() as handle:

        def cut() -> None:
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield plain
        finally:
            timer.cancel()
