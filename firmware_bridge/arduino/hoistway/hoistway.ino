// Hoistway's firmware for the Uno, Nano and Mega. Everything particular to a rig is in wiring.h,
// which `hoistway board build` writes from the building file.
//
// One pass runs about every half millisecond and nothing in it waits, which is what bounds the
// time from a switch to the motor.

#include "lcd.h"
#include "link.h"
#include "supervisor.h"

void setup() {
  hoist::begin();
  door::begin();
  lamps::begin();
  switches::begin();
  lcd::begin();
  link::begin();
  supervisor::begin();
}

void loop() {
  supervisor::awaitPass();
  switches::scan(car::sense);
  link::checkLease();
  car::update();
  link::exchange();
  lamps::refresh();
  lcd::refresh();
}
