"""Publishing events to an MQTT broker, with a presence sensor for each person."""

import ssl
import sys
import threading
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import truststore
from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from app.live.destinations.addresses import whole_url
from app.live.destinations.home_assistant import OFFLINE, ONLINE, Topics, presence_sensor
from app.live.destinations.outbox import MOST_WAITING, TIMEOUT_SECONDS, Destination, Report
from app.live.events import Event
from app.workspace.settings import Address
from core.errors import StablefaceError

PORTS = {"mqtt": 1883, "mqtts": 8883}
KEEPALIVE_SECONDS = 20
RECONNECT_SECONDS = (1, 15)
FAREWELL_SECONDS = 2.0


class Mqtt(Destination):
    """Events wait in paho's queue while the broker is away. Sensors are sent anew on its return."""

    def __init__(
        self,
        address: Address,
        node: Callable[[], str],
        is_present: Callable[[str], bool],
        report: Report,
    ) -> None:
        self._address, self._node = address, node
        self._is_present, self._report = is_present, report
        self._names: Mapping[str, str] = {}
        self._topics, self._host, self._trouble = Topics(""), "", ""
        self._preparing = threading.Lock()
        self._answered, self._closing = threading.Event(), False
        # Two programs with one id would take turns to throw each other off.
        self._client = Client(CallbackAPIVersion.VERSION2, f"stableface{uuid.uuid4().hex[:12]}")
        self._client.max_queued_messages_set(MOST_WAITING)
        self._client.reconnect_delay_set(*RECONNECT_SECONDS)
        self._client.on_connect, self._client.on_message = self._connected, self._received
        self._client.on_connect_fail, self._client.on_disconnect = self._unreachable, self._lost

    def prepare(self) -> None:
        with self._preparing:
            if self._host:
                return
            url = whole_url("mqtt", self._address)
            assert url.scheme and url.host
            self._topics, self._host = Topics(self._node()), url.host.strip("[]")
            if url.auth:
                user, _, password = url.auth.partition(":")
                self._client.username_pw_set(unquote(user), unquote(password) or None)
            if url.scheme == "mqtts":
                self._client.tls_set_context(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
            self._client.will_set(self._topics.status, OFFLINE, qos=1, retain=True)
            self._client.connect_async(self._host, url.port or PORTS[url.scheme], KEEPALIVE_SECONDS)
            self._client.loop_start()

    def show_people(self, names: Mapping[str, str]) -> None:
        before, self._names = self._names, names
        if self._client.is_connected():
            for person in before.keys() | names.keys():
                if before.get(person) != names.get(person):
                    self._show(person)

    def deliver(self, event: Event) -> None:
        if event.person and event.person in self._names:
            self._show_presence(event.person)
        self._publish(event)
        if self._trouble:  # the event waits, and the failure stays on show
            raise StablefaceError(self._trouble)

    def test(self, event: Event) -> None:
        self._answered.wait(TIMEOUT_SECONDS)
        if self._client.is_connected() and _is_taken(self._publish(event), TIMEOUT_SECONDS):
            return
        raise StablefaceError(self._trouble or f"{self._host} doesn't answer. Check the address.")

    def close(self) -> None:
        self._closing = True
        if self._client.is_connected():  # a broker sends no will after an orderly end
            last = self._client.publish(self._topics.status, OFFLINE, qos=1, retain=True)
            _is_taken(last, FAREWELL_SECONDS)
        self._client.disconnect()
        self._client.loop_stop()

    def _publish(self, event: Event) -> MQTTMessageInfo:
        message = self._client.publish(self._topics.event, event.json, qos=1)
        if message.rc == MQTTErrorCode.MQTT_ERR_QUEUE_SIZE:
            raise StablefaceError(
                f"Over {MOST_WAITING} events wait for {self._host}, so new ones are dropped."
            )
        return message

    def _show(self, person: str) -> None:
        if name := self._names.get(person):
            self._retain(self._topics.config(person), presence_sensor(self._topics, person, name))
            self._show_presence(person)
        else:  # an empty message removes what the broker retains
            self._retain(self._topics.config(person), "")
            self._retain(self._topics.presence(person), "")

    def _show_presence(self, person: str) -> None:
        self._retain(self._topics.presence(person), "ON" if self._is_present(person) else "OFF")

    def _retain(self, topic: str, payload: str) -> None:
        self._client.publish(topic, payload, retain=True)

    def _connected(self, client: Client, _: Any, __: Any, reason: ReasonCode, *___: Any) -> None:
        if reason.is_failure:
            self._fail(f"{self._host} refused: {reason}. Check the user name and password.")
            return
        self._trouble = ""
        self._report(None)
        for person in self._names:
            self._show(person)
        self._retain(self._topics.status, ONLINE)
        client.subscribe([(self._topics.config("+"), 0), (self._topics.status, 0)])
        self._answered.set()

    def _received(self, client: Client, _: Any, message: MQTTMessage) -> None:
        if message.topic == self._topics.status:
            # The will of our own lost connection can come after our return.
            if message.payload == OFFLINE.encode() and not self._closing:
                self._retain(self._topics.status, ONLINE)
        elif (
            message.retain and (person := self._topics.person_of(message.topic)) not in self._names
        ):
            self._show(person)  # deleted while we were away

    def _unreachable(self, *_: Any) -> None:
        if isinstance(sys.exception(), ssl.SSLCertVerificationError):  # paho passes no cause
            self._fail(
                f"The certificate of {self._host} isn't trusted. Add its authority to the system's."
            )
        else:
            self._fail(f"{self._host} doesn't answer. Check the address and the broker.")

    def _lost(self, *_: Any) -> None:
        if not self._closing and not self._trouble:
            self._fail(f"{self._host} closed the connection. Events wait for its return.")

    def _fail(self, trouble: str) -> None:
        self._trouble = trouble
        self._report(trouble)
        self._answered.set()


def _is_taken(message: MQTTMessageInfo, seconds: float) -> bool:
    with suppress(RuntimeError, ValueError):  # paho's words for no connection and a full queue
        message.wait_for_publish(seconds)
        return message.is_published()
    return False
