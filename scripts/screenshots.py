"""Retake the pictures of the window, from the demo's generated faces.

    STABLEFACE_MODELS=../shared/models xvfb-run .venv/bin/python -m scripts.screenshots [DIR]

Without DIR it writes those that the docs show. With DIR, every screen in both themes.
"""

import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from app.demo.generated import STRANGER, enrolment_clip
from app.demo.show import prepare_demo
from app.gui.main import prepare
from app.gui.session import Session
from app.gui.theme import apply_theme
from app.gui.window import Window
from app.sources.kinds import Video
from core.progress import unwatched
from models.gallery.gallery import Gallery
from models.gallery.sightings import VisitLog

DOCS = Path(__file__).resolve().parents[1] / "docs" / "window"
IN_THE_DOCS = {"live-dark", "record-dark", "person-light", "map-light"}


class Photographer:
    def __init__(self, home, source):
        self.session = Session(home)
        self.window = Window(self.session)
        self.window.resize(1024, 640)
        self.window.show()
        self.session.open(source)

    def wait(self, until=lambda: True, seconds=0.5):
        earliest, latest = time.monotonic() + seconds, time.monotonic() + 90
        while time.monotonic() < earliest or not until():
            assert time.monotonic() < latest, "the window never got there"
            application.processEvents()
            time.sleep(0.005)

    def click(self, text):
        buttons = self.window.findChildren(QPushButton)
        next(each for each in buttons if each.text() == text and each.isVisible()).click()

    def take(self, name, until=lambda: True, of=None):
        self.wait(until)
        for scheme in (Qt.ColorScheme.Light, Qt.ColorScheme.Dark):
            title = f"{name}-{scheme.name.lower()}"
            if everything or title in IN_THE_DOCS:
                apply_theme(application, scheme)
                self.wait(seconds=0.3)
                (of or self.window).grab().save(str(everything or DOCS) + f"/{title}.png")

    def close(self):
        self.session.close()
        self.window.hide()


def empty_gallery(home):
    camera = Photographer(home, None)
    camera.take("no-camera", lambda: camera.session.engine)
    for page in ("People", "Sightings"):
        camera.click(page)
        camera.take(f"no-{page.lower()}")
    camera.close()


def full_gallery(home):
    show = prepare_demo(home, "deep", unwatched, print)
    with Gallery(home) as gallery:
        visits, now = VisitLog(gallery, show.path.name), datetime.now(UTC)
        for minutes, person in enumerate(gallery.people()):
            for seconds in (0, 20):
                visits.note([person.id], now + timedelta(minutes=minutes, seconds=seconds))
        visits.close()
    camera = Photographer(home, show)
    window, session = camera.window, camera.session
    camera.take("live", lambda: [face.name for face in session.view.faces[2:]] == ["Sample B"])
    camera.click("People")
    camera.take("people")
    camera.click("Map")
    camera.wait(lambda: window.people.map.dots)
    window.people.map.hovered = 3
    camera.take("map")
    window.people.opened.emit(session.contents.people[1].id, 0)
    camera.take("person", lambda: window.person.profile)
    camera.click("Merge…")
    camera.take("merge", of=(dialog := window.findChild(QDialog)))
    dialog.reject()
    for page in ("Sightings", "Settings"):
        camera.click(page)
        camera.take(page.lower())

    session.use_source(Video(str(enrolment_clip(home / "generated face.mp4", STRANGER))))
    camera.click("Enrol a person")
    window.enrol.naming.name.setText("Sample D")
    window.enrol.naming.consent.click()
    camera.take("name", window.enrol.naming.record.isEnabled)
    camera.click("Start recording")
    camera.take("record", lambda: session.view.guidance and session.view.guidance.samples > 14)
    window.enrol.recording.finish.clicked.emit()
    camera.take("review", window.enrol.reviewing.isVisible)
    camera.click("Save and try it")
    camera.take("saved", window.message.isVisible)
    camera.close()


if __name__ == "__main__":
    everything = Path(sys.argv[1]) if sys.argv[1:] else None
    (everything or DOCS).mkdir(parents=True, exist_ok=True)
    application = QApplication([])
    prepare(application)
    for scene in (empty_gallery, full_gallery):
        with TemporaryDirectory() as scratch:
            scene(Path(scratch))
