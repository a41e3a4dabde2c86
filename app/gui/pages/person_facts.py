"""The side of a person's page: coverage, look-alikes and their stable space."""

from PySide6.QtWidgets import QFrame

from app.gui.widgets.basics import column, label, row
from app.gui.widgets.ring import CoverageRing
from app.gui.widgets.scatter import Scatter
from app.gui.widgets.stability_bars import StabilityBars
from app.gui.widgets.thumbnails import Thumbnails
from app.workspace.insights import Profile


class PersonFacts(QFrame):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(320)
        self.ring, self._advice = CoverageRing(), label(role="muted")
        self.confused, self._alone = StabilityBars(), label("Nobody else is enrolled.", "muted")
        self.plot = Scatter("Stable space", thumbnails, about_origin=True)
        self.plot.setToolTip("Their own samples gather at the centre, and other people's scatter.")
        coverage = row(
            self.ring, column(label("Head poses", "heading"), self._advice, gap=0), gap=12
        )
        self.setLayout(
            column(
                coverage,
                label("Most easily confused with", "heading"), self.confused, self._alone,
                label("Stable space", "heading"), self.plot,
                margin=14, gap=8,
            )
        )  # fmt: skip

    def show_profile(self, profile: Profile) -> None:
        self.ring.covered = profile.ring
        self.ring.update()
        if not profile.stable_space:
            self._advice.setText("This engine finds no face here. Record them again.")
        elif len(profile.ring) < 6:
            self._advice.setText("Recording more, with the head turned, will help.")
        else:
            self._advice.setText("Well covered.")
        self.confused.show_scores(profile.confused_with, profile.threshold)
        self._alone.setVisible(bool(profile.stable_space) and not profile.confused_with)
        self.plot.show_dots(profile.stable_space)
