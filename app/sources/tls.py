"""TLS for cameras. Nothing is sent before the certificate has passed.

FFmpeg's own is never used: it can't trust one certificate, and checks none for HLS segments.
"""

import hashlib
import selectors
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import truststore

from stableface.core.errors import StablefaceError

LOOPBACK = "127.0.0.1"
CHUNK_BYTES = 1 << 16  # more than a TLS record, so that none is left half read
SEND_SECONDS = 20.0
LOOK_SECONDS = 0.1


class UntrustedCertificate(StablefaceError):
    def __init__(self, host: str, fingerprint: str, why: str, changed: bool) -> None:
        self.fingerprint = fingerprint
        self.changed = changed
        verdict = "is not the one that you trusted" if changed else f"isn't trusted ({why})"
        self.cause = f"The certificate of {host} {verdict}, so nothing was sent to it."
        super().__init__(
            f"{self.cause} If it is your camera's own, save the camera with "
            "`stableface cameras add NAME URL --trust-certificate`."
        )


def connect(host: str, port: int, trusted: str, timeout: float) -> ssl.SSLSocket:
    """The certificate has the `trusted` fingerprint, or else the system vouches for it."""

    def handshake(context: ssl.SSLContext) -> ssl.SSLSocket:
        with socket.create_connection((host, port), timeout) as plain:
            return context.wrap_socket(plain, server_hostname=host)

    if trusted:
        connection = handshake(_unverified())
        if _fingerprint(connection) == trusted:
            return connection
        connection.close()
    try:
        return handshake(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    except ssl.SSLError as error:  # also for a key or cipher that only the user's word can excuse
        why = getattr(error, "verify_message", None) or "its encryption is outdated"
    with handshake(_unverified()) as connection:
        raise UntrustedCertificate(host, _fingerprint(connection), why.rstrip("."), bool(trusted))


def _unverified() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.set_ciphers("HIGH:!aNULL:@SECLEVEL=1")  # cameras keep their first keys for life
    return context


def _fingerprint(connection: ssl.SSLSocket) -> str:
    """SHA-256, as OpenSSL prints it."""
    return hashlib.sha256(connection.getpeercert(binary_form=True) or b"").digest().hex(":").upper()


@contextmanager
def tunnel(open_connection: Callable[[], ssl.SSLSocket]) -> Iterator[str]:
    """Gives a loopback address at which FFmpeg can speak plainly to the camera."""
    first = [open_connection()]  # here, so that a refusal is raised
    done = threading.Event()

    def serve() -> None:
        with listener:
            while not done.is_set():  # RTMP connects a second time to log in
                with (
                    suppress(OSError, StablefaceError),
                    listener.accept()[0] as plain,
                    first.pop() if first else open_connection() as secure,
                ):
                    _relay(plain, secure, done)
        for unused in first:
            unused.close()

    listener = socket.create_server((LOOPBACK, 0))
    listener.settimeout(LOOK_SECONDS)
    threading.Thread(target=serve, name="stableface-tunnel", daemon=True).start()
    try:
        yield f"{LOOPBACK}:{listener.getsockname()[1]}"
    finally:
        done.set()


def _relay(plain: socket.socket, secure: ssl.SSLSocket, done: threading.Event) -> None:
    """On one thread, as a TLS connection can't be read and written at once."""
    with selectors.DefaultSelector() as selector:
        selector.register(plain, selectors.EVENT_READ, (plain, secure))
        selector.register(secure, selectors.EVENT_READ, (secure, plain))
        while (ready := selector.select(LOOK_SECONDS)) or not done.is_set():
            for key, _ in ready:
                source, sink = key.data
                source.setblocking(False)
                sink.settimeout(SEND_SECONDS)
                with suppress(ssl.SSLWantReadError):  # what came was TLS's own business
                    if not (data := source.recv(CHUNK_BYTES)):
                        return
                    sink.sendall(data)
