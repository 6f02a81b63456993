"""The cars that share hall buttons: their hall calls, and the dispatcher that shares them out."""

from controller.calls import Call, HallCalls
from controller.car import Car
from controller.context import Context
from controller.dispatch import make_dispatcher
from controller.dispatch.base import Dispatcher
from lift_model.building import ZoneSpec
from lift_model.signals import DOWN, NEVER, NO_CAR, UP, HallLamp, Keypad, KeypadAnswer

# Someone left behind presses again as the door closes; a press within this time is taken as theirs.
LEFT_BEHIND_MS = 1500
# A user's dispatcher may never make up its mind. After this many rounds in one instant, it waits.
MAX_ROUNDS = 1000
INDECISION_MS = 1000


class Zone:
    def __init__(self, context: Context, spec: ZoneSpec) -> None:
        self.spec = spec
        self._context = context
        self._clock = context.clock
        self._send = context.outbox.append
        self.dispatcher = make_dispatcher(context.building, spec)
        self.hall_calls = HallCalls()
        self.cars: list[Car] = []
        self._in_group: list[Car] = []
        self._others: list[Car] = []
        self._is_shut = False
        self._is_recalled = False
        self._is_pending = False
        self._round_ms, self._rounds = NEVER, 0
        self._review = context.clock.timer(self.reconsider)
        self._has_mixed_sizes = len({car.capacity for car in spec.cars}) > 1
        goes_home = context.building.control.return_home_after_s is not None
        self._parks = not goes_home and type(self.dispatcher).park is not Dispatcher.park

    def add(self, car: Car) -> None:
        self.cars.append(car)
        if self._parks:
            car.parking.became_free = self.reconsider

    def press(self, floor: int, direction: int) -> None:
        lit = self.hall_calls.at.get((floor, direction))
        if (lit is None or None not in lit) and not self._is_shut:
            self._send(HallLamp(self.spec.index, floor, direction, True))
            self._add(Call(floor, direction, self._clock.now_ms))

    def read_keypad(self, keypad: Keypad) -> None:
        direction = UP if keypad.destination > keypad.floor else DOWN
        call = self.hall_calls.at.get((keypad.floor, direction), {}).get(keypad.ticket)
        if call is not None:
            if call.told != NO_CAR:
                self._send(self._answer_to(call))
        elif not self._is_shut:
            call = Call(keypad.floor, direction, self._clock.now_ms, keypad.car)
            call.destination, call.ticket = keypad.destination, keypad.ticket
            self.tell(call, keypad.car)
            self._add(call)

    def add_car_call(self, call: Call) -> None:
        self.dispatcher.notice_call(call.since_ms, call)
        self.reconsider()

    def tell(self, call: Call, car: int) -> None:
        if call.told != car:
            call.told = car
            self._send(self._answer_to(call))

    def answer(self, car: Car, floor: int, direction: int) -> bool:
        """Clear the hall button here, and the keypad requests given to this car, if any."""
        answered = False
        for call in list(self.hall_calls.at[floor, direction].values()):
            if call.ticket is None or call.car == car.index:
                answered = True
                self.dispatcher.notice_answer(self._clock.now_ms, car, call)
                self._clear(call)
                if call in car.calls:
                    car.calls.remove(call)
                if self.hall_calls.at or car.car_calls or call.car != car.index:
                    self.reconsider()
                if call.ticket is not None:
                    car.press_floor(call.destination)
        return answered

    def recall(self, on: bool) -> None:
        self._is_recalled = on
        self.regroup()

    def regroup(self) -> None:
        """A car's mode changed. With no car to come back, a lit lamp would be a false promise."""
        self._in_group = [car for car in self.cars if car.rule.in_group]
        self._others = [car for car in self.cars if not car.rule.in_group]
        self._is_shut = self._is_recalled or all(car.rule.withdrawn for car in self.cars)
        for call in self.hall_calls.oldest_first():
            call.too_small = 0
            if self._is_shut:
                self._clear(call)
        self.reconsider()

    def repeat_lamps(self) -> None:
        for floor in self.spec.floors:
            for direction in (UP, DOWN):
                calls = self.hall_calls.at.get((floor, direction), {})
                if self.spec.has_button(floor, direction):
                    self._send(HallLamp(self.spec.index, floor, direction, None in calls))
                for call in calls.values():
                    if call.told != NO_CAR:
                        self._send(self._answer_to(call))

    def reconsider(self) -> None:
        if not self._is_pending:
            self._is_pending = True
            self._context.decisions.append(self._dispatch)

    def _dispatch(self) -> None:
        self._is_pending = False
        now_ms, cars, dispatcher = self._clock.now_ms, self._in_group, self.dispatcher
        self._rounds = self._rounds + 1 if now_ms == self._round_ms else 0
        self._round_ms = now_ms
        if self._rounds > MAX_ROUNDS:
            self._review.start(now_ms + INDECISION_MS)
            return
        for car in self._others:
            calls = [car.errand] if car.errand else list(car.car_calls.values())
            if calls != car.calls:
                car.take(calls)
        if not cars:
            return
        hall_calls = self.hall_calls.oldest_first() if self.hall_calls.at else []
        for car, calls in zip(cars, dispatcher.assign(now_ms, cars, hall_calls), strict=True):
            if calls != car.calls:
                car.take(calls)
        if self._parks:
            for index, floor in dispatcher.park(now_ms, cars).items():
                next(car for car in cars if car.index == index).parking.advise(floor)
        if dispatcher.review_ms is not None and hall_calls:
            self._review.start(now_ms + dispatcher.review_ms)

    def _add(self, call: Call) -> None:
        if self._has_mixed_sizes:
            self._ask_for_larger_car(call)
        self.hall_calls.add(call)
        self.dispatcher.notice_call(call.since_ms, call)
        self.reconsider()

    def _ask_for_larger_car(self, call: Call) -> None:
        """A call right after an empty car has closed on it comes from a bed that did not fit."""
        largest = max((car.spec.capacity for car in self._in_group), default=0)
        for car in self._in_group:
            just_shut = call.since_ms - car.door.since_ms <= LEFT_BEHIND_MS
            left_empty = car.shut_on == call.direction and not car.car_calls
            if just_shut and left_empty and car.floor == call.floor and car.spec.capacity < largest:
                call.too_small = max(call.too_small, car.spec.capacity)

    def _clear(self, call: Call) -> None:
        self.hall_calls.remove(call)
        if call.ticket is None:
            self._send(HallLamp(self.spec.index, call.floor, call.direction, False))
        else:
            self.tell(call, NO_CAR)

    def _answer_to(self, call: Call) -> KeypadAnswer:
        ticket = call.ticket or 0
        return KeypadAnswer(self.spec.index, call.floor, call.destination, ticket, call.told)
