// What the controller's signals do. Any for another car or zone, or out of range, is skipped.
#pragma once

#include "car.h"
#include "frames.h"
#include "lcd.h"

namespace commands {

void display(int8_t floor, int8_t arrow) {
  lamps::show(SHOWS_FLOOR, floor == NO_FLOOR ? 0 : 1UL << floor);
  lamps::showIf(SHOWS_UP_ARROW, arrow == UP);
  lamps::showIf(SHOWS_DOWN_ARROW, arrow == DOWN);
  lcd::showFloor(floor, arrow);
}

void obey(const frames::Item &signal) {
  constexpr int8_t TOP = FLOOR_COUNT - 1;
  if (!signal.count || signal.numbers[0] != 0) return;
  int8_t a = signal.numbers[1], b = signal.numbers[2];
  if (signal.is(PSTR("MO"), 3)) {
    if (signal.within(1, DOWN, UP) && signal.within(2, NEXT_SENSOR, TOP)) car::drive(a, b);
  } else if (signal.is(PSTR("DO"), 2)) {
    if (signal.within(1, CLOSE, NUDGE)) car::moveDoor(DoorAction(a));
  } else if (signal.is(PSTR("CL"), 3)) {
    if (signal.within(1, 0, TOP) && signal.within(2, 0, 1)) lamps::showCall(SHOWS_CAR_CALL, a, b);
  } else if (signal.is(PSTR("HL"), 4)) {
    if (signal.within(1, 0, TOP) && signal.within(2, DOWN, UP) && b && signal.within(3, 0, 1))
      lamps::showCall(b == UP ? SHOWS_UP_CALL : SHOWS_DOWN_CALL, a, signal.numbers[3]);
  } else if (signal.is(PSTR("DI"), 3)) {
    if (signal.within(1, NO_FLOOR, TOP) && signal.within(2, DOWN, UP)) display(a, b);
  } else if (signal.is(PSTR("ST"), 3) && signal.within(1, 0, LAST_MODE)) {
    lamps::showIf(SHOWS_FAULT, a == FAULT_MODE);
    lcd::showMode(a);
  }
}

}  // namespace commands
