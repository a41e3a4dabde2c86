"""The middle of a person's page: their recordings, and the samples of the chosen one."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import PureWindowsPath

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QListView, QWidget

from stableface.app.gui.pages.people.edits import Edits
from stableface.app.gui.session import Session
from stableface.app.gui.widgets.basics import button
from stableface.app.gui.widgets.grid import Grid, Shape, Tile
from stableface.app.gui.widgets.layouts import STRETCH, column, row
from stableface.app.gui.wording import day
from stableface.app.insights.face_space import Profile
from stableface.core.words import plural
from stableface.models.gallery.gallery import Recording


class SamplesPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._edits = Edits(self, session)
        self._profile: Profile | None = None
        self._listed: Sequence[str | None] = ()  # recordings' ids; None stands for them all
        self._doubted: Set[int] = set()
        self.recordings = Grid("Recordings", session.thumbnails, Shape.ROW)
        self.recordings.setFixedWidth(250)
        self.grid = Grid("Samples", session.thumbnails, Shape.PICTURE)
        self.grid.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self._odd_first = QCheckBox("Least typical first")
        self._as_portrait = button("Use as portrait", self._choose_portrait)
        self._move = button("Move to…", self._ask_move)
        self._remove = button("Remove recording", self._drop)
        actions = row(self._odd_first, STRETCH, self._as_portrait, self._move, self._remove)
        self.setLayout(column(row(self.recordings, self.grid), actions, gap=8))

        here = Qt.ShortcutContext.WidgetShortcut
        QShortcut(QKeySequence.StandardKey.Delete, self.grid, self._drop_selected, context=here)
        self.grid.selectionModel().selectionChanged.connect(self._enable)
        self.recordings.selectionModel().currentChanged.connect(self._show_samples)
        self.recordings.clicked.connect(self.grid.clearSelection)
        self._odd_first.toggled.connect(self._show_samples)

    def clear(self) -> None:
        self._profile = None
        self._listed = ()
        for view in (self.recordings, self.grid):
            view.show_tiles([])

    def show_profile(self, profile: Profile) -> None:
        chosen = self._recording
        self._profile = profile
        ids = [each.id for each in profile.recordings]
        self._listed = [None, *ids] if len(ids) > 1 else ids
        self._show_recordings(chosen)

    def mark(self, doubted: Set[int]) -> None:
        self._doubted = doubted
        self._show_recordings(self._recording)

    def select(self, samples: Sequence[int]) -> None:
        self._show_recordings(None)
        self.grid.select_samples(samples)

    @property
    def _recording(self) -> str | None:
        place = self.recordings.currentIndex().row()
        return self._listed[place] if 0 <= place < len(self._listed) else None

    def _show_recordings(self, chosen: str | None) -> None:
        if not (profile := self._profile):
            return
        person = profile.person
        doubted = {each.recording for each in profile.samples if each.id in self._doubted}
        tiles = _numbered([_tile(each, each.id in doubted) for each in profile.recordings])
        if len(tiles) > 1:
            counts = plural(person.samples, "sample"), plural(len(tiles), "recording")
            tiles.insert(0, Tile(person.portrait, "All recordings", counts))
        self.recordings.show_tiles(tiles)
        place = self._listed.index(chosen) if chosen in self._listed else 0
        self.recordings.setCurrentIndex(self.recordings.tiles.index(place))
        self._show_samples()

    def _show_samples(self) -> None:
        if not (profile := self._profile):
            return
        chosen = self._recording
        ids = [each.id for each in profile.samples if chosen in (None, each.recording)]
        if self._odd_first.isChecked():
            ids.sort(key=lambda sample: -profile.oddness.get(sample, 0))
        tiles = []
        for place, sample in enumerate(ids, start=1):
            doubted = sample in self._doubted
            badge = "check" if doubted else "portrait" * (sample == profile.person.portrait)
            tiles.append(Tile(sample, f"Sample {place}", (), badge, doubted))
        self.grid.show_tiles(tiles)
        self._enable()

    def _enable(self) -> None:
        selected = len(self.grid.selected_samples())
        self._as_portrait.setEnabled(selected == 1)
        self._remove.setText(f"Remove {plural(selected, 'sample') if selected else 'recording'}")
        for each in (self._move, self._remove):
            each.setEnabled(bool(selected or self._recording))

    @property
    def _subject(self) -> list[int]:
        """The selected samples, or else all of the chosen recording."""
        return self.grid.selected_samples() or [tile.sample for tile in self.grid.tiles.tiles]

    def _ask_move(self) -> None:
        assert self._profile
        self._edits.ask_move(self._profile.person, self._subject)

    def _drop(self) -> None:
        assert self._profile
        self._edits.remove(self._profile.person, self._subject)

    def _drop_selected(self) -> None:
        if self.grid.selected_samples():
            self._drop()

    def _choose_portrait(self) -> None:
        assert self._profile
        choose = self._session.workspace.choose_portrait
        (sample,) = self.grid.selected_samples()
        self._session.edit(partial(choose, self._profile.person.id, sample))


def _numbered(tiles: Sequence[Tile]) -> list[Tile]:
    """Recordings that were saved in the same minute must not read the same."""
    numbered = []
    seen = Counter[str]()
    for tile in tiles:
        seen[tile.title] += 1
        count = seen[tile.title]
        numbered.append(replace(tile, title=f"{tile.title} ({count})") if count > 1 else tile)
    return numbered


def _tile(recording: Recording, doubted: bool) -> Tile:
    source = recording.source
    if "://" not in source:
        source = PureWindowsPath(source).name or source  # it splits at both kinds of slash
    time = datetime.fromisoformat(recording.created).astimezone()
    lines = plural(recording.samples, "sample"), source
    title = f"{day(recording.created)}, {time:%H:%M}"
    return Tile(recording.portrait, title, lines, "check" * doubted, doubted)
