"""The cars that share hall buttons: their hall calls, and the dispatcher that shares them out."""

from controller.calls import Call, HallCalls, Landing
from controller.car import Car
from controller.context import Context
from controller.dispatch import make_dispatcher
from controller.dispatch.base import Dispatcher
from lift_model.building import ZoneSpec
from lift_model.signals import DOWN, NEVER, NO_CAR, UP, HallLamp, Keypad, KeypadAnswer

# Someone left behind presses again as the door closes; a press within this time is taken as theirs.
LEFT_BEHIND_MS = 1500
# It may not have been a bed, so while no larger car is in service a small one tries this often.
SECOND_CHANCE_MS = 60_000
# A user's dispatcher may never make up its mind. After this many rounds in one instant, it waits.
MAX_ROUNDS = 1000
INDECISION_MS = 1000


class Zone:
    def __init__(self, context: Context, spec: ZoneSpec) -> None:
        self.spec = spec
        self._context = context
        self._clock = context.clock
        self._outbox = context.outbox
        self.dispatcher = make_dispatcher(context.building, spec)
        self.hall_calls = HallCalls()
        self.cars: list[Car] = []
        self._in_group: list[Car] = []
        self._others: list[Car] = []
        self._has_keypad_calls = False
        self._is_shut = False
        self._is_recalled = False
        self._is_pending = False
        self._round_ms = self._rounds = 0
        self._review = context.clock.timer(self.reconsider)
        self._second_chance = context.clock.timer(self.regroup)
        self._has_mixed_sizes = len({car.capacity for car in spec.cars}) > 1
        goes_home = context.building.control.return_home_after_s is not None
        self._parks = not goes_home and type(self.dispatcher).park is not Dispatcher.park

    def add(self, car: Car) -> None:
        self.cars.append(car)
        if self._parks:
            car.parking.follow(self.reconsider)

    def press(self, floor: int, direction: int) -> None:
        lit = self.hall_calls.at.get((floor, direction))
        if (lit is None or None not in lit) and not self._is_shut:
            self._outbox.append(HallLamp(self.spec.index, floor, direction, True))
            self._add(Call(floor, direction, self._clock.now_ms))

    def read_keypad(self, keypad: Keypad) -> None:
        direction = UP if keypad.destination > keypad.floor else DOWN
        call = self.hall_calls.at.get((keypad.floor, direction), {}).get(keypad.ticket)
        if call is not None:
            if call.told != NO_CAR:
                self._outbox.append(self._answer_to(call))
        elif not self._is_shut:
            now_ms = self._clock.now_ms
            call = Call(keypad.floor, direction, now_ms, NO_CAR, keypad.destination, keypad.ticket)
            self._has_keypad_calls = True
            self._tell(call, keypad.car)
            self._add(call)

    def answer(self, car: Car, landing: Landing) -> bool:
        """Clear the hall button here, and the keypad requests given to this car, if any."""
        answered = False
        for call in [*self.hall_calls.at[landing].values()]:
            if call.car == car.index:
                car.calls.remove(call)
            elif call.ticket is None:
                self._take_away(call)
            else:
                continue
            answered = True
            self.dispatcher.notice_answer(self._clock.now_ms, car, call)
            self._clear(call)
            if call.ticket is not None:
                car.press_floor(call.destination)
        if answered and (self.hall_calls.at or car.car_calls):
            self.reconsider()
        return answered

    def recall(self, on: bool) -> None:
        self._is_recalled = on
        self.regroup()

    def regroup(self) -> None:
        """A car's mode changed. With no car to come back, a lit lamp would be a false promise."""
        self._in_group = [car for car in self.cars if car.rule.in_group and not car.motion.doubted]
        self._others = [car for car in self.cars if car not in self._in_group]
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
                    self._outbox.append(HallLamp(self.spec.index, floor, direction, None in calls))
                for call in calls.values():
                    if call.told != NO_CAR:
                        self._outbox.append(self._answer_to(call))

    def reconsider(self) -> None:
        if not self._is_pending:
            self._is_pending = True
            self._context.decisions.append(self._dispatch)

    def _dispatch(self) -> None:
        self._is_pending = False
        now_ms, cars, dispatcher = self._clock.now_ms, self._in_group, self.dispatcher
        if now_ms != self._round_ms:
            self._round_ms, self._rounds = now_ms, 0
        elif self._rounds < MAX_ROUNDS:
            self._rounds += 1
        else:
            self._review.start(now_ms + INDECISION_MS)
            return
        if self._others:
            self._send_others_their_way()
            if not cars:
                return
        plans = dispatcher.assign(now_ms, cars, self.hall_calls.oldest_first())
        for place, calls in enumerate(plans):
            if calls != cars[place].calls:
                cars[place].take(calls)
                if self._has_keypad_calls:
                    self._tell_keypads(cars[place])
        if self._parks:
            for index, floor in dispatcher.park(now_ms, cars).items():
                next(car for car in cars if car.index == index).parking.advise(floor)
        if dispatcher.review_ms and (self.hall_calls.at or any(car.car_calls for car in cars)):
            self._review.start(now_ms + dispatcher.review_ms)

    def _send_others_their_way(self) -> None:
        for car in self._others:
            calls = [car.errand] if car.errand else [*car.car_calls.values()]
            if calls != car.calls:
                car.take(calls)

    def _take_away(self, call: Call) -> None:
        for car in self.cars:
            if car.index == call.car:
                car.take([each for each in car.calls if each is not call])
                self.reconsider()

    def _tell_keypads(self, car: Car) -> None:
        for call in car.calls:
            if call.ticket is not None:
                self._tell(call, car.index)

    def _tell(self, call: Call, car: int) -> None:
        if call.told != car:
            call.told = car
            self._outbox.append(self._answer_to(call))

    def _add(self, call: Call) -> None:
        if self._has_mixed_sizes:
            self._ask_for_larger_car(call)
        self.hall_calls.add(call)
        self.dispatcher.notice_call(call.since_ms, call)
        self.reconsider()

    def _ask_for_larger_car(self, call: Call) -> None:
        """A call just after an empty car has closed or turned is from a bed that did not fit."""
        largest = max(car.capacity for car in self.spec.cars)
        for car in self._in_group:
            floor, direction, ended_ms = car.indicators.withdrawn
            was_offered = floor == call.floor and direction == call.direction
            # A keypad lights its floor in the car, whether or not the caller got in.
            is_empty = not (car.car_calls if car.load is None else car.load)
            declined = was_offered and is_empty and call.since_ms - ended_ms <= LEFT_BEHIND_MS
            if declined and car.spec.capacity < largest:
                call.too_small = max(call.too_small, car.spec.capacity)
        fits_no_car = all(car.spec.capacity <= call.too_small for car in self._in_group)
        if call.too_small and fits_no_car and self._second_chance.due_ms == NEVER:
            self._second_chance.start(call.since_ms + SECOND_CHANCE_MS)

    def _clear(self, call: Call) -> None:
        self.hall_calls.remove(call)
        if call.ticket is None:
            self._outbox.append(HallLamp(self.spec.index, call.floor, call.direction, False))
        else:
            self._tell(call, NO_CAR)

    def _answer_to(self, call: Call) -> KeypadAnswer:
        ticket = call.ticket or 0
        return KeypadAnswer(self.spec.index, call.floor, call.destination, ticket, call.told)
