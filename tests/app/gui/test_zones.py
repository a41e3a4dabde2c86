"""Zones to ignore: drawing them with the mouse or the keys, and the offer of one."""

import pytest
from PySide6.QtCore import QPoint, Qt

from benchmarks.studio import Studio, empty_room, film
from stableface.app.cameras import trouble_spot
from stableface.app.demo.generated import Appearance, generate
from stableface.app.gui.widgets.cameras.zones import ZoneEditor
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.kinds import Stream
from stableface.core.zones import Zone
from tests.helpers import change_settings

LEFT = Qt.MouseButton.LeftButton


def editor(user):
    user.until(lambda: user.dialog and user.dialog.findChild(ZoneEditor))
    found = user.dialog.findChild(ZoneEditor)
    user.until(lambda: not found.zone_on_screen(Zone(0, 0, 1, 1)).isEmpty())
    return found


def saved(user):
    return user.session.settings.cameras[0].ignore


@pytest.fixture
def user(demo, webcam, home, launch):
    """Before a mirrored camera, with the editor open."""
    change_settings(home, cameras=(SavedCamera("Door", "camera", "0", liveness=False),))
    made = launch()
    made.sees("Sample A", on="Door")
    made.click_in_menu(made.tile("Door").menu, "Zones to ignore…")
    return made


def drag(user, start, end):
    """Between fractions of the picture as it is seen."""
    view = editor(user)
    whole = view.zone_on_screen(Zone(0, 0, 1, 1))
    start, end = (
        QPoint(round(whole.x() + x * whole.width()), round(whole.y() + y * whole.height()))
        for x, y in (start, end)
    )
    user.qtbot.mousePress(view, LEFT, pos=start)
    user.qtbot.mouseMove(view, end)
    user.qtbot.mouseRelease(view, LEFT, pos=end)


def test_a_zone_is_dragged_on_the_mirrored_picture_and_hides_the_face(user):
    worker = user.session.worker("Door")
    drag(user, (0.7, 0.9), (0.1, 0.1))
    drag(user, (0.8, 0.1), (0.95, 0.3))
    user.shot("zones-editor")
    user.click("Save")
    user.until(lambda: saved(user) and not user.faces("Door"))
    assert saved(user)[0] == pytest.approx((0.3, 0.1, 0.6, 0.8), abs=0.01)
    assert user.session.worker("Door") is worker
    user.shot("zones-live")
    user.click_in_menu(user.tile("Door").menu, "Zones to ignore…")
    drag(user, (0.5, 0.5), (0.5, 0.5))
    user.click("Remove the zone")
    user.click("Save")
    user.sees("Sample A", on="Door")
    assert list(saved(user)) == [pytest.approx((0.05, 0.1, 0.15, 0.2), abs=0.01)]


def test_the_keys_choose_move_and_resize_a_zone_within_the_picture(user):
    view = editor(user)
    user.click("Add a zone")
    for _ in range(30):
        user.qtbot.keyClick(view, Qt.Key.Key_Left)
    user.qtbot.keyClick(view, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    user.click("Add a zone")
    user.click("Add a zone")
    user.qtbot.keyClick(view, Qt.Key.Key_Delete)
    user.qtbot.keyClick(view, Qt.Key.Key_Space)
    user.click("Save")
    user.until(lambda: saved(user))
    assert saved(user) == ((0.35, 0.35, 0.3, 0.3), (0.7, 0.35, 0.3, 0.32))


def test_cancel_keeps_none(user):
    user.click("Add a zone")
    user.click("Cancel")
    user.until(lambda: not user.dialog and user.session.idle)
    assert not saved(user)


@pytest.mark.parametrize("accepts", [True, False])
def test_a_spot_that_raises_alarms_is_offered(demo, home, launch, monkeypatch, accepts):
    monkeypatch.setattr(trouble_spot, "ALARMS", 1)
    with Studio(empty_room(640, 360)) as studio:
        camera = SavedCamera("Door", "stream", studio.source.url, liveness=False)
        change_settings(home, cameras=(camera,))
        user = launch()
        studio.showing = film(generate([Appearance(3, 0.75)], 1))
        user.until(lambda: user.tile("Door").offer.isVisible())
        user.shot("zones-offer")
        if accepts:
            user.click("Ignore it…")
            user.click("Save")
            user.until(lambda: saved(user) and not user.faces("Door"))
        else:
            user.click("Keep watching it")
        user.until(lambda: not user.tile("Door").offer.isVisible())
        user.tile("Door").offer.refresh()
        assert not user.tile("Door").offer.isVisible() and bool(saved(user)) == accepts


def test_a_new_address_keeps_the_zones(demo, home, launch):
    zones = (Zone(0, 0, 0.5, 0.5),)
    with Studio(empty_room()) as studio:
        camera = SavedCamera("Door", "stream", studio.source.url, liveness=False, ignore=zones)
        change_settings(home, cameras=(camera,))
        user = launch()
        user.tile("Door")
        user.session.sources.add("Door", Stream(f"{studio.source.url}2"))
        user.until(lambda: user.session.settings.cameras[0].source.endswith("video2"))
        assert saved(user) == zones
