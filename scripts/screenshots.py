"""Retake the pictures of the window, from the demo's generated faces.

    STABLEFACE_MODELS=../shared/models xvfb-run .venv/bin/python -m scripts.screenshots [DIR]

Without DIR it writes those that the docs show. With DIR, every screen in both themes, on a small
and a large display.
"""

import socket
import sys
import time
from datetime import date, datetime, timedelta
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from benchmarks.replay import replay
from benchmarks.spoiling import spoiled
from benchmarks.studio import Studio, film
from stableface.app.demo.generated import STRANGER, Appearance, enrolment_clip, generate
from stableface.app.demo.show import prepare_demo
from stableface.app.gui.main import open_window, prepare
from stableface.app.gui.pages.people.folder import enrol_folder
from stableface.app.gui.theme import apply_theme
from stableface.app.settings.schema import SavedCamera
from stableface.app.sources.kinds import Video
from stableface.app.workspace.workspace import Workspace
from stableface.core.days import parse_time
from stableface.core.progress import ignore
from stableface.core.tracks.presence import Visit
from stableface.models.faces.best_shots import BestShot
from stableface.models.faces.samples import cut_sample
from stableface.models.gallery.edits import NewPerson
from stableface.models.gallery.groups import Status
from stableface.models.inbox.evidence import Evidence
from stableface.models.inbox.filing import Tracklet

DOCS = Path(__file__).resolve().parents[1] / "docs" / "window"
IN_THE_DOCS = {
    "live-dark",
    "video-light",
    "welcome-light",
    "record-dark",
    "review-light",
    "folder-summary-light",
    "list-dark",
    "people-light",
    "person-light",
    "map-light",
    "attendance-dark",
    "register-light",
    "inbox-light",
}
DOCS_SIZE = (1024, 640)
SIZES = {"small": (960, 500), "large": (1920, 1040)}


class Photographer:
    def __init__(self, home, source, folder):
        self.window = open_window(home, source)
        self.session = self.window.session
        self._folder = folder
        self.window.resize(*DOCS_SIZE)
        self.wait(lambda: self.session.engine)

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def wait(self, until=lambda: True, seconds=0.3):
        earliest = time.monotonic() + seconds
        latest = time.monotonic() + 90
        while time.monotonic() < earliest or not until():
            assert time.monotonic() < latest, "the window never got there"
            QApplication.processEvents()
            time.sleep(0.005)

    def click(self, text):
        def found():
            buttons = (self.dialog or self.window).findChildren(QAbstractButton)
            return [b for b in buttons if b.text() == text and b.isVisible() and b.isEnabled()]

        self.wait(found, seconds=0)
        found()[0].click()

    def shows_all_three(self):
        faces = (
            face for camera in self.session.cameras.workers for face in self.session.faces(camera)
        )
        names = sorted(face.name or str(face.reason) for face in faces)
        listed = self.window.live.here.list.count()
        return listed == 3 and names == ["Sample A", "Sample B", "no match"]

    def choose(self, name):
        here = self.window.live.here

        def step():
            for camera in self.session.cameras.workers:
                for face in self.session.faces(camera):
                    if face.name == name and face.reason != "still looking":
                        here.select(camera, face.track)
                        return True
            return False

        self.wait(step)

    def take(self, name, until=lambda: True):
        self.wait(lambda: self.session.idle and until())
        sizes = SIZES if self._folder and not self.dialog else {"": DOCS_SIZE}
        for scheme, size in product((Qt.ColorScheme.Light, Qt.ColorScheme.Dark), sizes):
            title = f"{name}-{scheme.name.lower()}-{size}".rstrip("-")
            if self._folder or title in IN_THE_DOCS:
                apply_theme(QApplication.instance(), scheme)
                self.window.resize(*sizes[size])
                self.wait(until)
                for _ in range(3):  # layouts settle from the inside out
                    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                path = (self._folder or DOCS) / f"{title}.png"
                (self.dialog or self.window).grab().save(str(path))

    def take_dialog(self, name, until=lambda: True):
        self.take(name, lambda: self.dialog and until())
        self.dialog.reject()

    def close(self):
        self.window.leave()
        self.session.close()


def empty_gallery(home, folder):
    camera = Photographer(home, None, folder)
    camera.take("welcome")
    camera.click("Add a stream…")
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        camera.dialog.address.setText(f"http://127.0.0.1:{down.getsockname()[1]}/video")
        camera.dialog.name.setText("Door")
        camera.click("Add")
        camera.take_dialog("add-camera", lambda: "Trying" not in camera.dialog.problem.text())
    camera.click("Enrol the first person")
    camera.take("name-no-camera")
    camera.click("Cancel")
    for page in ("Attendance", "Inbox", "People"):
        camera.click(page)
        camera.take(f"no-{page.lower()}")
    enrol_folder(camera.window, camera.session, people_folder(home / "Generated faces"))
    camera.take("folder", lambda: camera.dialog)
    camera.click("Everyone named here agrees to be enrolled and recognised")
    camera.click("Enrol")
    camera.take_dialog("folder-summary")
    camera.close()


def people_folder(folder):
    files = {"Sample_A_1": [0], "Sample B (2)": [1], "Sample C": [2, 1], "IMG_2041": [2]}
    folder.mkdir()
    for stem, faces in (files | {"Sample D": [STRANGER]}).items():
        places = [Appearance(face, 0.3 + 0.4 * place) for place, face in enumerate(faces)]
        cv2.imwrite(str(folder / f"{stem}.jpg"), next(generate(places, 1, 20)))
    return folder


def log_a_week(workspace):
    today = datetime.now().replace(hour=0, minute=0, second=0)
    for days, (place, person) in product(range(6), enumerate(workspace.people)):
        if days == 2 or (days, place) in ((1, 2), (4, 0), (4, 1)):
            continue
        for start, hours in ((8 + 0.4 * place + 0.13 * days, 3.2), (13.1, 2 + (days + place) % 3)):
            first = (today + timedelta(days=-days - 1, hours=start)).timestamp()
            visit = f"{days} {place} {start}", person.id, "Door", first, first + 3600 * hours
            workspace.log_visit(Visit(*visit, checked=(days, place) != (3, 1)))
            workspace.inbox.put(Evidence(visit[0], workspace.sample(person.portrait)))


def fill_the_inbox(workspace):
    """Generated faces are pictures, so they come unchecked, and the new look is staged."""
    for camera, hours in (("Door", 50), ("Hall", 27), ("Door", 3)):
        pictures = generate([Appearance(STRANGER, 0.5)], 4, hours)
        replay(workspace, pictures, camera, hours * 3600, liveness=False)
    engine = workspace.engine
    shots = []
    for moment, picture in enumerate(islice(generate([Appearance(0, 0.5)], 4), 0, None, 10)):
        (face,) = engine.front_end.detect(picture)
        sample = cut_sample(spoiled(picture, face, "sunglasses", 0), face, [], moment, 1)
        shots.append(BestShot(sample, engine.embed(picture, [face])[0], 1))
    first = time.time() - 6 * 3600
    where = workspace.people[0].id, "Hall", first, first + 200, True
    workspace.inbox.put(Tracklet("look", *where, shots, 1, engine.spec.id))


def live(home, folder):
    def studio(*appearances):
        return Studio(film(picture[:, :400] for picture in generate(appearances, 2)))

    pair = Appearance(0, 0.17), Appearance(STRANGER, 0.46)
    with studio(*pair) as door, studio(Appearance(1, 0.31)) as hall:
        camera = Photographer(home, None, folder)
        cameras = [
            SavedCamera(name, "stream", each.source.url, liveness=False)  # they are pictures
            for name, each in (("Door", door), ("Hall", hall))
        ]
        camera.session.change_settings(cameras=tuple(cameras))
        camera.choose("Sample A")
        camera.take("live", camera.shows_all_three)
        camera.choose(None)
        camera.click("This is…")
        camera.take_dialog("this-is")
        camera.choose("Sample A")
        camera.click("Not Sample A")
        camera.take_dialog("not-them")
        camera.session.change_settings(cameras=())
        camera.close()


def pages(home, show, folder):
    camera = Photographer(home, show, folder)
    window = camera.window
    session = camera.session
    camera.click("Pause")
    camera.wait(lambda: len(window.live.playback.timeline.lanes) == 3 and session.scans.idle)
    session.feed(session.selected).player.seek(6.2)
    camera.take("video", camera.shows_all_three)
    for page in ("Attendance", "Settings"):
        camera.click(page)
        camera.take(page.lower())
    camera.click("Inbox (2)")
    camera.take("inbox", lambda: window.inbox.cards)
    camera.click("Name…")
    camera.take_dialog("name-card")
    window.inbox.grid.setCurrentIndex(window.inbox.grid.tiles.index(1))
    camera.take("new-look")
    camera.click("People")
    camera.click("Map")
    camera.wait(lambda: window.people.map.dots)
    camera.take("map")
    ids = [each.id for each in session.people]
    session.workspace.regroup(ids[:2], ["Family"])
    session.workspace.regroup(ids, ["Choir"])
    session.workspace.set_late_after("Choir", parse_time("09:00"))
    session.workspace.mark("Choir", [(ids[2], date.today() - timedelta(2))], Status.EXCUSED)
    camera.click("Attendance")
    camera.click("Register")
    camera.take("register", lambda: window.attendance.register.shown)
    camera.click("People")
    session.workspace.record_consent(ids[1])
    camera.click("List")
    window.people.table.selectRow(1)
    camera.take("list", lambda: window.people.table.rows.last_seen)
    camera.click("Groups…")
    camera.take_dialog("groups")
    camera.click("Select none")
    camera.click("Cards")
    window.people.opened.emit(session.people[1].id, [])
    camera.take("person", window.person.isEnabled)
    camera.click("Merge…")
    camera.take_dialog("merge")
    some = [each.id for each in session.workspace.gallery.samples(session.people[2].id)[::2]]
    session.workspace.move_samples(some, NewPerson("Sample C again"))
    camera.click("People")
    camera.take("people", lambda: len(window.people.grid.tiles.tiles) == 4)
    camera.close()


def enrolling(home, folder):
    clip = Video(str(enrolment_clip(home / "generated face.mp4", STRANGER)))
    camera = Photographer(home, clip, folder)
    page = camera.window.enrol
    camera.click("Enrol a person")
    page.naming.name.setText("Sample D")
    page.naming.consent.click()
    camera.take("name", page.naming.record.isEnabled)
    camera.click("Start recording")
    camera.take("record", lambda: page.enrolment and page.enrolment.guidance.samples > 14)
    page.recording.finish.clicked.emit()
    camera.take("review", page.reviewing.isVisible)
    camera.click(f"See all {len(page.reviewing.samples.samples)} samples")
    camera.take("review-all")
    page.reviewing.main.click()
    camera.take("saved", camera.window.live.isVisible)
    camera.close()


def main(folder):
    (folder or DOCS).mkdir(parents=True, exist_ok=True)
    prepare(QApplication([]))
    with TemporaryDirectory() as scratch:
        home = Path(scratch)
        empty_gallery(home / "empty", folder)
        show = prepare_demo(home, "deep", ignore, print)
        live(home, folder)
        with Workspace(home) as workspace:
            workspace.start()
            workspace.change_settings(sightings=True, inbox=True)
            fill_the_inbox(workspace)
            log_a_week(workspace)
        pages(home, show, folder)
        enrolling(home, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
