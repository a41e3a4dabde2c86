import json
import sys
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QTableWidget

from app.live.events import Event, EventKind
from tests.helpers import all_bytes

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def user(demo, launch):
    user = launch()
    user.has("Sample A", "Sample B", "Sample C")
    user.click("Settings")
    return user


@pytest.fixture
def hook():
    """A web server that keeps what is posted to it, and answers with its `status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.posts.append((self.path, json.loads(body)["event"]))
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def row_of(user, channel):
    return user.window.settings.destinations.rows[channel]


def press(user, button):
    user.until(lambda: button.isVisible() and button.isEnabled())
    user.qtbot.mouseClick(button, LEFT)


def set_up(user, channel, title, text):
    press(user, row_of(user, channel).set_up)
    user.type(title, text)
    user.click("Save")


def reports(user, channel, words):
    status = row_of(user, channel).status
    user.until(lambda: status.isVisible() and words in status.text())


def test_notifications_are_chosen_by_kind_and_person(user):
    assert not user.button("Choose people…")
    for kind in ("Someone arrives", "Someone leaves", "A stranger is seen", "A stranger is seen"):
        user.click(kind)
    user.click("Choose people…")
    table = user.dialog.findChild(QTableWidget)
    box = table.visualItemRect(table.item(1, 2))
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=QPoint(box.left() + 10, box.center().y()))
    user.click("Save")
    user.until(lambda: "exceptions for 1 person" in row_of(user, "desktop").saved.text())
    chosen = user.session.settings.destinations
    assert chosen.notify == (EventKind.ARRIVED, EventKind.LEFT)
    assert chosen.muted == ((EventKind.LEFT, user.session.people[1].id),)

    user.session.has_tray = True
    with user.qtbot.waitSignal(user.session.notified, timeout=20_000) as notification:
        press(user, row_of(user, "desktop").test)
    assert "test" in notification.args[0]


def test_a_program_is_checked_tested_and_turned_off(user, tmp_path):
    set_up(user, "program", "Program", str(tmp_path / "missing"))
    user.until(lambda: user.dialog)
    assert any("no program" in each.text() for each in user.dialog.findChildren(QLabel))
    assert user.dialog.findChild(QLineEdit).text() == str(tmp_path / "missing")
    assert not user.session.settings.destinations.program

    script, heard = tmp_path / "hear.py", tmp_path / "heard"
    script.write_text("import sys; open(sys.argv[1], 'x').write(input())")
    user.type("Program", f'"{sys.executable}" "{script}" "{heard}"')
    user.click("Save")
    press(user, row_of(user, "program").test)
    reports(user, "program", "was sent")
    assert json.loads(heard.read_text())["event"] == "test"
    press(user, row_of(user, "program").test)  # the file is there now
    reports(user, "program", "exit status 1")
    press(user, row_of(user, "program").turn_off)
    user.until(lambda: not user.session.settings.destinations.program)


def test_a_webhook_keeps_its_secret_and_shows_its_failures(secrets, user, hook, home):
    set_up(user, "webhook", "Webhook", f"http://127.0.0.1:{hook.server_port}/?pw=hunter2")
    row = row_of(user, "webhook")
    press(user, row.test)
    reports(user, "webhook", "was sent")
    assert hook.posts == [("/?pw=hunter2", "test")]
    assert "127.0.0.1" in row.saved.text() and "hunter2" not in row.saved.text()
    assert b"hunter2" not in all_bytes(home)

    hook.status = 404
    user.session.dispatcher.send(Event(EventKind.STRANGER, datetime.now(UTC), "Door"))
    reports(user, "webhook", "404")
    assert row.status.property("role") == "warning"
    hook.status = 200
    user.session.dispatcher.send(Event(EventKind.STRANGER, datetime.now(UTC), "Door"))
    user.until(row.status.isHidden)


def test_a_brokers_password_without_a_keyring_is_explained(user, hook):
    set_up(user, "mqtt", "MQTT", "ftp://127.0.0.1")
    user.until(lambda: user.dialog)
    user.type("MQTT", f"mqtt://ada:hunter2@127.0.0.1:{hook.server_port}")
    user.click("Save")
    reports(user, "mqtt", "STABLEFACE_MQTT")
    row = row_of(user, "mqtt")
    press(user, row.test)
    user.until(row.test.isEnabled)
    assert row.status.property("role") == "warning" and "hunter2" not in row.status.text()
