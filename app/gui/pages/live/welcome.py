"""In place of "Here now" while nobody is enrolled: what Stableface is for, and how to begin."""

from collections.abc import Callable

from stableface.app.gui.widgets.basics import button, label
from stableface.app.gui.widgets.layouts import STRETCH, Panel, column, scrolling

WHAT = (
    "It learns a face from a minute of video or a photo, and then names that person on any later "
    "day. Everyone else is Unknown. If you like, it also tells who came and went."
)
PRIVACY = "There is no account and no cloud. Nothing is kept of anyone until you ask for it."


class Welcome(Panel):
    def __init__(self, enrol: Callable[[], object], add_folder: Callable[[], object]) -> None:
        super().__init__(role="card", width=300)
        words = column(
            label("Welcome to Stableface", "heading"),
            label(WHAT),
            column(label("Faces stay on this computer", "strong"), label(PRIVACY), gap=2),
            label("Start with yourself. It takes about a minute.", "muted"),
            button("Enrol the first person", enrol, "primary"),
            button("Add a folder of people…", add_folder),
            STRETCH,
            gap=10,
        )
        self.setLayout(column(scrolling(words), margin=14))
