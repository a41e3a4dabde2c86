"""A real Mosquitto on loopback, and a subscriber to it, for the tests and the soak."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import closing, suppress

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from benchmarks.loopback import free_port


class Broker:
    """It keeps its subscribers' sessions over a restart, as Home Assistant's does."""

    def __init__(self, folder):
        self._folder = folder
        self.port = free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self._lines = [
            f"user {getpass.getuser()}",
            "per_listener_settings true",
            "persistence true",
            f"persistence_location {folder}/",
            f"listener {self.port} 127.0.0.1",
            "allow_anonymous true",
        ]
        self._process = None
        self._subscribers = []

    def start(self):
        settings = self._folder / "mosquitto.conf"
        settings.write_text("\n".join(self._lines) + "\n")
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        self._process = subprocess.Popen([program, "-c", settings], stderr=subprocess.DEVNULL)
        while self._process.poll() is None:
            with suppress(OSError), closing(socket.create_connection(("127.0.0.1", self.port))):
                return
            time.sleep(0.02)
        raise RuntimeError("Mosquitto didn't start")

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def add_secure_port(self, certificate, user, password):
        """A second listener, with TLS and a login. Returns its port."""
        port = free_port()
        logins = self._folder / "logins"
        subprocess.run(["mosquitto_passwd", "-c", "-b", logins, user, password], check=True)
        self._lines += [f"listener {port} 127.0.0.1", f"password_file {logins}"]
        self._lines += [f"certfile {certificate}", f"keyfile {certificate}"]
        self.stop()
        self.start()
        return port

    def subscribe(self):
        self._subscribers.append(Subscriber(self.port, f"subscriber {len(self._subscribers)}"))
        return self._subscribers[-1]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        for each in self._subscribers:
            each.close()
        self.stop()


class Subscriber:
    def __init__(self, port, name):
        self.events, self.latest = [], {}  # the second by topic, without what was withdrawn
        self._client = Client(CallbackAPIVersion.VERSION2, name, clean_session=False)
        self._client.on_message = self._received
        self._client.reconnect_delay_set(1, 1)
        confirmed = []
        self._client.on_subscribe = lambda *_: confirmed.append(True)
        self._client.connect("127.0.0.1", port)
        self._client.subscribe("#", qos=1)
        while not confirmed:
            self._client.loop()
        self._client.loop_start()

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()

    def _received(self, client, _, message):
        if message.topic.endswith("/event"):
            self.events.append(json.loads(message.payload))
        elif message.payload:
            self.latest = self.latest | {message.topic: message.payload.decode()}
        else:
            self.latest = {key: text for key, text in self.latest.items() if key != message.topic}
