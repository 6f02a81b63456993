import pickle

import pytest

from lift_model.building import Building
from lift_model.errors import BadInput
from lift_model.shape import fits
from lift_model.signals import DOWN, UP, CarButton, Drive, FloorSensor, HallButton, Keypad

TOWER = Building(
    {
        "building": {"floors": ["B1", "G", *range(1, 13)], "entrances": ["G"], "population": 40},
        "cars": {"count": 4, "capacity": 13},
        "motion": {"speed_m_s": 2.0, "acceleration_m_s2": 1.0},
    },
    "tower.toml",
)


def test_floors_are_found_by_label_however_it_is_typed():
    assert [TOWER.floors.index(label) for label in ("B1", "g", 1, "12", 4.0)] == [0, 1, 2, 13, 5]


def test_defaults_put_cars_at_the_entrance_and_people_on_the_other_floors():
    assert {car.home for car in TOWER.cars} == {1}
    assert TOWER.population == (40, 0, *[40] * 12)


def test_timers_and_physics_give_the_same_motion():
    timed = {"per_floor_s": 1.75, "accelerate_s": 1.0, "decelerate_s": 1.0}
    assert TOWER.changed({"motion": timed}).cars[0].drive == TOWER.cars[0].drive


def test_the_way_down_may_override_a_quantity_in_the_other_style():
    car = TOWER.changed({"motion.down.per_floor_s": 3.5}).cars[0]
    # 14 m at 2 m/s and then at 1 m/s, each losing v/a to the ramps.
    assert (car.run_s(0, 4), car.run_s(4, 0)) == pytest.approx((9, 15))


def test_cars_with_the_same_floors_form_a_zone():
    zoned = TOWER.changed(
        {"car.1-2.floors": ["B1..6"], "car.3-4.floors": ["G", "7..12"], "car.4.capacity": 20}
    )
    assert [[car.index for car in zone.cars] for zone in zoned.zones] == [[0, 1], [2, 3]]
    assert zoned.zones[1].floors == (1, 8, 9, 10, 11, 12, 13)
    assert [car.capacity for car in zoned.cars] == [13_000, 13_000, 13_000, 20_000]
    assert [zoned.zone_between(1, floor).index for floor in (7, 8)] == [0, 1]
    assert zoned.zone_between(2, 13) is None


def test_the_stated_limits_are_allowed():
    largest = {"building": {"floors": 250}, "cars.count": 64}
    assert (TOWER.changed(largest).floors.count, len(TOWER.changed(largest).cars)) == (250, 64)


def test_a_building_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(TOWER)).cars == TOWER.cars


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cars.home_floor": "L"}, 'cars.home_floor is "L", but the floors are B1, G, 1 ... 12.'),
        ({"cars.capacty": 8}, 'unknown key cars.capacty. Did you mean "capacity"?'),
        ({"door.open_s": 2}, 'unknown key door. Did you mean "doors"?'),
        ({"cars.speed_m_s": 2}, 'unknown key cars.speed_m_s. Did you mean "motion.speed_m_s"?'),
        ({"cars.speed": 2}, 'Did you mean "motion.speed_m_s"?'),
        ({"car.2.speed_m_s": 2}, 'Did you mean "car.2.motion.speed_m_s"?'),
        ({"traffic.population": 9}, 'Did you mean "building.population"?'),
        ({"dispatcher": "eta"}, 'unknown key dispatcher. Did you mean "control.dispatcher"?'),
        ({"building.name": "Tower"}, 'Did you mean "name", above the first section?'),
        ({"doors.open": 2}, 'Did you mean "open_s"?'),
        ({"cars.xyz": 2}, "Choose from count, capacity, home_floor."),
        ({"cars.count": 65}, "cars.count is 65, but it should be less than or equal to 64."),
        ({"cars.count": True}, "cars.count is true, but it should be a valid integer."),
        ({"building.floors": 10**9}, "building.floors is 1000000000, but it should be less than"),
        ({"building.floors": ["G", 1, "g"]}, 'building.floors has "g" twice.'),
        ({"building.floor_height_m": [3, 3]}, "has 2 heights, but 14 floors have 13 gaps."),
        ({"building.sensor_length_m": 4}, "sensors of floors 3.5 m apart would overlap."),
        ({"doors.open_s": float("nan")}, "doors.open_s is NaN, but it should be a finite number."),
        ({"motion.per_floor_s": 2}, "motion: give speed_m_s or per_floor_s, not both."),
        ({"motion.acceleration_m_s2": None}, "motion.acceleration_m_s2 is missing."),
        ({"motion": None}, "motion is missing."),
        ({"car.5.capacity": 8}, "[car.5] should name a car, or a range, from 1 to 4."),
        ({"car.2.floors": ["G"]}, "car.2.floors needs at least two floors."),
        ({"car.2.floors": [1, 2], "cars.home_floor": "G"}, "which car 2 does not serve."),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(settings, message):
    with pytest.raises(BadInput, match=r"^tower\.toml: ") as refusal:
        TOWER.changed(settings)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("signal", "is_there"),
    [
        (HallButton(0, 13, DOWN), True),
        (HallButton(0, 13, UP), False),
        (HallButton(1, 5, UP), False),
        (CarButton(3, 0), True),
        (CarButton(4, 0), False),
        (CarButton(-1, 0), False),
        (Keypad(0, 2, 2, 1), False),
        (FloorSensor(0, 14, True), False),
        (Drive(0, UP, 13), True),
        (Drive(0, 2, 13), False),
    ],
)
def test_a_signal_fits_only_if_the_building_has_what_it_names(signal, is_there):
    assert fits(signal, TOWER) is is_there
