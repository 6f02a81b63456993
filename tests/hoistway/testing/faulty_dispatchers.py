"""Dispatchers with a mistake each, for the tools to find."""

from controller.dispatch.collective import Collective


class ForgetsTheTop(Collective):
    def assign(self, now_ms, cars, hall_calls):
        top = self.zone.floors[-1]
        return super().assign(now_ms, cars, [call for call in hall_calls if call.floor != top])


class Crashes(Collective):
    def assign(self, now_ms, cars, hall_calls):
        if hall_calls:
            raise ZeroDivisionError("oops")
        return super().assign(now_ms, cars, hall_calls)
