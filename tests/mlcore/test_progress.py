from mlcore.progress import Pace


def seconds_left(*reports):
    """After these pairs of the time and the share done."""
    clock = iter([0, *(time for time, _ in reports)])
    pace = Pace(clock.__next__)
    for _, share in reports:
        pace.note(share)
    return pace.seconds_left()


def test_the_time_before_the_first_share_says_nothing_of_the_rest():
    assert seconds_left((1, 0), (60, 0.25)) is None
    assert seconds_left((1, 0), (60, 0.25), (70, 0.5)) == 20


def test_a_new_stage_has_a_pace_of_its_own():
    assert seconds_left((1, 0.5), (2, 1), (3, 0.25), (103, 0.5)) == 200
