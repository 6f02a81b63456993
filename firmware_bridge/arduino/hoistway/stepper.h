// A stepper that homes on a switch at the bottom floor and counts steps, which stand in for floor
// sensors. firmware_bridge/stand_ins/counting_drive.py has the same rules.
#pragma once

#include "run.h"
#include "switches.h"

namespace hoist {

constexpr int32_t FAR = 1L << 30;
constexpr uint8_t PLAN_EVERY_MS = 2;

volatile int32_t position, goal;
volatile uint16_t stepTicks;
volatile int8_t stepping;
bool homed;
bool exact;  // a car found on the switch may be anywhere within its travel
float stepsAS;
int8_t reachable;
uint32_t plannedMs;

int32_t stepsTo(int8_t floor) {
  int32_t level = pgm_read_dword(&FLOOR_STEPS[floor]);
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) level -= position;
  return level;
}

void moveCountTo(int32_t steps) { shareWithInterrupt(position, steps); }

// Two neighbouring coils are on at a time. Whichever goes off does so first.
void energise(int8_t turn) {
  static uint8_t phase;
  phase += turn;
  for (uint8_t n = 0; n < 4; n++) set(COILS[(phase + 2 + n) % 4], n >= 2);
}

void release() {
  if (HOLD) return;
  set(STEPPER_ENABLE, false);
  for (Line coil : COILS) set(coil, false);
}

void cut() {
  stepping = NO_DIRECTION;
  TIMSK1 &= ~_BV(OCIE1B);
  stepsAS = 0;
}

void step() {
  if (HAS_COILS) energise(stepping);
  set(STEPPER_STEP, true);
  position += stepping;
  set(STEPPER_STEP, false);  // the lines above take longer than the 2 us that drivers ask for
}

int32_t brakingSteps() { return stepsAS * stepsAS * (0.5 / ACCELERATION); }

int8_t firstReachable(int8_t direction) {
  int8_t floor = run::endFloor(-direction), last = run::endFloor(direction);
  if (stepping && reachable != NO_FLOOR) floor = reachable;  // it only ever moves on
  int32_t braking = brakingSteps();
  while (floor != last && (direction == UP ? stepsTo(floor) : -stepsTo(floor)) <= braking)
    floor += direction;
  return floor;
}

int8_t reach() { return reachable; }

bool canStopAt(int8_t floor, int8_t direction) {
  return !homed || stepsTo(floor) * direction > brakingSteps();
}

void reportFloor() {
  if (run::floor != NO_FLOOR) reports::add(reports::FS, run::floor, true);
}

void updateFloor() {
  static int8_t nearest;
  while (nearest > 0 && stepsTo(nearest) > ZONE_STEPS && stepsTo(nearest - 1) >= -ZONE_STEPS)
    nearest--;
  while (nearest < FLOOR_COUNT - 1 && stepsTo(nearest + 1) <= ZONE_STEPS) nearest++;
  int8_t floor = homed && labs(stepsTo(nearest)) <= ZONE_STEPS ? nearest : NO_FLOOR;
  if (floor == run::floor) return;
  if (run::floor != NO_FLOOR) reports::add(reports::FS, run::floor, false);
  run::floor = floor;
  reportFloor();
}

void leaveSwitch() {
  exact |= homed && run::motor == UP;
  homed = exact;  // or else a hand worked the switch, or moved the car
  updateFloor();
}

// Every descent onto the switch sets the count, so lost steps do not add up.
void sense(int8_t, bool active) {
  if (!active) return leaveSwitch();
  if (homed && (run::motor == UP || (!run::motor && run::floor == 0))) return;
  homed = true;
  exact = run::motor == DOWN;
  moveCountTo(exact ? HOME_STEPS : 0);
  if (run::motor && (exact || run::target == NEXT_SENSOR)) {
    run::target = 0;
    run::phase = SLOWING;
  }
  plannedMs = nowMs - PLAN_EVERY_MS;
  updateFloor();
}

void pace(int32_t remaining, uint8_t elapsedMs) {
  float top = (run::motor == UP ? UP_STEPS_S : DOWN_STEPS_S) / (homed ? 1 : 2);
  stepsAS = min(stepsAS + ACCELERATION * 0.001 * elapsedMs, top);
  if (stepsAS == top && run::phase == ACCELERATING) run::phase = AT_SPEED;
  if (remaining <= brakingSteps()) {
    run::phase = SLOWING;
    stepsAS = sqrt(2.0 * ACCELERATION * max(remaining, 0));
  }
  uint16_t ticks = 1e6 * TICKS_PER_US / max(stepsAS, START_STEPS_S);
  shareWithInterrupt(stepTicks, ticks);
}

// The steps left to go.
int32_t plan() {
  const switches::Contact &home = switches::contacts[0];
  bool isOnSwitch = home.isActive() && !home.differs();
  if (!exact && isOnSwitch && stepsTo(0) < -HOME_STEPS) moveCountTo(HOME_STEPS);
  reachable = homed ? firstReachable(run::motor) : NO_FLOOR;
  if (homed && run::target == NEXT_SENSOR) run::target = reachable;
  int8_t floor = run::target >= 0 ? run::target : run::endFloor(run::motor);
  int32_t level = homed ? pgm_read_dword(&FLOOR_STEPS[floor]) : FAR * run::motor;
  shareWithInterrupt(goal, level);
  int32_t remaining = homed ? stepsTo(floor) * run::motor : FAR;
  pace(remaining, nowMs - plannedMs);
  plannedMs = nowMs;
  return remaining;
}

// Whether the run is over.
bool follow() {
  if (nowMs - plannedMs < PLAN_EVERY_MS) return false;
  int32_t remaining = plan();
  updateFloor();
  if (remaining <= 0) run::target = run::floor;
  return remaining <= 0;
}

void start() {
  set(STEPPER_DIRECTION, run::motor == UP);
  set(STEPPER_ENABLE, true);
  if (HAS_COILS) energise(0);
  stepsAS = START_STEPS_S;
  plannedMs = nowMs;
  plan();
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
    stepping = run::motor;
    OCR1B = TCNT1 + stepTicks;
    TIFR1 = _BV(OCF1B);
    TIMSK1 |= _BV(OCIE1B);
  }
}

void begin() {
  beginOff(STEPPER_ENABLE);
  beginOff(STEPPER_STEP);
  beginOff(STEPPER_DIRECTION);
  for (Line coil : COILS) beginOff(coil);
  beginPulseTimer();
}

}  // namespace hoist

ISR(TIMER1_COMPB_vect) {
  using namespace hoist;
  OCR1B += stepTicks;
  if (stepping == UP ? position < goal : stepping == DOWN && position > goal) step();
}
