from datetime import datetime
from threading import current_thread

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget

from stableface.app.gui.widgets.faces import FaceStrip
from stableface.app.gui.widgets.people_dialogs import Portraits
from stableface.app.settings.file import load_settings
from stableface.enrollment.draft import Draft
from stableface.models.faces.samples import SIDE
from stableface.models.gallery.edits import NewPerson
from tests.galleries import add, made_up, seen

EVERYONE = "01", "02", "03", "04", "05", "Ada"


def samples_of(workspace, name):
    return [each.id for each in workspace.gallery.samples(workspace.named(name).id)]


def says(user, bar, words):
    user.until(lambda: bar.isVisible() and bar.isEnabled() and words in bar.title.text())


def has_no_hints(user):
    hints = user.window.people.hint
    user.until(lambda: user.session.idle and hints.isEnabled() and not hints.isVisible())


def test_part_of_a_recording_that_fits_someone_else_goes_back_with_one_click(
    enrolled, other, launch
):
    adas, theirs = samples_of(other, "Ada"), samples_of(other, "01")
    other.move_samples(adas[:22], other.named("01").id, insisted=True)
    user = launch()
    user.click("People")
    says(user, user.window.people.hint, "22 samples look like Ada")
    assert [tile.title for tile in user.window.people.grid.tiles.tiles if tile.alarming] == ["01"]
    user.click("Show")
    pane = user.window.person.samples
    user.until(lambda: sorted(pane.grid.selected_samples()) == adas[:22])
    assert [tile.alarming for tile in pane.recordings.tiles.tiles].count(True) == 1

    user.click("Move to Ada")
    user.until(lambda: samples_of(other, "01") == theirs)
    user.click("‹ People")
    has_no_hints(user)
    user.click("Undo")
    says(user, user.window.people.hint, "22 samples look like Ada")


def test_a_duplicate_is_merged_with_one_click(enrolled, other, launch):
    adas = samples_of(other, "Ada")
    other.move_samples(adas[len(adas) // 2 :], NewPerson("Twin"))
    user = launch()
    user.click("People")
    says(user, user.window.people.hint, "Twin and Ada")
    user.click("Merge into Ada")
    user.has(*EVERYONE)
    assert samples_of(other, "Ada") == adas
    has_no_hints(user)


def test_a_stranger_in_a_persons_samples_is_removed_and_twins_stay_dismissed(
    enrolled, other, launch
):
    adas, strays = samples_of(other, "Ada"), samples_of(other, "05")
    other.move_samples(adas[len(adas) // 2 :], NewPerson("Twin"))
    other.merge(other.named("05").id, other.named("04").id, insisted=True)
    user = launch()
    user.click("People")
    says(user, user.window.people.hint, f"{len(strays)} samples look unlike 04")
    user.click("1 of 2 ›")
    user.click("It's fine")
    says(user, user.window.people.hint, "unlike 04")
    user.click("Remove")
    user.until(lambda: not any(map(other.sample, strays)))
    has_no_hints(user)
    assert len(load_settings(other.home).dismissed) == 1
    user.has("01", "02", "03", "04", "Ada", "Twin")


@pytest.mark.parametrize("verb", ["Merge", "Move"])
def test_joining_different_faces_asks_first_and_shows_both(enrolled, other, launch, verb):
    pictures = {
        name: {other.sample(each).jpeg for each in samples_of(other, name)} for name in ("01", "02")
    }
    seen(other, other.named("01").id, datetime(2024, 6, 1, 9))
    user = launch()
    user.until(lambda: user.session.engine)
    user.open_person("01")
    for answer in ("Cancel", f"{verb} anyway"):
        user.has(*EVERYONE)
        user.click("Merge…" if verb == "Merge" else "Move to…")
        user.pick("02", verb)
        user.until(lambda: user.button(f"{verb} anyway"))
        left, right = (set(each.pictures) for each in user.dialog.findChildren(FaceStrip))
        assert left and left <= pictures["01"] and right and right <= pictures["02"]
        user.click(answer)
        user.until(lambda: user.session.idle)
    user.has(*EVERYONE[1:])
    user.until(user.window.people.isVisible)
    assert [each.name for each in other.visits()] == ["02"]


def test_moving_can_make_a_person_and_offers_the_likeliest_first(enrolled, other, launch):
    user = launch()
    user.until(lambda: user.session.engine)
    user.open_person("Ada")
    user.click_item(user.window.person.samples.grid, 0)
    user.click("Move to…")
    user.type("Search people", "Zoe")
    user.click("New person: Zoe")
    user.has(*EVERYONE, "Zoe")

    user.open_person("Zoe")
    user.click("Merge…")
    user.until(lambda: user.dialog)
    assert user.dialog.findChild(QListWidget).item(0).text() == "Ada"
    user.pick("Ada", "Merge")  # the same face, so there is no further question
    user.has(*EVERYONE)


def test_recordings_are_told_apart_and_can_be_removed(enrolled, other, launch):
    first, second = samples_of(other, "01"), samples_of(other, "02")
    other.merge(other.named("02").id, other.named("01").id, insisted=True)
    user = launch()
    user.open_person("01")
    pane = user.window.person.samples
    everything, *recordings = pane.recordings.tiles.tiles
    assert everything.title == "All recordings" and not user.button("Remove recording")
    for tile, samples in zip(recordings, (first, second), strict=True):
        assert tile.sample in samples and tile.lines[0] == f"{len(samples)} samples"
    assert recordings[0].title != recordings[1].title and ":" in recordings[0].title

    user.click_item(pane.recordings, 2)
    assert [tile.sample for tile in pane.grid.tiles.tiles] == second
    user.click("Remove recording")
    user.until(lambda: [tile.sample for tile in pane.grid.tiles.tiles] == first)


@pytest.mark.parametrize("how", ["Delete…", "Remove recording"])
def test_losing_a_person_asks_first(demo, launch, how):
    user = launch()
    user.open_person("Sample B")
    user.click(how)
    user.click("Cancel")
    user.until(lambda: user.session.idle)
    assert len(user.session.people) == 3
    user.click(how)
    user.click("Delete")
    user.has("Sample A", "Sample C")
    user.click("Undo")
    user.has("Sample A", "Sample B", "Sample C")


def test_a_persons_page(enrolled, other, launch):
    user = launch()
    user.open_person("Ada")
    page = user.window.person
    user.until(lambda: page.profile.stable_space)
    profile = page.profile
    grid = page.samples.grid
    assert len(profile.ring) >= 4 and len(profile.confused_with) == 3
    reach = {"Ada": [], "Other people": []}
    for dot in page.facts.plot.dots:
        reach[dot.group].append(abs(complex(dot.x, dot.y)))
    assert np.median(reach["Ada"]) < min(reach["Other people"])

    assert not any(each.isdigit() for each in page.facts.confused.reading(-0.46))
    user.click("Show the numbers")
    assert "0.46" in page.facts.confused.reading(-0.46)
    other.change_settings(strictness="strict")
    user.until(lambda: page.profile.threshold > profile.threshold)

    user.click("Least typical first")
    user.click_item(grid, 0)
    oddest = max(profile.oddness, key=profile.oddness.get)
    assert grid.selected_samples() == [oddest]
    user.click("Use as portrait")
    user.until(lambda: page.profile.person.portrait == oddest)
    user.click("Remove 1 sample")
    user.until(lambda: page.profile.person.samples == profile.person.samples - 1)

    user.click("Rename…")
    user.type("Rename", "<b>One")
    user.click("Rename")
    user.until(lambda: page.name.text() == "<b>One")
    assert page.name.textFormat() == Qt.TextFormat.PlainText


def test_the_map_puts_a_double_with_their_original(enrolled, other, launch):
    other.move_samples(samples_of(other, "02")[::2], NewPerson("Twin"))
    user = launch()
    user.click("People")
    user.click("Map")
    plot = user.window.people.map
    user.until(lambda: plot.dots)
    places = {
        dot.group: complex(*place) for dot, place in zip(plot.dots, plot.places(), strict=True)
    }
    gaps = {name: abs(places[name] - places["Twin"]) for name in EVERYONE}
    assert min(gaps, key=gaps.get) == "02"

    spot = QPoint(*plot.places()[0].round().astype(int).tolist())
    user.qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=spot)
    user.until(user.window.person.samples.grid.selected_samples)
    assert user.window.person.name.text() == "01"


def test_a_large_gallery_loads_only_the_portraits_in_view(workspace, launch):
    takes = [made_up(number, 1) for number in range(60)]
    workspace.save_all(
        [Draft(workspace.engine, f"No. {n}", None, [t]) for n, t in enumerate(takes)]
    )
    user = launch()
    user.click("People")
    page = user.window.people
    images = user.session.thumbnails.images
    user.until(lambda: images and user.session.idle)
    assert len(page.grid.tiles.tiles) == 60 and len(images) < 30
    user.qtbot.keyClicks(page.search, "no. 59")
    assert [tile.title for tile in page.grid.tiles.tiles] == ["No. 59"]
    user.until(lambda: page.grid.tiles.tiles[0].sample in images)


def test_an_import_asks_before_it_brings_back_someone_deleted(demo, launch, choosing, tmp_path):
    user = launch()
    choosing(tmp_path / "all.zip")
    user.click("People")
    user.click("Export…")
    user.is_told("Exported")
    user.open_person("Sample C")
    user.click("Delete…")
    user.click("Delete")
    user.has("Sample A", "Sample B")
    user.click("Import…")
    user.reads("all.zip has Sample C, who was deleted here.")
    user.press(Qt.Key.Key_Return)
    user.is_told("Left out Sample C")
    user.has("Sample A", "Sample B")
    user.click("Import…")
    user.click("Bring them back")
    user.has("Sample A", "Sample B", "Sample C")


def test_search_finds_a_name_without_its_accents(workspace, launch):
    for number, name in enumerate(("Zoë Müller", "Łukasz O’Neil", "Ben")):
        add(workspace, name, made_up(number, 1))
    user = launch()
    user.click("People")
    page = user.window.people
    for typed, name in (("zoe", "Zoë Müller"), ("oneil lukasz", "Łukasz O’Neil")):
        page.search.setText(typed)
        user.until(lambda name=name: [tile.title for tile in page.grid.tiles.tiles] == [name])
    page.search.clear()
    user.open_person("Ben")
    user.click("Merge…")
    user.type("Search people", "muller")
    assert user.dialog.findChild(Portraits).chosen.name == "Zoë Müller"


def test_no_reader_of_qt_runs_beside_the_window(demo, launch, monkeypatch):
    """One that probes its plugins there can wait for ever on a lock that the window holds."""
    threads = []
    monkeypatch.setattr(QImage, "fromData", lambda *_: threads.append(current_thread()))
    user = launch()
    user.click("People")
    images = user.session.thumbnails.images
    user.until(lambda: threads or len(images) == 3)
    assert not threads and {each.width() for each in images.values()} == {SIDE}
