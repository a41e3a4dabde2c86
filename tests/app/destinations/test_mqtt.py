import json
import re
import shutil

import pytest

from benchmarks.waiting import eventually
from stableface.app.settings.schema import Address, Destinations
from stableface.app.workspace.workspace import Workspace
from stableface.core.errors import StablefaceError

# From Home Assistant's pages on MQTT discovery and on the MQTT binary sensor.
DISCOVERY_TOPIC = re.compile(r"homeassistant/binary_sensor/[\w-]+/[\w-]+/config", re.ASCII)
SENSOR_KEYS = {
    "name",
    "unique_id",
    "device_class",
    "state_topic",
    "availability",
    "availability_mode",
    "json_attributes_topic",
    "device",
    "origin",
}


def sensors(subscriber):
    latest = subscriber.latest
    return [json.loads(latest[topic]) for topic in latest if DISCOVERY_TOPIC.fullmatch(topic)]


def states(subscriber):
    """As Home Assistant would show them."""
    return {
        each["name"]: subscriber.latest.get(each["state_topic"])
        if all(subscriber.latest.get(need["topic"]) == "online" for need in each["availability"])
        else "unavailable"
        for each in sensors(subscriber)
    }


def showing(subscriber, **expected):
    eventually(lambda: states(subscriber) == {f"Sample {key}": on for key, on in expected.items()})


def test_a_person_is_present_while_any_camera_sees_them(dispatch, event, broker):
    heard = broker.subscribe()
    dispatcher = dispatch(mqtt=Address(broker.url))
    showing(heard, A="OFF", B="OFF", C="OFF")
    for sensor in sensors(heard):
        assert sensor.keys() == SENSOR_KEYS and sensor["device_class"] == "presence"
        assert sensor["device"]["identifiers"] and sensor["origin"]["name"]
    for kind, camera in [("arrived", "Door"), ("arrived", "Yard"), ("left", "Door")]:
        dispatcher.send(event(kind, camera=camera))
    eventually(lambda: len(heard.events) == 3)
    showing(broker.subscribe(), A="ON", B="OFF", C="OFF")
    dispatcher.send(event("left", camera="Yard"))
    showing(heard, A="OFF", B="OFF", C="OFF")
    dispatcher.close()
    showing(heard, A="unavailable", B="unavailable", C="unavailable")
    late = broker.subscribe()
    eventually(lambda: len(sensors(late)) == 3)
    assert not late.events


def test_a_sensor_names_the_camera(dispatch, event, broker):
    def cameras():
        topics = (each["json_attributes_topic"] for each in sensors(heard))
        return {json.loads(heard.latest[topic])["camera"] for topic in topics}

    heard = broker.subscribe()
    dispatcher = dispatch(mqtt=Address(broker.url))
    showing(heard, A="OFF", B="OFF", C="OFF")
    for kind, camera, shown in [
        ("arrived", "Door", "Door"),
        ("arrived", "Yard", "Yard"),
        ("left", "Yard", "Door"),
        ("left", "Door", None),
    ]:
        dispatcher.send(event(kind, camera=camera))
        eventually(lambda shown=shown: cameras() == {shown, None})


def test_people_before_a_dead_camera_are_unavailable_and_not_away(dispatch, event, broker):
    heard = broker.subscribe()
    working = {"Door": True, "Yard": True}
    dispatcher = dispatch(mqtt=Address(broker.url), working=working)
    dispatcher.send(event("arrived"))
    showing(heard, A="ON", B="OFF", C="OFF")
    working["Door"] = False
    dispatcher.send(event("camera_lost", None))
    dispatcher.send(event("left"))
    showing(heard, A="unavailable", B="OFF", C="OFF")
    working["Yard"] = False
    showing(heard, A="unavailable", B="unavailable", C="unavailable")
    working["Door"] = True
    dispatcher.send(event("camera_back", None))
    showing(heard, A="OFF", B="OFF", C="OFF")


def test_two_processes_of_one_computer_agree_on_presence(dispatch, event, other, broker):
    heard = broker.subscribe()
    mqtt = Address(broker.url)
    door = dispatch(mqtt=mqtt, working={"Door": True})
    door.send(event("arrived"))
    showing(heard, A="ON", B="OFF", C="OFF")
    with dispatch(workspace=other, mqtt=mqtt, working={"Yard": True}) as yard:
        for kind, name in [("arrived", "A"), ("left", "A"), ("arrived", "B")]:
            yard.send(event(kind, f"Sample {name}", "Yard"))
        eventually(lambda: len(heard.events) == 4)
        showing(heard, A="ON", B="ON", C="OFF")
    showing(heard, A="ON", B="OFF", C="OFF")
    showing(broker.subscribe(), A="ON", B="OFF", C="OFF")


def test_sensors_follow_the_gallery_even_over_a_pause(dispatch, club, broker):
    heard = broker.subscribe()
    with dispatch(mqtt=Address(broker.url)):
        showing(heard, A="OFF", B="OFF", C="OFF")
        before = {each["unique_id"] for each in sensors(heard)}
        club.rename(club.named("Sample A").id, "Sample Z")
        club.delete(club.named("Sample B").id)
        showing(heard, Z="OFF", C="OFF")
        assert {each["unique_id"] for each in sensors(heard)} < before
    club.delete(club.named("Sample C").id)
    dispatch(mqtt=Address(broker.url))
    showing(heard, Z="OFF")
    club.change_settings(destinations=Destinations())
    eventually(lambda: [*heard.latest.values()] == ["offline"])


def test_events_wait_for_a_restarted_broker(dispatch, event, broker):
    heard = broker.subscribe()
    dispatcher = dispatch(mqtt=Address(broker.url))
    showing(heard, A="OFF", B="OFF", C="OFF")
    broker.stop()
    eventually(lambda: "mqtt" in dispatcher.failures)
    for name in ("Sample A", "Sample B"):
        dispatcher.send(event(name=name))
    broker.start()
    eventually(lambda: len(heard.events) == 2 and not dispatcher.failures)
    assert [each["name"] for each in heard.events] == ["Sample A", "Sample B"]
    showing(broker.subscribe(), A="ON", B="ON", C="OFF")


def test_two_computers_with_the_same_people_share_a_broker(dispatch, event, home, broker):
    heard = broker.subscribe()
    with Workspace(shutil.copytree(home, home.with_name("other"))) as other:
        here = dispatch(mqtt=Address(broker.url))
        with dispatch(workspace=other, mqtt=Address(broker.url)):
            here.send(event())
            eventually(lambda: len(sensors(heard)) == 6 and "ON" in heard.latest.values())
    assert len({each["unique_id"] for each in sensors(heard)}) == 6
    eventually(lambda: {"online", "offline"} <= {*heard.latest.values()})
    assert [*heard.latest.values()].count("ON") == 1


def test_tls_and_a_login(dispatch, broker, authority, monkeypatch):
    port = broker.add_secure_port(authority[1], "ada", "P@ss/2")
    heard = broker.subscribe()
    url = f"mqtts://ada:P@ss%2F2@127.0.0.1:{port}"
    with (
        dispatch(mqtt=Address(url)) as untrusting,
        pytest.raises(StablefaceError, match="certificate"),
    ):
        untrusting.test("mqtt")
    monkeypatch.setenv("SSL_CERT_FILE", str(authority[0]))
    with (
        dispatch(mqtt=Address(url.replace("2@", "3@"))) as mistaken,
        pytest.raises(StablefaceError, match="password"),
    ):
        mistaken.test("mqtt")
    assert not heard.latest and "P@ss" not in "".join(mistaken.said)
    dispatch(mqtt=Address(url)).test("mqtt")
    assert eventually(lambda: heard.events)[0]["event"] == "test"
