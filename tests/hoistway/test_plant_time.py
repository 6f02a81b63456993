from hoistway.realtime.clock import LiftClock, PlantTime


def following():
    """The controller's own clock moves only when it is set."""
    clock = LiftClock(0, speed=0)
    time = PlantTime(clock)
    time.tell("plant", 50_000, was_owed_commands=False)
    return clock, time


def test_the_controller_keeps_up_with_a_plant_but_runs_only_a_second_ahead():
    clock, time = following()
    time.tell("plant", 53_000, was_owed_commands=False)
    assert time.follow() == 3000
    clock.set(60_000, 0)
    assert time.follow() == 4000
    time.forget("plant")
    clock.set(60_000, 0)
    assert time.follow() == 60_000


def test_the_time_that_a_command_spends_on_the_link_does_not_count():
    clock, time = following()
    clock.set(30_000, 0)
    time.tell("plant", 80_000, was_owed_commands=True)
    assert time.follow() == 0
    time.tell("plant", 83_000, was_owed_commands=False)
    assert time.follow() == 3000


def test_of_two_plants_the_slower_sets_the_pace():
    _, time = following()
    time.tell("other", 0, was_owed_commands=False)
    time.tell("other", 9000, was_owed_commands=False)
    time.tell("plant", 52_000, was_owed_commands=False)
    assert time.follow() == 2000
