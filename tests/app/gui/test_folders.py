"""A folder of people, dropped on the window."""

import os
import threading

import pytest
from PySide6.QtWidgets import QListWidget

from stableface.app import enrolling
from tests.helpers import generated, save

ALL_AGREE = "Everyone named here agrees to be enrolled and recognised"


@pytest.fixture
def club(tmp_path):
    files = {"Zoë Müller.jpg": [0], "Andy_Moss_1.JPG": [1], "Li Na/a.jpg": [2], "IMG_2041.jpg": [3]}
    for file, faces in (files | {"Empty Room.jpg": [], "Two People.jpg": [1, 3]}).items():
        save(tmp_path / "club" / file, generated(*faces))
    (tmp_path / "club" / "Cut Short.jpg").write_bytes(b"")
    return tmp_path / "club"


def listed(user):
    lines = user.dialog.findChild(QListWidget)
    return [lines.item(place).text() for place in range(lines.count())]


def begin(user, folder):
    user.until(lambda: user.session.engine)
    user.drop(folder)
    user.reads("Enrol 6 people from club?")
    assert "Andy Moss" in listed(user) and not user.button("Enrol")
    user.shot("folder")
    user.click(ALL_AGREE)
    user.click("Enrol")


def test_the_summary_says_who_failed_and_why_and_one_undo_takes_all_back(workspace, launch, club):
    user = launch()
    begin(user, club)
    user.reads("Enrolled 3 of 6 people")
    user.shot("folder-summary")
    causes = "cut short or damaged", "No usable face", "shows 2 people", "IMG_2041.jpg is nobody"
    for line, cause in zip(listed(user), causes, strict=True):
        assert cause in line and str(club) not in line and "--" not in line
    user.has("Andy Moss", "Li Na", "Zoë Müller")
    assert all(each.consented for each in user.session.people)
    user.click("Undo")
    user.has()


def test_progress_is_shown_and_cancel_saves_nobody(workspace, launch, club, monkeypatch):
    may_go_on = threading.Event()
    prepare = enrolling.prepare

    def slowly(workspace, name, *rest, **options):
        if name == "Zoë Müller":
            may_go_on.wait(30)
        return prepare(workspace, name, *rest, **options)

    monkeypatch.setattr(enrolling, "prepare", slowly)
    user = launch()
    begin(user, club)
    work = user.window.work
    user.until(lambda: work.isVisible() and work.bar.value() > work.bar.maximum() / 2)
    user.shot("folder-progress")
    user.click("Cancel")
    may_go_on.set()
    user.until(lambda: user.session.idle)
    workspace.refresh()
    assert not workspace.people and not user.dialog


def test_a_folder_with_nobody_says_so(workspace, launch, tmp_path):
    user = launch()
    user.drop(save(tmp_path / "camera" / "IMG_2041.jpg", generated(0)).parent)
    user.is_told("IMG_2041.jpg is nobody's name")


def test_awkward_names_stay_text_or_are_refused_alone(workspace, launch, tmp_path):
    for face, name in enumerate(("<b>x", "a&b", os.fsdecode(b"Zo\xeb"), "x" * 201)):
        save(tmp_path / "odd" / f"{name}.jpg", generated(face))
    user = launch()
    user.until(lambda: user.session.engine)
    user.drop(tmp_path / "odd")
    user.click(ALL_AGREE)
    user.click("Enrol")
    user.reads("Enrolled 2 of 4 people")
    assert len(listed(user)) == 2
    user.has("<b>x", "a&b")
