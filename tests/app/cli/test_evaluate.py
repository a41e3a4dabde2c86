import json
import re
import sys
from dataclasses import astuple, replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from stableface.app.evaluation.plot import draw
from stableface.app.evaluation.report import (
    STRANGER,
    CloseStranger,
    Rates,
    Report,
    Trial,
    summarise,
)
from stableface.core.arrays import floats
from stableface.models.engines.spec import EngineSpec, shipped_spec
from tests.helpers import generated, save

CALIBRATION = replace(shipped_spec("classic").calibration, threshold=0.35)
CLASSIC = "--engine", "classic"


def trial(truth, rows, strangers_given=True):
    photos = [f"{n}.jpg" for n in range(len(rows))]
    return Trial("ABC", photos, np.array(truth), floats(rows), strangers_given)


def test_the_figures_of_a_known_trial():
    rows = [[0.6, 0.1, 0], [0.1, 0.5, 0], [0.3, 0.2, 0.1], [-np.inf] * 3, [0.1, 0, 0], [0, 0.4, 0]]
    report = summarise(trial([0, 0, 2, 1, STRANGER, STRANGER], rows), CALIBRATION)
    assert (report.ranks, report.without_a_face) == ([25, 50, 75], 1)
    assert report.as_shipped == Rates(25, 25, 50, threshold=0.35)
    assert report.curve == [Rates(25, 25, 0, threshold=0.4), Rates(25, 50, 50, threshold=0.1)]
    assert [*map(astuple, report.confusions)] == [("A", "B", 1), ("C", "A", 1)]
    assert report.closest_strangers == [
        CloseStranger("5.jpg", "B", 0.4, named=True),
        CloseStranger("4.jpg", "A", 0.1, named=False),
    ]


def test_every_stranger_who_was_named_is_listed_and_few_others():
    strangers = [[0, 0, top] for top in (0.1, 0.4, 0.5, 0.6, 0.7, 0.8, 0.2)]
    report = summarise(trial([0] + [STRANGER] * 7, [[1, 0, 0], *strangers]), CALIBRATION)
    assert [each.stability for each in report.closest_strangers] == [0.8, 0.7, 0.6, 0.5, 0.4]


def test_probes_stand_in_for_strangers_though_somebody_could_not_be_enrolled():
    rows = [[0.9, 0.5, 0], [0, 0.9, 0.1], [0.2, 0, 0]]
    report = summarise(trial([0, 1, STRANGER], rows, strangers_given=False), CALIBRATION)
    assert (report.strangers, report.as_shipped.strangers_named) == (3, 33.33)
    assert report.closest_strangers[0] == CloseStranger("0.jpg", "B", 0.5, named=True)


def test_swept_thresholds_are_on_the_scale_of_the_shipped_one():
    crowded = trial([0, STRANGER], [[0.9, 0, 0], [0.36, 0.3, 0.3]])
    report = summarise(crowded, CALIBRATION)
    assert report.as_shipped.strangers_named == 0 and report.curve[0].threshold < 0.35
    assert summarise(crowded, None).curve[0].threshold == 0.36


def test_strangers_without_a_face_give_no_threshold():
    report = summarise(trial([0, STRANGER], [[0.6, 0, 0], [-np.inf] * 3]), CALIBRATION)
    assert (report.curve, report.closest_strangers) == ([], [])


@pytest.mark.parametrize("lowest", [0, 12.5, 99.2, 100])
def test_the_axis_holds_every_point_and_stays_within_100(lowest):
    curve = [Rates(lowest, 0, 0, 0.5), Rates(100, 0, 50, 0.1)]
    report = Report(2, 2, 0, 2, False, [100, 100, 100], [], None, curve, [], [])
    bottom, top = draw("", report).axes[1].get_ylim()
    assert 0 <= bottom <= lowest and bottom < top == 100


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for face, name in enumerate("ABC"):
        for moment in range(4):
            part = "enroll" if moment else "probe"
            save(folder / part / name / f"{moment}.jpg", generated(face, moment=moment))
    save(folder / "strangers" / "other.jpg", generated(3))
    save(folder / "strangers" / "double.jpg", generated(1, moment=2))
    return folder


@pytest.mark.parametrize(
    ("measure", "space"), [("ISS1", "sga"), ("iss2", "sga"), ("ISS3", "lpp"), ("ISS4", "udp")]
)
def test_every_measure_and_space(stableface, folder, home, measure, space):
    options = *CLASSIC, "--measure", measure, "--space", space, "--json"
    report = json.loads(stableface("evaluate", folder, *options).out)
    assert (report["ranks"], report["strangers"], report["as_shipped"]) == ([100] * 3, 2, None)
    assert report["closest_strangers"][0]["closest"] == "B"
    assert not home.exists()


def test_the_table_names_thresholds_and_strangers(stableface, folder):
    table = stableface("evaluate", folder, *CLASSIC).out
    assert "rank 1: 100.00%" in table
    assert re.search(r"as shipped +0\.\d{4} +50.00% +[1-9]\S+% +0.00%", table)
    assert re.search(r"swept +0\.\d{4} +0.00%", table)
    assert re.search(r"Strangers who were named:\n  \S+double.jpg as B: 0\.\d+\n[^ ]", table)


def test_folds_never_train_on_their_probes(stableface, folder, monkeypatch):
    trained = []
    train = EngineSpec.train

    def watched(spec, faces):
        trained.append((subnet := train(spec, faces), faces))
        return subnet

    monkeypatch.setattr(EngineSpec, "train", watched)
    options = *CLASSIC, "--folds", 3, "--measure", "ISS1", "--p", 50, "--m", 20, "--json"
    report = json.loads(stableface("evaluate", folder / "enroll", *options).out)
    assert (report["people"], report["probes"], report["folds"]) == (3, 9, [100] * 3)
    assert (report["p"], report["m"], report["as_shipped"]) == (50, 20, None)
    assert [(subnet.weights.shape, len(faces)) for subnet, faces in trained] == [((20, 50), 2)] * 9
    uses = np.unique(np.vstack([faces for _, faces in trained]), axis=0, return_counts=True)[1]
    assert uses.tolist() == [2] * 9


def test_someone_with_one_photo_counts_as_a_stranger(stableface, tmp_path):
    for face, name, moments in [(0, "A", 2), (1, "B", 3), (2, "C", 1), (3, "strangers", 2)]:
        for moment in range(moments):
            save(tmp_path / "all" / name / f"{moment}.jpg", generated(face, moment=moment))
    outcome = stableface("evaluate", tmp_path / "all", *CLASSIC, "--folds", 5, "--json")
    report = json.loads(outcome.out)
    assert (report["people"], report["probes"], report["strangers"]) == (2, 5, 3)
    assert "C counts as a stranger" in outcome.err and report["as_shipped"]


@pytest.mark.parametrize(
    ("part", "options", "words"),
    [
        ("probe", (), "pass --folds 3"),
        ("", ("--folds", 3), "already split"),
        ("probe", ("--folds", 3), "two usable photos"),
        ("", ("--p", 5000), "Lower --p"),
        ("", ("--p", 20, "--m", 20), "--m below 20"),
        ("", ("--plot", "p.gif"), "Use .png"),
    ],
)
def test_bad_input_is_explained(stableface, folder, part, options, words):
    assert words in stableface("evaluate", folder / part, *CLASSIC, *options, status=1).err


def test_without_matplotlib_a_plot_is_refused_before_the_work(stableface, folder, monkeypatch):
    monkeypatch.delitem(sys.modules, "stableface.app.evaluation.plot")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = stableface("evaluate", folder, *CLASSIC, "--plot", "plot.png", status=1)
    assert ".[plot]" in outcome.err and not outcome.out


def test_plots_replace_a_file_only_when_told_to(stableface, folder, tmp_path, monkeypatch):
    command = "evaluate", folder / "enroll", *CLASSIC, "--folds", 3, "--plot"
    png, svg, pdf = (tmp_path / f"plot.{suffix}" for suffix in ("png", "svg", "PDF"))
    png.write_text("a photo")
    monkeypatch.setattr("click.confirm", lambda *_, **__: False)
    assert not stableface(*command, png, status=1).out
    assert png.read_text() == "a photo"

    for path in (png, svg, pdf):
        stableface(*command, path, "--yes")
    with Image.open(png) as image:
        assert (np.array(image.convert("RGB")) == (0x0B, 0x7A, 0x6B)).all(axis=2).mean() > 0.05
    words = {each.strip() for each in ElementTree.parse(svg).getroot().itertext()}
    assert {"rank 1", "named right, %"} <= words
    assert max(int(each) for each in words if each.isdecimal()) == 100
    assert pdf.read_bytes().startswith(b"%PDF")
