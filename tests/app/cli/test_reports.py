import pytest

from stableface.app.cli.reports import Timeline
from stableface.app.recognition.seen import SeenFace
from stableface.core.detection import Box
from stableface.core.tracks.reasons import Reason

BOX = Box(0, 0, 50, 50)
ADA, STRANGER = SeenFace(1, BOX, None, "id", "Ada"), SeenFace(1, BOX, Reason.NO_MATCH)
PRINT = SeenFace(1, BOX, Reason.SPOOF)
LOOKING, PORTRAIT = SeenFace(1, BOX, Reason.LOOKING), SeenFace(1, BOX, Reason.FURNITURE)


@pytest.mark.parametrize(
    ("step", "views", "lines"),
    [
        (0.5, [None, None], ["no faces"]),
        (0.5, [STRANGER, None], ["Unknown, briefly"]),
        (0.5, [STRANGER, ADA, None, ADA], ["Ada from 0.5 s to 1.5 s"]),
        (0.5, [ADA, None, None, ADA], ["Ada from 0.0 s to 0.0 s", "Ada from 1.5 s to 1.5 s"]),
        (0.5, [PRINT] * 3, ["Photo or screen from 0.0 s to 1.0 s"]),
        (0.5, [LOOKING] * 3 + [PORTRAIT] * 3, ["Portrait from 1.5 s to 2.5 s"]),
        (5, [ADA, ADA, None, ADA], ["Ada from 0.0 s to 5.0 s", "Ada from 15.0 s to 15.0 s"]),
    ],
)
def test_a_timeline_has_a_line_a_stay(capsys, step, views, lines):
    timeline = Timeline("clip", live=False)
    for index, face in enumerate(views):
        timeline.add(index * step, [face] if face else [])
    timeline.close()
    assert capsys.readouterr().out.splitlines() == [f"clip: {line}" for line in lines]
