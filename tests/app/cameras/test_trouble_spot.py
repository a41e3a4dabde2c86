from stableface.app.cameras.trouble_spot import TroubleSpot
from stableface.core.detection import Box

TELEVISION = [Box(900, 100, 80, 80), Box(950, 120, 60, 60), Box(880, 90, 90, 90)]
ELSEWHERE = Box(100, 300, 80, 80)


def alarms(faces, every=60, trouble=None):
    trouble = trouble or TroubleSpot()
    for count, face in enumerate(faces):
        trouble.alarm(face, count * every)
    return trouble


def test_three_alarms_in_one_place_mark_it_and_no_other():
    assert not alarms([*TELEVISION[:2], ELSEWHERE]).box
    spot = alarms([ELSEWHERE, *TELEVISION]).box
    assert all(spot.covers(each) == 1 for each in TELEVISION) and not spot.covers(ELSEWHERE)


def test_a_caller_now_and_then_marks_nothing():
    assert not alarms(TELEVISION * 3, every=5000).box


def test_the_place_where_enrolled_people_arrive_is_no_trouble():
    trouble = alarms(TELEVISION)
    trouble.arrival(ELSEWHERE)
    assert trouble.box
    trouble.arrival(TELEVISION[0])
    assert not alarms(TELEVISION[:2], trouble=trouble).box
