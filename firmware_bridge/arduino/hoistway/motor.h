// A motor that knows only up, down and off, cut at the target floor's sensor.
// firmware_bridge/stand_ins/sensor_drive.py has the same rules.
#pragma once

#include "run.h"

namespace hoist {

constexpr int8_t LOST = -128;

int8_t halfFloors = LOST;  // odd between two floors
uint32_t sinceMs;          // leaving the last sensor, or entering the target's
bool levelling;
uint8_t duty;

void power(uint8_t wanted) {
  if (MOTOR_PWM != NO_PIN && wanted != duty) analogWrite(MOTOR_PWM, wanted);
  duty = wanted;
}

void start() {
  sinceMs = nowMs;
  run::phase = AT_SPEED;
  setPair(MOTOR_UP, MOTOR_DOWN, run::motor);
}

// Both inputs off with the bridge still enabled brakes the motor, where disabling it would coast.
void cut() {
  setPair(MOTOR_UP, MOTOR_DOWN, NO_DIRECTION);
  levelling = false;
}

void release() { power(0); }

int8_t reach() {
  if (halfFloors == LOST) return NO_FLOOR;
  int8_t ahead = run::direction == UP ? halfFloors / 2 + 1 : (halfFloors - 1) / 2;
  return constrain(ahead, 0, FLOOR_COUNT - 1);
}

bool canStopAt(int8_t floor, int8_t direction) {
  return halfFloors == LOST || (2 * floor - halfFloors) * direction > 0;
}

void enter(int8_t floor) {
  run::floor = floor;
  halfFloors = 2 * floor;
  if (!run::motor || levelling) return;
  // A floor beyond the target stops the car too: the target's sensor must be dead.
  bool arrived = run::target >= 0 && (floor - run::target) * run::motor >= 0;
  if (!arrived && run::target != NEXT_SENSOR && floor != run::endFloor(run::motor)) return;
  run::target = floor;
  run::phase = SLOWING;
  levelling = true;
  sinceMs = nowMs;
}

void sense(int8_t floor, bool active) {
  if (active) return enter(floor);
  if (floor != run::floor) return;
  run::floor = NO_FLOOR;
  halfFloors = run::motor ? 2 * floor + run::motor : LOST;  // pushed or coasted: either way
  if (!levelling) sinceMs = nowMs;
}

// Whether the run is over.
bool follow() {
  bool inLastGap = run::target >= 0 && halfFloors == 2 * run::target - run::motor;
  if (HAS_APPROACH && inLastGap && nowMs - sinceMs >= APPROACH_AFTER_MS) run::phase = SLOWING;
  power(run::phase == SLOWING || run::target == NEXT_SENSOR ? APPROACH_DUTY : MOTOR_DUTY);
  return levelling && nowMs - sinceMs >= RUN_ON_MS;
}

void reportFloor() {}  // real sensors report themselves

void begin() {
  beginOff(MOTOR_UP);
  beginOff(MOTOR_DOWN);
  beginOff({MOTOR_PWM, true});
}

}  // namespace hoist
