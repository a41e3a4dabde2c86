import json
import re

import numpy as np
import pytest

from app.cli.evaluation import STRANGER, Rates, Trial, summarise
from core.arrays import floats
from tests.helpers import generated, save


def test_the_figures_of_a_known_trial():
    rows = [[0.6, 0.1, 0], [0.3, 0.5, 0], [0.3, 0.2, 0.1], [-np.inf] * 3, [0.4, 0, 0], [0.1, 0, 0]]
    trial = Trial("ABC", np.array([0, 0, 2, 1, STRANGER, STRANGER]), floats(rows))
    report = summarise(trial, threshold=0.35)
    assert (report.ranks, report.without_a_face) == ([25, 50, 75], 1)
    assert report.as_shipped == Rates(25, 25, 50)
    assert report.curve == [Rates(25, 25, 0), Rates(25, 50, 50)]
    assert [tuple(each.values()) for each in report.confusions] == [("A", "B", 1), ("C", "A", 1)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for face, name in enumerate("ABC"):
        for moment in range(4):
            part = "enroll" if moment else "probe"
            save(folder / part / name / f"{moment}.jpg", generated(face, moment=moment))
    save(folder / "strangers" / "1.jpg", generated(3))
    return folder


@pytest.mark.parametrize(
    ("measure", "space"), [("ISS1", "sga"), ("iss2", "sga"), ("ISS3", "lpp"), ("ISS4", "udp")]
)
def test_every_measure_and_space(stableface, folder, home, measure, space):
    options = "--engine", "classic", "--measure", measure, "--space", space, "--json"
    report = json.loads(stableface("evaluate", folder, *options).out)
    assert (report["ranks"], report["strangers"], report["as_shipped"]) == ([100] * 3, 1, None)
    assert not home.exists()


def test_the_table_and_the_plot(stableface, folder, tmp_path):
    table = stableface("evaluate", folder, "--engine", "classic", "--plot", tmp_path / "p.png").out
    assert "rank 1: 100.00%" in table and re.search(r"as shipped +0.00% +[1-9]\S+% +0.00%", table)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert "has no enroll/" in stableface("evaluate", tmp_path, "--engine", "classic", status=1).err
