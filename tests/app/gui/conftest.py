import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QListWidget

from app.gui.main import prepare
from app.gui.session import Session
from app.gui.window import Window


class User:
    """Drives the window with real clicks and keys."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session

    def until(self, condition, seconds=40):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def button(self, text):
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        usable = (each for each in buttons if each.isVisible() and each.isEnabled())
        return next((each for each in usable if each.text() == text), None)

    def click(self, text):
        self.until(lambda: self.button(text))
        button = self.button(text)
        near_the_left = button.rect().center()
        near_the_left.setX(10)  # a check box ends where its text does
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=near_the_left)

    def click_item(self, view, row):
        self.until(lambda: view.isVisible() and view.isEnabled() and view.model().rowCount() > row)
        spot = view.visualRect(view.model().index(row, 0)).center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)

    def pick(self, name, action):
        self.until(lambda: self.dialog)
        choices = self.dialog.findChild(QListWidget)
        self.click_item(choices, choices.row(choices.findItems(name, Qt.MatchFlag.MatchExactly)[0]))
        self.click(action)

    def open_person(self, name):
        self.click("People")
        grid = self.window.people.grid
        self.until(lambda: name in [tile.title for tile in grid.tiles.tiles])
        self.click_item(grid, [tile.title for tile in grid.tiles.tiles].index(name))
        self.until(lambda: self.window.person.isEnabled())

    def begin_enrolment(self, name, via="Enrol a person"):
        self.click(via)
        self.until(self.window.enrol.isVisible)
        self.qtbot.keyClicks(self.window.enrol.naming.name, name)
        self.click("This person agrees to be enrolled and recognised")

    def sees(self, *names):
        def in_view():
            return [face.name for face in sorted(self.session.view.faces, key=lambda f: f.box)]

        self.until(lambda: in_view() == list(names))

    def has(self, *names):
        self.until(lambda: [each.name for each in self.session.contents.people] == list(names))

    def is_told(self, words):
        self.until(lambda: words in self.window.message.text.text())


@pytest.fixture(scope="session")
def styled(qapp):
    prepare(qapp)


@pytest.fixture
def launch(qtbot, styled, home):
    windows = []

    def open_window(source=None):
        windows.append(Window(Session(home)))
        windows[-1].resize(1024, 640)
        windows[-1].show()
        windows[-1].session.open(source)
        return User(qtbot, windows[-1])

    yield open_window
    for window in windows:
        window.session.close()
        window.leave()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not (home / "errors.log").exists(), (home / "errors.log").read_text()


@pytest.fixture
def choosing(monkeypatch):
    """Answers the system's file dialogs."""

    def answer(*paths):
        first, every = str(paths[0]), [*map(str, paths)]
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (first, ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (first, ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (every, ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: first)

    return answer
