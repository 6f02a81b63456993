"""One car's buttons, keys, load and link, and the change of mode that they bring about."""

from math import ceil

from controller.calls import Call
from controller.car import Car
from controller.context import Context
from controller.door import CLOSED, LOCKED
from controller.modes import Modes, Rule
from controller.supervision import Troubles
from controller.zone import Zone
from lift_model.alarms import LATCHED
from lift_model.building import CarSpec
from lift_model.signals import (
    NO_DIRECTION,
    CarLamp,
    DoorAction,
    Key,
    KeySwitch,
    Latch,
    Load,
    Mode,
    Online,
    Reset,
    Trouble,
)

# Load weighing passes hall calls from this share of the capacity, as is usual in the trade.
FULL_SHARE = 0.8

MODE_OF_KEY = {
    Key.STOP: Mode.STOPPED,
    Key.INDEPENDENT: Mode.INDEPENDENT,
    Key.OUT_OF_SERVICE: Mode.OUT_OF_SERVICE,
}


class Operation:
    def __init__(self, context: Context, spec: CarSpec, zone: Zone) -> None:
        self._context = context
        self._zone = zone
        self._troubles = Troubles(context, spec.index, self._trouble_changed)
        self._open_button_held = False
        self._full_load = ceil(FULL_SHARE * spec.capacity)
        self.car = Car(context, spec, zone, self._troubles)
        self.modes = Modes(context, self._apply)
        self.car.motion.came_online = self._join

    def press_door(self, action: DoorAction, is_held: bool) -> None:
        car = self.car
        if action is not DoorAction.OPEN:
            car.door.cut_dwell()
        elif car.errand is None:
            if car.motion.at_landing:
                car.door.open()
            self.hold_open_button(is_held)

    def hold_open_button(self, is_held: bool) -> None:
        self._open_button_held = is_held
        self._apply(self.modes.rule)

    def read_key(self, switch: KeySwitch) -> None:
        if switch.key is Key.STOP:
            self.car.sensed.stop_pressed = switch.on
        self.modes.set(MODE_OF_KEY[switch.key], switch.on)

    def read_load(self, report: Load) -> None:
        car = self.car
        sensed, load = car.sensed, report.load
        before, sensed.load = sensed.load, load
        if before is not None and load != before:
            car.door.busy_ms = now_ms = self._context.clock.now_ms
            self._zone.dispatcher.notice_load(now_ms, car, load - before)
        if (load >= self._full_load) != sensed.nearly_full:
            sensed.nearly_full = not sensed.nearly_full
            car.weigh()
        if (load > sensed.capacity) != sensed.overloaded:
            sensed.overloaded = not sensed.overloaded
            self._show_overload()

    def read_online(self, online: Online) -> None:
        car = self.car
        self.modes.set(Mode.OFFLINE, True)
        car.sensed.forget()
        car.weigh()
        car.motion.forget()
        car.door.forget()
        self._open_button_held = False
        self._show_overload()
        for mode in MODE_OF_KEY.values():
            self.modes.set(mode, False)
        if online.on:
            car.indicators.repeat()
            lamps = (CarLamp(car.index, floor, floor in car.car_calls) for floor in car.spec.floors)
            self._context.outbox.extend([*lamps, *self._troubles.active.values()])

    def reset(self, _: Reset) -> None:
        self._troubles.reset()

    def latch(self, latch: Latch) -> None:
        if latch.trouble in LATCHED:  # no reset would end any other
            self.car.motion.fail(latch.trouble, latch.floor)

    def recall(self, floor: int | None) -> None:
        """Go to this floor without stopping, or to the nearest that the car serves."""
        car = self.car
        if floor is None:
            car.errand = None
        else:
            nearest = min(car.spec.floors, key=lambda served: abs(served - floor))
            car.errand = Call(nearest, NO_DIRECTION, self._context.clock.now_ms, car.index)
            self._open_button_held = False
            self._context.outbox.extend(CarLamp(car.index, lit, False) for lit in car.car_calls)
            car.car_calls.clear()
            car.weigh()
        self.modes.set(Mode.FIRE_RECALL, floor is not None)
        if floor is not None:
            self._context.decisions.insert(0, car.door.cut_dwell)

    def _join(self) -> None:
        if self.car.sensed.door is LOCKED and self.car.door.state is CLOSED:
            self.car.door.confirm_closed()
        self.modes.set(Mode.OFFLINE, False)

    def _show_overload(self) -> None:
        if self.car.sensed.overloaded:
            self._troubles.begin(Trouble.OVERLOAD, self.car.floor)
        else:
            self._troubles.end(Trouble.OVERLOAD)

    def _trouble_changed(self) -> None:
        # An overloaded car is held at a floor, but one that is already under way finishes its run.
        self.modes.set(Mode.FAULT, bool(self._troubles.active.keys() - {Trouble.OVERLOAD}))

    def _apply(self, rule: Rule) -> None:
        car = self.car
        car.door_held = self._open_button_held or self.modes.holds_door or car.sensed.overloaded
        car.is_routine = rule.mode is Mode.NORMAL and not car.door_held
        if rule is not car.rule:
            car.rule, car.answered = rule, False
            car.parking.cancel()
            car.indicators.status(rule.mode, False)
            if car.indicators.lantern_direction:
                car.indicators.lantern(NO_DIRECTION)
            if not rule.moves and car.is_moving:
                car.motion.halt()
        self._context.decisions.append(car.act)
        self._zone.regroup()
