"""Publishing events to an MQTT broker, with a presence sensor for each person."""

import ssl
import sys
import threading
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import truststore
from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from stableface.app.destinations.addresses import whole_url
from stableface.app.destinations.home_assistant import OFFLINE, ONLINE, Topics, sensor_messages
from stableface.app.destinations.occupancy import Occupancy, Reading, reading
from stableface.app.destinations.outbox import MOST_WAITING, TIMEOUT_SECONDS, Destination, Report
from stableface.app.destinations.peers import Peer, Peers
from stableface.app.events import Event
from stableface.app.settings.schema import Address
from stableface.core.errors import StablefaceError

PORTS = {"mqtt": 1883, "mqtts": 8883}
KEEPALIVE_SECONDS = 20
RECONNECT_SECONDS = (1, 15)
FAREWELL_SECONDS = 2.0


class Mqtt(Destination):
    """Events wait in paho's queue while the broker is away. Sensors are sent anew on its return."""

    def __init__(
        self,
        address: Address,
        home: Path,
        node: Callable[[], str],
        occupancy: Occupancy,
        report: Report,
    ) -> None:
        self._address = address
        self._node = node
        self._occupancy = occupancy
        self._report = report
        self._peers = Peers(home)
        self._names: Mapping[str, str] = {}
        self._topics = Topics("")
        self._host = ""
        self._broker = ""
        self._showing = threading.Lock()
        self._shown: Mapping[str, tuple[str, Reading] | None] = {}  # name and reading, if known
        self._shown_from: object = None
        self._unacknowledged: list[MQTTMessageInfo] = []
        self._preparing = threading.Lock()
        self._answered = threading.Event()
        self._closing = False
        # Two programs with one id would take turns to throw each other off.
        self._client = Client(CallbackAPIVersion.VERSION2, f"stableface{uuid.uuid4().hex[:12]}")
        self._client.max_queued_messages_set(MOST_WAITING)
        self._client.reconnect_delay_set(*RECONNECT_SECONDS)
        self._client.on_connect = self._connected
        self._client.on_message = self._received
        self._client.on_connect_fail = self._unreachable
        self._client.on_disconnect = self._lost

    def prepare(self) -> None:
        with self._preparing:
            if self._host:
                return
            url = whole_url("mqtt", self._address)
            assert url.scheme and url.host
            self._topics = Topics(self._node())
            self._host = url.host.strip("[]")
            port = url.port or PORTS[url.scheme]
            self._broker = f"{self._host}:{port}"
            if url.auth:
                user, _, password = url.auth.partition(":")
                self._client.username_pw_set(unquote(user), unquote(password) or None)
            if url.scheme == "mqtts":
                self._client.tls_set_context(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
            self._client.will_set(self._topics.status, OFFLINE, qos=1, retain=True)
            self._client.connect_async(self._host, port, KEEPALIVE_SECONDS)
            self._client.loop_start()

    @property
    def held_up(self) -> int:
        return sum(not message.is_published() for message in self._unacknowledged)

    def show_people(self, names: Mapping[str, str]) -> None:
        self._names = names

    def tend(self) -> None:
        """Brings the sensors in line with the cameras of every process."""
        with self._showing:
            if self._closing:
                return
            own = self._occupancy.cameras
            self._peers.share(Peer(self._broker, own))
            if self._peers.forget_ended():
                self._shown = dict.fromkeys(self._shown)
                self._shown_from = None
            cameras = own + [camera for peer in self._peers.others() for camera in peer.cameras]
            names = self._names
            if not self._client.is_connected() or self._shown_from == (cameras, names):
                return
            shown = {person: (name, reading(person, cameras)) for person, name in names.items()}
            for person in self._shown.keys() - shown.keys():
                self._withdraw(person)
            for person, sensor in shown.items():
                if sensor != self._shown.get(person):
                    self._show(person, *sensor)
            self._shown = shown
            self._shown_from = (cameras, names)

    def deliver(self, event: Event) -> None:
        self.tend()
        message = self._publish(event)
        message.rc = MQTTErrorCode.MQTT_ERR_SUCCESS  # with no connection, it waits all the same
        waiting = [each for each in self._unacknowledged if not each.is_published()]
        self._unacknowledged = [*waiting, message]

    def test(self, event: Event) -> None:
        self._answered.wait(TIMEOUT_SECONDS)
        if self._client.is_connected() and _is_taken(self._publish(event), TIMEOUT_SECONDS):
            return
        raise StablefaceError(self.trouble or f"{self._host} doesn't answer. Check the address.")

    def close(self) -> None:
        self.tend()
        with self._showing:
            self._closing = True
        self._peers.leave()
        if self._client.is_connected():
            last = self._unacknowledged[-1:]
            if not any(peer.broker == self._broker for peer in self._peers.others()):
                # A broker sends no will after an orderly end.
                last = [self._client.publish(self._topics.status, OFFLINE, qos=1, retain=True)]
            for message in last:
                _is_taken(message, FAREWELL_SECONDS)
        self._client.disconnect()
        self._client.loop_stop()

    def _publish(self, event: Event) -> MQTTMessageInfo:
        message = self._client.publish(self._topics.event, event.json, qos=1)
        if message.rc == MQTTErrorCode.MQTT_ERR_QUEUE_SIZE:
            raise StablefaceError(
                f"Over {MOST_WAITING} events wait for {self._host}, so new ones are dropped."
            )
        return message

    def _show(self, person: str, name: str, state: Reading) -> None:
        before = self._shown.get(person)
        had = sensor_messages(self._topics, person, *before) if before else {}
        for topic, payload in sensor_messages(self._topics, person, name, state).items():
            if payload != had.get(topic):
                self._retain(topic, payload)

    def _withdraw(self, person: str) -> None:
        for topic in sensor_messages(self._topics, person, "", Reading(False, None)):
            self._retain(topic, "")  # an empty message removes what the broker retains

    def _retain(self, topic: str, payload: str) -> None:
        self._client.publish(topic, payload, retain=True)

    def _connected(self, client: Client, _: Any, __: Any, reason: ReasonCode, *___: Any) -> None:
        if reason.is_failure:
            self._fail(f"{self._host} refused: {reason}. Check the user name and password.")
            return
        self.trouble = ""
        self._report(None)
        with self._showing:
            self._shown = {}
            self._shown_from = None
        self.tend()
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
            self._withdraw(person)  # deleted while we were away

    def _unreachable(self, *_: Any) -> None:
        if isinstance(sys.exception(), ssl.SSLCertVerificationError):  # paho passes no cause
            self._fail(
                f"The certificate of {self._host} isn't trusted. Add its authority to the system's."
            )
        else:
            self._fail(f"{self._host} doesn't answer. Check the address and the broker.")

    def _lost(self, *_: Any) -> None:
        if not self._closing and not self.trouble:
            self._fail(f"{self._host} closed the connection. Events wait for its return.")

    def _fail(self, trouble: str) -> None:
        self.trouble = trouble
        self._report(trouble)
        self._answered.set()


def _is_taken(message: MQTTMessageInfo, seconds: float) -> bool:
    with suppress(RuntimeError, ValueError):  # paho's words for no connection and a full queue
        message.wait_for_publish(seconds)
        return message.is_published()
    return False
