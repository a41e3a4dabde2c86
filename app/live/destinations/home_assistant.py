"""The MQTT topics of one installation, and its sensors as Home Assistant discovers them."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import version

ONLINE, OFFLINE = "online", "offline"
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

    def config(self, person: str) -> str:
        return f"homeassistant/binary_sensor/stableface_{self.node}/{person}/config"

    def person_of(self, config: str) -> str:
        return config.split("/")[-2]


def presence_sensor(topics: Topics, person: str, name: str) -> str:
    return json.dumps(
        {
            "name": name,
            "unique_id": f"stableface_{topics.node}_{person}",
            "device_class": "presence",
            "state_topic": topics.presence(person),
            "availability_topic": topics.status,
            "device": {
                "identifiers": [f"stableface_{topics.node}"],
                "name": f"Stableface {platform.node()}",
                "sw_version": VERSION,
            },
            "origin": {"name": "Stableface", "sw_version": VERSION},
        },
        ensure_ascii=False,
    )
