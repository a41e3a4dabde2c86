"""HTTP for cameras: no proxy, checked certificates, and a login for the camera alone."""

import io
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO
from urllib.parse import unquote, unquote_to_bytes, urljoin, urlsplit
from weakref import WeakSet

import requests
from requests.adapters import HTTPAdapter
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.exceptions import HTTPError, NewConnectionError

from stableface.app.crashes import cause_of
from stableface.app.sources import tls
from stableface.app.sources.kinds import LoginRefused, Stream
from stableface.core.errors import StablefaceError
from stableface.core.urls import split_login

MOST_REDIRECTS = 8

log = logging.getLogger(__name__)


class Client:
    """The requests of one connection to a stream. They share its cookies and its login."""

    def __init__(
        self, stream: Stream, url: str, timeout: float, wanted: Callable[[], bool]
    ) -> None:
        """Once it is no longer `wanted`, every file is at its end."""
        self.wanted = wanted
        self.stream = stream
        self._timeout = timeout
        self._camera, self._login = split_login(url)
        self._auths: dict[tuple[str, str], AuthBase] = {}  # by host and login, once asked for
        self._sockets: WeakSet[socket.socket] = WeakSet()
        self._session = requests.Session()
        self._session.trust_env = False  # which would bring proxies and .netrc
        self._session.headers["Accept-Encoding"] = "identity"
        adapter = HTTPAdapter()
        adapter.poolmanager.pool_classes_by_scheme = {
            "http": self._pool(HTTPConnectionPool),
            "https": self._pool(HTTPSConnectionPool),
        }
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, adapter)

    def close(self) -> None:
        self._session.close()

    def set_timeout(self, seconds: float) -> None:
        """Also for the files that are open."""
        self._timeout = seconds
        for each in self._sockets:
            with suppress(OSError):
                each.settimeout(seconds)

    def open_part(self, url: str, start: int) -> BinaryIO:
        return io.BufferedReader(WebFile(self, url, start))

    def get(self, url: str, start: int) -> requests.Response:
        """Raises OSError or ValueError if there is nothing to read."""
        for _ in range(MOST_REDIRECTS):
            if not self.wanted():
                break
            response = self._logged_in(url, start)
            if response.status_code == 206 or (response.status_code == 200 and not start):
                return response
            response.close()
            if response.status_code in (401, 403):
                raise LoginRefused(self.stream)
            if not response.is_redirect:
                raise ConnectionError(0, f"HTTP status {response.status_code}")
            url = urljoin(response.url, response.headers["Location"])
        raise ConnectionError

    def _logged_in(self, url: str, start: int) -> requests.Response:
        """The password is sent only once it is asked for, and as a digest where that will do."""
        url, login = split_login(url)
        login = login or (self._login if self._is_camera(url) else "")
        realm = urlsplit(url).netloc, login
        response = self._send(url, start, self._auths.get(realm))
        if response.status_code != 401 or not login or realm in self._auths:
            return response
        response.close()
        user, _, password = login.partition(":")
        if "digest" in response.headers.get("WWW-Authenticate", "").lower():
            self._auths[realm] = HTTPDigestAuth(unquote(user), unquote(password))
        else:
            self._auths[realm] = HTTPBasicAuth(unquote_to_bytes(user), unquote_to_bytes(password))
        return self._send(url, start, self._auths[realm])

    def _send(self, url: str, start: int, auth: AuthBase | None) -> requests.Response:
        return self._session.get(
            url,
            headers={"Range": f"bytes={start}-"},
            auth=auth,
            timeout=self._timeout,
            stream=True,
            allow_redirects=False,  # requests would answer a digest challenge from any host
        )

    def _is_camera(self, url: str) -> bool:
        """Its own address, or its host over TLS."""
        camera, other = urlsplit(self._camera), urlsplit(url)
        same_port = (camera.scheme, camera.port or 80) == (other.scheme, other.port or 80)
        return camera.hostname == other.hostname and (same_port or other.scheme == "https")

    def _pool(self, base: Any) -> type[HTTPConnectionPool]:
        def connect(connection: Any) -> None:
            host, port = connection.host, connection.port
            if base is HTTPSConnectionPool:
                connection.sock = tls.connect(host, port, self.stream.certificate, self._timeout)
                connection.is_verified = True
            else:
                try:
                    connection.sock = socket.create_connection((host, port), self._timeout)
                except ConnectionResetError as error:  # urllib3 would go on without a socket
                    raise NewConnectionError(connection, str(error)) from error
            self._sockets.add(connection.sock)

        connection = type("Connection", (base.ConnectionCls,), {"connect": connect})
        return type("Pool", (base,), {"ConnectionCls": connection})


class WebFile(io.RawIOBase):
    """A reply, for FFmpeg to read. Whatever goes wrong with it is its end."""

    def __init__(self, client: Client, url: str, start: int = 0) -> None:
        self._client = client
        self._response = client.get(url, start)
        self._position = self._reached = start  # where FFmpeg is, and where the reply is
        headers = self._response.headers
        self.name = self._response.url  # against which a playlist's parts are resolved
        self.content_type = headers.get("Content-Type", "").lower()
        ranged = self._response.status_code == 206 or headers.get("Accept-Ranges") == "bytes"
        length = self._response.raw.length_remaining
        self.has_end = length is not None
        self._size = length if ranged and length and not start else 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._size)

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        """Costs nothing until the next read, as FFmpeg seeks to the end just to learn the size."""
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        """Whatever has come, so that no picture waits for the next."""
        data = b""
        try:
            if self._position != self._reached:
                self._response.close()
                self._reached = -1
                self._response = self._client.get(self.name, self._position)
            if self._client.wanted():
                data = self._response.raw.read1(len(buffer), decode_content=True) or b""
            self._position = self._reached = self._position + len(data)
        except (OSError, ValueError, HTTPError, StablefaceError) as error:
            log.info("%s: reading failed: %s", self._client.stream.label, cause_of(error))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if hasattr(self, "_response"):  # io also closes a file that failed to open
            self._response.close()
        super().close()
