from datetime import UTC, datetime

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QTableWidget

from stableface.app.events import Event, EventKind
from tests.helpers import all_bytes

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def user(demo, launch):
    user = launch()
    user.has("Sample A", "Sample B", "Sample C")
    user.click("Settings")
    return user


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
    user.until(lambda: user.session.idle)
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
    assert "test" in notification.args[0].sentence


def test_a_program_is_checked_tested_and_turned_off(script, user, tmp_path):
    set_up(user, "program", "Program", str(tmp_path / "missing"))
    user.until(lambda: user.dialog)
    assert any("no program" in each.text() for each in user.dialog.findChildren(QLabel))
    assert user.dialog.findChild(QLineEdit).text() == str(tmp_path / "missing")
    assert not user.session.settings.destinations.program

    user.type("Program", script.command)
    user.click("Save")
    press(user, row_of(user, "program").test)
    reports(user, "program", "was sent")
    assert [each["event"] for each in script.events] == ["test"]
    press(user, row_of(user, "program").turn_off)
    user.until(lambda: not user.session.settings.destinations.program)


def test_a_webhook_keeps_its_secret_and_shows_its_failures(secrets, web, user, home):
    set_up(user, "webhook", "Webhook", f"{web.url}?pw=hunter2")
    row = row_of(user, "webhook")
    press(user, row.test)
    reports(user, "webhook", "was sent")
    assert [path for path, _ in web.requests] == ["/events?pw=hunter2"]
    assert "127.0.0.1" in row.saved.text() and "hunter2" not in row.saved.text()
    assert b"hunter2" not in all_bytes(home)

    web.statuses = [403, 404]
    press(user, row.test)
    reports(user, "webhook", "403")
    stranger = Event(EventKind.STRANGER, datetime.now(UTC), "Door")
    user.session.dispatcher.send(stranger)
    reports(user, "webhook", "404")
    assert row.status.property("role") == "warning"
    user.session.dispatcher.send(stranger)
    user.until(row.status.isHidden)


def test_a_broker_is_tested(broker, user):
    heard = broker.subscribe()
    set_up(user, "mqtt", "MQTT", "ftp://127.0.0.1")
    user.type("MQTT", broker.url)  # it is asked for again
    user.click("Save")
    press(user, row_of(user, "mqtt").test)
    reports(user, "mqtt", "was sent")
    user.until(lambda: [each["event"] for each in heard.events] == ["test"])


def test_a_password_that_no_keyring_takes_is_explained(web, user):
    set_up(user, "webhook", "Webhook", f"{web.url}?pw=hunter2")
    reports(user, "webhook", "STABLEFACE_WEBHOOK")
