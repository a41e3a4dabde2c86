import itertools

import pytest


@pytest.fixture(autouse=True)
def same_made_up_faces_in_any_order(monkeypatch):
    monkeypatch.setattr("tests.enrollment.made_up._draws", itertools.count(10_000))
