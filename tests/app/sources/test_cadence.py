import pytest

from stableface.app.sources.cadence import LONGEST_PATIENCE, Cadence


def patience(times):
    cadence = Cadence()
    for time in times:
        cadence.note(time)
    return cadence.patience(5)


@pytest.mark.parametrize(("gap", "seconds"), [(0.04, 5), (1, 5), (4, 10), (10, 25), (60, 25)])
def test_patience_follows_the_rate(gap, seconds):
    assert patience(gap * index for index in range(20)) == seconds


def test_a_first_burst_is_not_taken_for_the_rate():
    assert patience([]) == patience([0, 0.01, 0.02]) == LONGEST_PATIENCE


def test_one_hiccup_is_soon_forgotten():
    assert patience([0, *(9 + index / 10 for index in range(20))]) == 5
