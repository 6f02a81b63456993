import asyncio
import sqlite3
import threading
from contextlib import closing
from random import Random

import pytest

from hoistway.kept_calls import KeptCalls, default_path
from hoistway.realtime import lamp_promise
from hoistway.realtime.lamp_promise import LampPromise
from hoistway.testing.lift import Lift
from hoistway.testing.virtual_bench import VirtualBench
from lift_model import signals as s
from lift_model.errors import BadInput, HoistwayError
from tests.integration.rigs import rig_building

BUILDING = rig_building()
CALLS = [s.HallButton(0, 4, s.DOWN), s.CarButton(0, 2), s.Keypad(0, 1, 5, 77, 0)]


@pytest.fixture
def path(tmp_path):
    with KeptCalls(tmp_path / "new folder" / "calls", BUILDING) as kept:
        kept.save(CALLS)
    return kept.path


def restored(path, building=BUILDING):
    with KeptCalls(path, building) as kept:
        return kept.restored


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def test_calls_come_back_oldest_first_however_often_it_is_opened(path):
    assert [restored(path), restored(path)] == [CALLS, CALLS]


def test_other_timings_are_the_same_building(path):
    assert restored(path, rig_building({"doors.dwell_s": 9})) == CALLS


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.write_text("my shopping list\n" * 20), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: change(path, "UPDATE kept SET format = 3"), "format 3"),
        (lambda path: change(path, "UPDATE kept SET building = 'x'"), "another building"),
        (lambda path: change(path, "UPDATE kept SET calls = 'CB 0 99 1'"), "damaged"),
        (lambda path: change(path, "UPDATE kept SET calls = 'MO 0 1 2'"), "damaged"),
        (lambda path: change(path, "ALTER TABLE kept RENAME TO recipes"), "damaged"),
    ],
)
def test_an_unusable_file_is_set_aside_untouched_and_the_lift_starts(path, spoil, reason, caplog):
    for number in (1, 2):
        spoil(path)
        spoiled = path.read_bytes()
        assert restored(path) == []
        assert path.with_name(f"calls.aside-{number}").read_bytes() == spoiled
    assert reason in caplog.text


def test_a_building_file_given_by_mistake_is_refused_and_stays_where_it_is(tmp_path):
    building = tmp_path / "lift.toml"
    building.write_text("[cars]\ncount = 2\n")
    with pytest.raises(BadInput, match="is not a file of kept calls"):
        restored(building)
    assert building.read_text() == "[cars]\ncount = 2\n"


def test_random_damage_never_stops_the_lift(path):
    good, random = path.read_bytes(), Random(1)
    used = [place for place, byte in enumerate(good) if byte]
    for _ in range(40):
        damaged = bytearray(good)
        damaged[random.choice(used)] = random.randrange(256)
        path.write_bytes(damaged)
        with KeptCalls(path, BUILDING) as kept:
            kept.save(CALLS)
        assert restored(path) == CALLS


def test_two_controllers_cannot_share_a_file(path):
    with KeptCalls(path, BUILDING), pytest.raises(HoistwayError, match="Another controller"):
        restored(path)


def test_a_place_that_cannot_hold_the_file_is_bad_input(path):
    for place in (path.parent, path / "below a file"):
        with pytest.raises(BadInput, match="Cannot keep calls"):
            restored(place)


def test_each_rig_has_a_default_file_of_its_own_whatever_its_name():
    building = rig_building({"name": "../../Lift #1"})
    one, two = default_path(building, ["COM3"]), default_path(building, ["COM4"])
    assert one != two
    assert one.parent == default_path(BUILDING, ["COM3"]).parent


def test_a_scenarios_restart_keeps_a_latched_fault_as_a_real_one_does():
    with Lift(VirtualBench(BUILDING)) as lift:
        lift.inject("motor_stalled")
        lift.press_car(2)
        lift.run_until(lift.mode("fault"))
        lift.clear("motor_stalled")
        lift.restart_controller()
        lift.wait(60)
        lift.keep(lift.mode("fault"), for_s=1)
        lift.reset()
        lift.run_until(lift.door_open(2))


class SlowDisk:
    """A save takes until the test allows it."""

    path, restored, saved, full = "calls", (), None, False

    def __init__(self):
        self.begun, self.allow = threading.Semaphore(0), threading.Semaphore(0)

    def save(self, calls):
        self.begun.release()
        assert self.allow.acquire(timeout=30)
        if self.full:
            self.full = False
            raise sqlite3.OperationalError("disk is full")
        self.saved = list(calls)


LIT, DARK, GO = s.CarLamp(0, 2, True), s.CarLamp(0, 2, False), s.Drive(0, s.UP, 2)


@pytest.fixture
async def saving():
    disk, woken = SlowDisk(), asyncio.Event()
    promise = LampPromise(disk, woken.set)
    task = asyncio.create_task(promise.keep_saving())
    yield disk, promise, woken
    disk.allow.release(10)
    task.cancel()


async def test_the_drive_goes_at_once_and_the_lamp_after_the_save(saving):
    disk, promise, woken = saving
    assert promise.let_through([LIT, GO]) == [GO]
    await asyncio.to_thread(disk.begun.acquire)
    assert promise.let_through([]) == []
    disk.allow.release()
    await woken.wait()
    assert (disk.saved, promise.let_through([])) == ([s.CarButton(0, 2)], [LIT])
    assert promise.let_through([LIT, DARK]) == [LIT, DARK]


async def test_a_lamp_lit_again_while_its_call_is_being_removed_waits_for_another_save(saving):
    disk, promise, woken = saving
    promise.let_through([LIT])
    disk.allow.release()
    await woken.wait()
    promise.let_through([DARK])
    await asyncio.to_thread(lambda: [disk.begun.acquire() for _ in range(2)])
    assert promise.let_through([LIT]) == []
    disk.allow.release()
    await asyncio.to_thread(disk.begun.acquire)
    assert (disk.saved, promise.let_through([])) == ([], [])


async def test_with_a_full_disk_the_lamp_stays_dark_until_a_save_works(saving, caplog, monkeypatch):
    monkeypatch.setattr(lamp_promise, "RETRY_S", 0)
    disk, promise, woken = saving
    disk.full = True
    promise.let_through([LIT])
    disk.allow.release()
    await asyncio.to_thread(lambda: [disk.begun.acquire() for _ in range(2)])
    assert promise.let_through([]) == []
    assert "disk is full" in caplog.text
    disk.allow.release()
    await woken.wait()
    assert promise.let_through([]) == [LIT]
