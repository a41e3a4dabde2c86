import time
from datetime import datetime
from types import SimpleNamespace

import pytest

from benchmarks import loopback
from benchmarks.waiting import eventually
from stableface.app.destinations.addresses import checked_url, save_destination
from stableface.app.destinations.program import split_command
from stableface.app.events import EventKind
from stableface.app.settings.schema import Address, Destinations
from stableface.core.errors import StablefaceError

AWKWARD = '张伟 $(touch pwned) `x` "O\'Neil" <b>'


def test_a_program_gets_the_event_as_text_on_its_input(dispatch, event, script, capfd):
    with dispatch(program=script.command) as dispatcher:
        dispatcher.send(event(name=AWKWARD))
    (got,) = script.events
    assert datetime.fromisoformat(got.pop("time")).utcoffset() is not None
    assert got == {
        "event": "arrived",
        "name": AWKWARD,
        "camera": "Door",
        "confidence": 0.98,
        "live": None,
    }
    assert "chatter" not in capfd.readouterr().out


def test_a_command_may_have_arguments_but_gets_no_shell():
    assert split_command("sh 'my hook' C:\\x > $HOME") == ["sh", "my hook", "C:\\x", ">", "$HOME"]
    for command in ("no-such-program", "sh 'open", ""):
        with pytest.raises(StablefaceError):
            split_command(command)


@pytest.mark.parametrize(("command", "cause"), [("false", "status 1"), ("sleep 60", "stopped")])
def test_a_failing_program_is_reported(dispatch, event, monkeypatch, command, cause):
    if cause == "stopped":
        monkeypatch.setattr("stableface.app.destinations.program.TIMEOUT_SECONDS", 0.2)
    dispatcher = dispatch(program=command)
    dispatcher.send(event())
    assert (
        cause in eventually(lambda: dispatcher.said)[0] and cause in dispatcher.failures["program"]
    )


def test_notifications_are_chosen_by_kind_and_person(dispatch, event, club):
    shown = []
    muted = ((EventKind.ARRIVED, club.named("Sample B").id),)
    kinds = (EventKind.ARRIVED, EventKind.LEFT)
    with dispatch(shown.append, notify=kinds, muted=muted) as dispatcher:
        for kind in ("arrived", "left", "camera_lost"):
            dispatcher.send(event(kind, "Sample B"))
        dispatcher.send(event())
    assert [each.sentence for each in shown] == ["Sample B left Door", "Sample A arrived at Door"]


def test_without_the_window_the_system_shows_them_as_plain_text(dispatch, event, desktop):
    with dispatch(notify=(EventKind.ARRIVED,)) as dispatcher:
        dispatcher.send(event(name=f"-{AWKWARD}"))
    assert desktop.shown == [(f"-{AWKWARD} arrived at Door", "")]


def test_a_notification_that_no_desktop_takes_is_a_failure(dispatch):
    with pytest.raises(StablefaceError, match="No desktop"):
        dispatch().test("desktop")


def test_a_webhook_is_tried_again_under_one_key_and_keeps_its_order(dispatch, event, web):
    web.statuses = [503, 429]
    dispatcher = dispatch(webhook=Address(web.url))
    dispatcher.send(event("arrived"))
    dispatcher.send(event("left"))
    eventually(lambda: len(web.events) == 2)
    assert [each["event"] for each in web.events] == ["arrived", "left"]
    keys = [headers["Idempotency-Key"] for _, headers in web.requests]
    assert keys[0] == keys[1] == keys[2] != keys[3]
    assert "503" in dispatcher.said[0] and not dispatcher.failures


@pytest.mark.parametrize("status", [307, 404])
def test_a_refusal_is_not_repeated_nor_a_redirect_followed(dispatch, event, web, status):
    web.statuses = [status]
    with dispatch(webhook=Address(web.url)) as dispatcher:
        dispatcher.send(event())
        eventually(lambda: dispatcher.said)
    assert len(web.requests) == 1 and str(status) in dispatcher.failures["webhook"]


def test_a_webhook_needs_a_trusted_certificate(dispatch, web, authority, monkeypatch):
    web.secure(authority[1])
    dispatcher = dispatch(webhook=Address(web.url))
    with pytest.raises(StablefaceError, match="certificate"):
        dispatcher.test("webhook")
    monkeypatch.setenv("SSL_CERT_FILE", str(authority[0]))
    dispatcher.test("webhook")
    assert [each["event"] for each in web.events] == ["test"]


def test_a_handshake_that_drops_is_tried_again(dispatch, event, web, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority[0]))
    web.secure(authority[1])
    usual = loopback.server_context

    def drop(connection, *_):
        monkeypatch.setattr(loopback, "server_context", usual)
        connection.recv(1 << 16)
        raise OSError

    monkeypatch.setattr(loopback, "server_context", lambda _: SimpleNamespace(wrap_socket=drop))
    dispatcher = dispatch(webhook=Address(web.url))
    dispatcher.send(event())
    eventually(lambda: web.events, 10)
    assert "certificate" not in "".join(dispatcher.said)


def test_a_reply_that_trickles_is_cut_off(dispatch, monkeypatch):
    def trickle(request):
        for byte in b"HTTP/1.0 200 OK\r\nX-Filling: " + b"x" * 50 + b"\r\n\r\n":
            request.wfile.write(bytes([byte]))
            time.sleep(0.05)

    monkeypatch.setattr("stableface.app.destinations.webhook.TIMEOUT_SECONDS", 0.5)
    with loopback.serving(trickle) as host, pytest.raises(StablefaceError, match="doesn't answer"):
        dispatch(webhook=Address(f"http://{host}/events")).test("webhook")


def test_events_that_are_lost_at_quitting_are_counted(dispatch, event, web, broker, monkeypatch):
    monkeypatch.setattr("stableface.app.destinations.dispatcher.CLOSING_SECONDS", 1)
    web.awake.clear()
    broker.stop()
    with dispatch(webhook=Address(web.url), mqtt=Address(broker.url)) as dispatcher:
        for _ in range(3):
            dispatcher.send(event())
    web.awake.set()
    assert sum("3 events were lost" in each for each in dispatcher.said) == 2


def test_a_dead_destination_delays_no_other_and_keeps_the_newest(
    dispatch, event, web, script, monkeypatch
):
    monkeypatch.setattr("stableface.app.destinations.outbox.MOST_WAITING", 3)
    web.awake.clear()
    dispatcher = dispatch(webhook=Address(web.url), program=script.command)
    for number in range(8):
        dispatcher.send(event(camera=str(number)))
        eventually(lambda sent=number + 1: len(script.events) == sent)
    assert not web.events and "dropped" in dispatcher.failures["webhook"]
    web.awake.set()
    dispatcher.close()
    assert [each["camera"] for each in web.events][-3:] == ["5", "6", "7"] and len(web.events) <= 4


def test_nothing_is_sent_until_it_is_set_up_and_changes_take_effect(dispatch, event, club, script):
    shown = []
    with dispatch(shown.append) as dispatcher:
        dispatcher.send(event(camera="before"))
        club.change_settings(destinations=Destinations(program=script.command))
        dispatcher.send(event(camera="during"))
        club.change_settings(destinations=Destinations())
        dispatcher.send(event(camera="after"))
    assert [each["camera"] for each in eventually(lambda: script.events)] == [
        "during"
    ] and not shown


def test_a_webhooks_secrets_go_to_the_keyring_alone(dispatch, club, web, secrets, home):
    dispatcher = dispatch()
    for password, encoded in (("P@ss", "YWRhOlBAc3M="), ("new", "YWRhOm5ldw==")):
        url = web.url.replace("//", f"//ada:{password}@") + "/api/webhook/hunter2"
        assert save_destination(club, "webhook", url) is None
        dispatcher.test("webhook")
        path, headers = web.requests[-1]
        assert path.endswith("hunter2") and headers["Authorization"] == f"Basic {encoded}"
        assert [*secrets.values()] == [url]
    saved = (home / "settings.json").read_text()
    assert "hunter2" not in saved and "@" not in saved
    save_destination(club, "webhook", "")
    assert not secrets and club.settings.destinations.webhook is None


def test_without_a_keyring_the_environment_has_the_url(dispatch, club, web, monkeypatch):
    dispatcher = dispatch()
    url = f"{web.url}?token=hunter2"
    assert "STABLEFACE_WEBHOOK" in save_destination(club, "webhook", url)
    with pytest.raises(StablefaceError, match="STABLEFACE_WEBHOOK"):
        dispatcher.test("webhook")
    monkeypatch.setenv("STABLEFACE_WEBHOOK", url)
    dispatcher.test("webhook")
    assert web.requests[0][0].endswith("hunter2")


@pytest.mark.parametrize(
    "url",
    ["127.0.0.1", "http://127.0.0.1", "mqtt://", "mqtt://a:hunter/2@b", "mqtt://a:12#hunter@b"],
)
def test_an_address_that_would_be_misread_is_refused_without_being_repeated(url):
    with pytest.raises(StablefaceError) as refusal:
        checked_url("mqtt", url)
    assert "hunter" not in str(refusal.value)
