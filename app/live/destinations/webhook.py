"""Posting events to a URL."""

import ssl
import uuid
from functools import cached_property
from urllib.parse import unquote_to_bytes

import truststore
import urllib3
from urllib3.exceptions import HTTPError, SSLError

from app.live.destinations.addresses import whole_url
from app.live.destinations.outbox import TIMEOUT_SECONDS, Destination, TryAgain
from app.live.events import Event
from app.workspace.settings import Address
from core.errors import StablefaceError

BUSY = (408, 425, 429)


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
        except SSLError as error:
            raise StablefaceError(
                f"The certificate of {host} isn't trusted. Add its authority to the system's."
            ) from error
        except HTTPError as error:
            raise TryAgain(f"{host} doesn't answer. Check the address and the server.") from error
        if status >= 300:
            failure = TryAgain if status >= 500 or status in BUSY else StablefaceError
            raise failure(f"{host} answered with HTTP status {status}. Check the address.")

    def _post(self, event: Event) -> int:
        # Latin-1 takes any bytes through urllib3 unchanged.
        login = self._url.auth and unquote_to_bytes(self._url.auth).decode("latin-1")
        headers = urllib3.make_headers(basic_auth=login) | {
            "Content-Type": "application/json",
            "Idempotency-Key": str(uuid.uuid5(self._namespace, repr(event))),
        }
        trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        with (
            urllib3.PoolManager(ssl_context=trust) as pool,
            pool.request(
                "POST",
                self._url.url,
                body=event.json.encode(),
                headers=headers,
                timeout=TIMEOUT_SECONDS,
                retries=False,
                redirect=False,  # events go where the user said, and nowhere else
                preload_content=False,
            ) as response,
        ):
            return response.status
