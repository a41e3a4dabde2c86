import os
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QListWidget,
    QScrollArea,
    QSystemTrayIcon,
)

from stableface.app.gui.main import open_window, prepare

LEFT = Qt.MouseButton.LeftButton


class User:
    """Drives the window with real clicks and keys."""

    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.session = window.session
        self._has_quit = False

    def until(self, condition, seconds=25):
        try:
            self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)
        except self.qtbot.TimeoutError as error:
            labels = (self.dialog or self.window).findChildren(QLabel)
            error.add_note(f"In view: {[each.text() for each in labels if each.isVisible()]}")
            error.add_note(f"Faces: {[(each.name, each.reason) for each in self.faces()]}")
            raise

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def button(self, text):
        """ "Undo" also finds the button that goes on to say what it will undo."""
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        usable = (each for each in buttons if each.isVisible() and each.isEnabled())
        return next(
            (each for each in usable if text in (each.text(), each.text().split(": ")[0])), None
        )

    def click(self, text):
        self.until(lambda: self.button(text))
        button = self.button(text)
        for area in self.window.findChildren(QScrollArea):
            area.ensureWidgetVisible(button)
        near_the_left = button.rect().center()
        near_the_left.setX(10)  # a check box ends where its text does
        self.qtbot.mouseClick(button, LEFT, pos=near_the_left)

    def click_item(self, view, row):
        self.until(lambda: view.isVisible() and view.isEnabled() and view.model().rowCount() > row)
        view.scrollTo(view.model().index(row, 0))
        spot = view.visualRect(view.model().index(row, 0)).center()
        self.qtbot.mouseClick(view.viewport(), LEFT, pos=spot)

    def click_in_menu(self, menu, text):
        menu.popup(self.window.geometry().center())  # a button would wait for the menu to close
        (action,) = [each for each in menu.actions() if each.text() == text]
        self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    def type(self, field, text):
        """Into the dialog's field of that accessible name, in place of what it holds."""
        self.until(lambda: self.dialog)
        fields = self.dialog.findChildren(QLineEdit)
        (found,) = [each for each in fields if each.accessibleName() == field and each.isVisible()]
        found.selectAll()
        self.qtbot.keyClicks(found, text)

    @property
    def focus(self):
        return (self.dialog or self.window).focusWidget() or self.window

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        front = self.dialog or self.window
        front.activateWindow()  # as a desktop does when a dialog closes
        self.until(front.isActiveWindow)
        self.qtbot.keyClick(self.focus, key, modifier)

    def write(self, text):
        """Key by key, wherever the focus is by then."""
        for key in text:
            self.press({"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(key, key))

    def tab_to(self, wanted):
        """A widget, or the text or accessible name of one."""

        def is_there():
            focus = self.focus
            text = focus.text().split(": ")[0] if isinstance(focus, QAbstractButton) else None
            return wanted is focus or wanted in (text, focus.accessibleName())

        self.until(lambda: is_there() or self.press(Qt.Key.Key_Tab))

    def choose(self, text):
        """A button or a check box, with the keyboard."""
        self.until(lambda: self.button(text))
        self.tab_to(text)
        self.press(Qt.Key.Key_Space)

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        keys = Qt.KeyboardModifier.NoModifier
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, keys))

    def reads(self, words):
        def labels():
            return (self.dialog or self.window).findChildren(QLabel)

        self.until(lambda: any(words in each.text() for each in labels() if each.isVisible()))

    def pick(self, name, action):
        self.until(lambda: self.dialog and self.dialog.findChild(QListWidget))
        choices = self.dialog.findChild(QListWidget)
        self.click_item(choices, choices.row(choices.findItems(name, Qt.MatchFlag.MatchExactly)[0]))
        self.click(action)

    def open_person(self, name):
        self.click("People")
        grid = self.window.people.grid
        self.until(lambda: name in [tile.title for tile in grid.tiles.tiles])
        self.click_item(grid, [tile.title for tile in grid.tiles.tiles].index(name))
        self.until(lambda: self.window.person.isEnabled())

    def tile(self, camera):
        self.until(lambda: camera in self.window.live.grid.tiles)
        return self.window.live.grid.tiles[camera]

    def faces(self, camera=None):
        """From left to right, before the selected camera unless another is named."""
        return sorted(self.session.faces(camera or self.session.selected), key=lambda f: f.box)

    def sees(self, *names, on=None):
        """None stands for a face that has been looked at and has no name."""

        def in_view():
            return [face.name for face in self.faces(on) if face.reason != "still looking"]

        self.until(lambda: in_view() == list(names))

    def has(self, *names):
        self.until(lambda: [each.name for each in self.session.people] == list(names))

    def is_told(self, words):
        self.until(lambda: words in self.window.message.text.text())

    def shot(self, name):
        if folder := os.environ.get("SHOTS"):
            self.qtbot.wait(300)
            (self.dialog or self.window).grab().save(str(Path(folder, f"{name}.png")))

    def quits(self):
        self.window.leave()
        if not self._has_quit:
            self.session.close()
        self._has_quit = True


@pytest.fixture(scope="session")
def styled(qapp):
    prepare(qapp)


@pytest.fixture
def launch(qtbot, styled, home):
    users = []

    def start(source=None, hidden=False):
        users.append(User(qtbot, open_window(home, source, hidden=hidden)))
        users[-1].window.resize(960, 500)
        return users[-1]

    yield start
    for user in users:
        user.quits()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not (home / "errors.log").exists(), (home / "errors.log").read_text()


@pytest.fixture
def choosing(monkeypatch):
    """Answers the system's file dialogs."""

    def answer(*paths):
        first = str(paths[0])
        every = [*map(str, paths)]
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (first, ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (first, ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (every, ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: first)

    return answer


@pytest.fixture
def tray(monkeypatch):
    """The offscreen platform has none. Returns the notifications that it is asked to show."""
    shown = []
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", staticmethod(lambda: True))
    monkeypatch.setattr(QSystemTrayIcon, "showMessage", lambda _, title, *rest: shown.append(title))
    return shown
