"""The side of a person's page: their details, coverage, look-alikes and their stable space."""

from PySide6.QtWidgets import QWidget

from stableface.app.gui.thumbnails import Thumbnails
from stableface.app.gui.widgets.basics import label
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, row, scrolling
from stableface.app.gui.widgets.ring import CoverageRing
from stableface.app.gui.widgets.scatter import Scatter
from stableface.app.gui.widgets.stability_bars import StabilityBars
from stableface.app.insights.face_space import Profile
from stableface.enrollment.coverage import WELL_COVERED


class PersonFacts(Panel):
    def __init__(self, thumbnails: Thumbnails, details: QWidget) -> None:
        super().__init__(role="card")
        self.setMinimumWidth(290)
        self.setMaximumWidth(400)
        self.ring = CoverageRing()
        self._advice = label(role="muted")
        self.confused = StabilityBars()
        self.verdict = label(role="muted")
        self.plot = Scatter("Stable space", thumbnails, about_origin=True)
        self.plot.setMinimumHeight(200)
        about_plot = label("Their own samples gather at the centre, and others' scatter.", "muted")
        poses = column(STRETCH, label("Head poses", "strong"), self._advice, STRETCH, gap=0)
        parts = column(
            details,
            row(self.ring, poses),
            label("Most like", "strong"),
            self.verdict,
            self.confused,
            row(self.confused.link, STRETCH),
            label("Stable space", "strong"),
            about_plot,
            self.plot,
            margin=10,
            gap=6,
            grow=self.plot,
        )
        self.setLayout(column(scrolling(parts), margin=3))

    def show_profile(self, profile: Profile, ready: bool) -> None:
        self.ring.covered = profile.ring
        self.ring.update()
        self._advice.setText(_advice(profile) if ready else "Recognition isn't ready yet.")
        self.verdict.setText(_verdict(profile))
        self.confused.show_scores(profile.confused_with, profile.threshold)
        self.plot.show_dots(profile.stable_space)


def _advice(profile: Profile) -> str:
    if not profile.stable_space:
        return "This engine finds no face here. Record them again."
    if len(profile.ring) < WELL_COVERED:
        return "Recording more, with the head turned, will help."
    return "Well covered."


def _verdict(profile: Profile) -> str:
    if not profile.confused_with:
        return "Nobody else is enrolled." * bool(profile.stable_space)
    name, stability = profile.confused_with[0]
    if stability > profile.threshold:
        return f"Could be mistaken for {name}."
    return "Their usual face fits nobody else."
