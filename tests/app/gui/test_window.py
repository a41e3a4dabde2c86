"""The window's shell: setting up, messages, and what holds for every page."""

import shutil
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QObject, QPoint, QRect, Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QLabel, QScrollArea, QWidget

from benchmarks.data import ROOT
from stableface.app.gui.theme import apply_theme
from stableface.app.gui.widgets import dialogs
from stableface.app.gui.widgets.grid import Grid, Shape, Tile
from stableface.app.gui.widgets.overlay import annotated
from stableface.app.recognition.seen import SeenFace
from stableface.app.sources.kinds import Video
from stableface.core.detection import Box
from stableface.core.quality import Flaw
from stableface.core.tracks.reasons import Reason
from stableface.models.engines.engine import Engine
from tests.downloads import makers


def shows_an_error(strip):
    return strip.isVisible() and strip.property("role") == "error"


def test_the_first_run_can_cancel_the_download_and_use_a_folder(
    shared, launch, choosing, monkeypatch, tmp_path, webcam
):
    def slowly(name):
        return (shared / "models" / name).read_bytes()

    with makers(monkeypatch, tmp_path / "cache", slowly, pause=0.2):
        user = launch()
        user.until(lambda: user.button("Use a folder instead…") and user.window.work.bar.value())
        user.until(lambda: webcam.in_use and user.window.live.grid.isVisible())
        user.shot("downloading")
        user.click("Cancel")
        user.until(lambda: user.button("Use the built-in engine"))
        choosing(tmp_path)
        user.click("Use a folder…")
        user.until(
            lambda: user.window.setup.isVisible() and str(tmp_path) in user.window.setup.text.text()
        )
        user.shot("setup-failed")
        choosing(shared / "models")
        user.click("Use a folder…")
        user.until(lambda: "deep engine" in user.window.footer.status.text())
        assert user.window.setup.isHidden()


def test_a_gallery_that_fell_back_offers_the_upgrade_until_it_is_done(
    shared, launch, monkeypatch, tmp_path
):
    served = {}
    with makers(monkeypatch, tmp_path / "cache", served.get):
        user = launch()
        user.click("Not now")
        assert "classic engine" in user.window.footer.status.text()
        user.quits()
        user = launch()
        user.until(lambda: "less accurate" in user.window.setup.text.text())
        user.shot("fell-back")
        user.click("Not now")
        user.click("Upgrade recognition…")
        user.click("Upgrade")
        user.until(lambda: shows_an_error(user.window.setup))
        assert "classic engine" in user.window.footer.status.text()
        served.update({each.name: each.read_bytes() for each in (shared / "models").iterdir()})
        user.click("Try again")
        user.until(lambda: "deep engine" in user.window.footer.status.text())
        assert not user.button("Upgrade recognition…")


def test_a_released_gallery_is_upgraded_with_progress_and_keeps_its_camera(
    shared, webcam, launch, home, monkeypatch
):
    embedded = []
    vectors = Engine.vectors
    monkeypatch.setattr(Engine, "vectors", lambda *given: embedded.append(1) or vectors(*given))
    monkeypatch.setattr("stableface.app.workspace.polling.AGAIN_SECONDS", 0.01)
    home.mkdir()
    shutil.copy(ROOT / "tests/fixtures/format-1/gallery.db", home)
    (home / "settings.json").write_text('{"source_kind": "camera", "source": "0"}')
    user = launch()
    user.until(lambda: user.session.engine, seconds=90)
    assert user.window.work.bar.value() > 0 and user.window.setup.isHidden()
    assert user.session.people and webcam.in_use == len(user.session.settings.cameras) == 1
    assert len(embedded) == sum(each.samples for each in user.session.people)


def test_an_erased_data_folder_is_said_and_names_nobody(demo, launch, home):
    user = launch(Video(str(demo / "Sample A (generated).mp4")))
    user.sees("Sample A")
    shutil.rmtree(home)
    user.sees(None)
    user.until(lambda: shows_an_error(user.window.setup))
    user.shot("erased")


def test_a_damaged_gallery_is_explained(launch, home):
    home.mkdir()
    (home / "gallery.db").write_bytes(b"no database" * 99)
    user = launch()
    user.until(lambda: "is damaged" in user.window.setup.text.text())


def test_a_mistake_in_the_settings_is_named_and_never_overwritten(demo, webcam, launch, home):
    file = home / "settings.json"
    typed = '{"strictness": "strcit"}'
    file.write_text(typed)
    user = launch()
    user.until(lambda: "strcit" in user.window.setup.text.text())
    user.shot("bad-settings")
    user.quits()
    assert file.read_text() == typed and not webcam.opened
    user = launch()
    user.until(lambda: user.button("Try again"))
    file.write_text('{"strictness": "strict"}')
    user.click("Try again")
    user.until(lambda: user.session.engine and user.window.setup.isHidden())
    assert user.window.settings.strictness.buttons["strict"].isChecked()


def test_messages_move_nothing_and_an_error_is_unlike_a_success(demo, launch):
    user = launch()
    window = user.window
    looks = []
    user.until(lambda: user.session.engine)
    places = window.geometry(), window.pages.geometry()
    for tell in (user.session.say, user.session.warn):
        tell("A long message. " * 30)
        user.until(window.message.isVisible)
        looks.append(window.message.grab().toImage().pixelColor(3, 10))
        assert (window.geometry(), window.pages.geometry()) == places
        assert window.message.text.height() >= window.message.text.heightForWidth(
            window.message.text.width()
        )
    success, error = looks
    assert success.green() > success.red() and error.red() > error.green()


def test_a_save_dialog_adds_the_suffix_and_asks_again_before_replacing(
    styled, tmp_path, monkeypatch
):
    def saved_as(*typed):
        answers = [str(tmp_path / each) if each else "" for each in typed]
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (answers.pop(0), ""))
        path = dialogs.file_to_save(None, "Save", "visits.csv")
        assert not answers
        return path and path.name

    assert [saved_as(each) for each in ("a", "1.2.2027", "a.CSV")] == [
        "a.csv",
        "1.2.2027.csv",
        "a.CSV",
    ]
    (tmp_path / "old.csv").touch()
    assert saved_as("old", "") is None and saved_as("old", "old.csv") == "old.csv"


def cut_off(window):
    """The controls in view that are narrower than their text, or reach past the window."""
    for each in window.findChildren(QAbstractButton):
        if each.isVisible() and each.text():
            place = QRect(each.mapTo(window, QPoint()), each.size())
            if any(area.isAncestorOf(each) for area in window.findChildren(QScrollArea)):
                place.moveTop(0)
            wanted = each.sizeHint().boundedTo(each.maximumSize())
            if not window.rect().contains(place) or each.size().expandedTo(wanted) != each.size():
                yield each.text()


def test_every_page_fits_the_smallest_screen_and_every_control_takes_the_keyboard(demo, launch):
    user = launch(Video(str(demo / "Sample A (generated).mp4")))
    window = user.window
    user.sees("Sample A")
    user.session.edit(lambda: user.session.workspace.rename(user.session.people[2].id, "W" * 60))
    user.click("Dismiss")
    pages = "Live", "People", "Attendance", "Register", "Inbox", "Settings"
    for page in (*pages, "Sample A", "Enrol a person"):
        user.open_person(page) if page == "Sample A" else user.click(page)
        user.until(lambda: user.session.idle and not list(cut_off(window)))
        user.shot(f"page-{page}")
        assert window.size().toTuple() == (960, 500), page
    assert {
        each.textFormat() for each in window.findChildren(QLabel) if each.window() is window
    } == {Qt.TextFormat.PlainText}
    for widget in window.findChildren(QWidget):
        is_part = widget.parent().inherits("QAbstractSpinBox") or widget.window() is not window
        if isinstance(widget, QAbstractButton):  # some get their text when they are shown
            assert is_part or not widget.text() or widget.focusPolicy() & Qt.FocusPolicy.TabFocus, (
                widget.text()
            )
        elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not is_part:
            assert widget.accessibleName(), widget


def test_the_overlay_tells_its_kinds_apart_without_colour_and_draws_any_name(styled):
    def ink(name=None, reason=None, **more):
        face = SeenFace(1, Box(100, 20, 100, 100), reason, name=name, confidence=0.9, **more)
        return annotated(np.zeros((200, 300, 3), np.uint8), [face]).max(axis=2) > 128

    kinds = ink("Unknown"), ink(reason=Reason.NO_MATCH), ink(reason=Flaw.TOO_DARK)
    named, unknown, unclear = (each[20, 130:170].mean() for each in kinds)
    assert named == 1 and 0.3 < unknown < 0.9 and unclear == 0
    assert ink(reason=Reason.SPOOF)[65:75, 145:155].any() and not kinds[0][65:75, 145:155].any()
    assert ink("x", unchecked=True).sum() > ink("x").sum() < ink("<b>x").sum()
    assert (ink("محمد") != ink("دمحم")).any()


def test_the_rates_in_settings_are_one_click_away(demo, launch):
    user = launch()
    user.click("Settings")
    for text, shown in (("Show the numbers", True), ("Hide the numbers", False)):
        user.click(text)
        assert user.window.settings.rates.isVisible() is shown


def contrast(picture):
    """As WCAG defines it, between the commonest colour and the one furthest from that."""
    spots = product(range(2, picture.width() - 2), range(2, picture.height() - 2))
    channels = np.array([picture.pixelColor(*each).getRgbF()[:3] for each in spots])
    light = channels**2.2 @ (0.2126, 0.7152, 0.0722) + 0.05
    return max(light.max() / np.median(light), np.median(light) / light.min())


@pytest.mark.parametrize("scheme", [Qt.ColorScheme.Light, Qt.ColorScheme.Dark])
def test_the_highlighted_row_of_a_drop_down_can_be_read(demo, launch, qapp, scheme):
    user = launch()
    user.click("Attendance")
    apply_theme(qapp, scheme)
    period = user.window.attendance.range.period
    period.showPopup()
    view = period.view()
    user.until(view.isVisible)
    row = view.viewport().grab(view.visualRect(view.currentIndex())).toImage()
    period.hidePopup()
    apply_theme(qapp, Qt.ColorScheme.Light)
    assert contrast(row) > 4.5


@pytest.mark.parametrize("tops", [[0], [100], [260], [50, 160]])
def test_a_name_is_not_drawn_over_a_face(styled, tops):
    faces = [SeenFace(1, Box(200, top, 100, 100), None, name="Ada", confidence=0.9) for top in tops]
    drawn = annotated(np.zeros((360, 640, 3), np.uint8), faces)
    assert drawn.any() and not any(drawn[top + 8 : top + 92, 208:292].any() for top in tops)


@pytest.mark.parametrize("shape", Shape)
def test_no_badge_covers_a_face(styled, qtbot, shape):
    class Green(QObject):
        loaded = Signal()

        def draw(self, painter, sample, area, radius):
            self.area = area.adjusted(1, 1, -1, -1).toRect()
            painter.fillRect(area, Qt.GlobalColor.green)

    pictures = Green()
    grid = Grid("People", pictures, shape)
    qtbot.addWidget(grid)
    grid.resize(250, 300)
    grid.show_tiles([Tile(1, "Ada", ("3 samples", "Choir"), "check", alarming=True)])
    picture = grid.viewport().grab().toImage().copy(pictures.area)
    spots = product(range(picture.width()), range(picture.height()))
    assert {picture.pixelColor(*each).name() for each in spots} == {"#00ff00"}
