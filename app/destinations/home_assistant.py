"""The MQTT topics of one installation, and its sensors as Home Assistant discovers them."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import version

from stableface.app.destinations.occupancy import Reading

ONLINE = "online"
OFFLINE = "offline"
VERSION = version("stableface")


@dataclass(frozen=True)
class Topics:
    node: str

    @property
    def event(self) -> str:
        return f"stableface/{self.node}/event"

    @property
    def status(self) -> str:
        return f"stableface/{self.node}/status"

    def presence(self, person: str) -> str:
        return f"stableface/{self.node}/person/{person}"

    def availability(self, person: str) -> str:
        return f"{self.presence(person)}/availability"

    def attributes(self, person: str) -> str:
        return f"{self.presence(person)}/attributes"

    def config(self, person: str) -> str:
        return f"homeassistant/binary_sensor/stableface_{self.node}/{person}/config"

    def person_of(self, config: str) -> str:
        return config.split("/")[-2]


def sensor_messages(topics: Topics, person: str, name: str, reading: Reading) -> dict[str, str]:
    """By topic, in an order in which Home Assistant never shows a state that wasn't."""
    config = {topics.config(person): _presence_sensor(topics, person, name)}
    state = {
        topics.attributes(person): json.dumps({"camera": reading.camera}, ensure_ascii=False),
        topics.presence(person): "OFF" if reading.camera is None else "ON",
    }
    if reading.available:
        return config | state | {topics.availability(person): ONLINE}
    return config | {topics.availability(person): OFFLINE} | state


def _presence_sensor(topics: Topics, person: str, name: str) -> str:
    return json.dumps(
        {
            "name": name,
            "unique_id": f"stableface_{topics.node}_{person}",
            "device_class": "presence",
            "state_topic": topics.presence(person),
            "availability": [{"topic": topics.status}, {"topic": topics.availability(person)}],
            "availability_mode": "all",
            "json_attributes_topic": topics.attributes(person),
            "device": {
                "identifiers": [f"stableface_{topics.node}"],
                "name": f"Stableface {platform.node()}",
                "sw_version": VERSION,
            },
            "origin": {"name": "Stableface", "sw_version": VERSION},
        },
        ensure_ascii=False,
    )
