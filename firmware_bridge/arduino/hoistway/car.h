// The car: commands, reports, and the interlocks that hold whatever the controller says. It runs
// only with the door locked, the stop key off and the limit ahead clear, and the door opens only at
// rest at a floor. firmware_bridge/stand_ins/bare_car.py has the same rules.
#pragma once

#include "door.h"
#include "switches.h"
#if HAS_STEPPER
#include "stepper.h"
#else
#include "motor.h"
#endif

namespace car {

constexpr uint16_t BRAKE_MS = 250;
constexpr uint8_t CLOCK_SLACK_MS = 3;  // millis() moves in jumps, and is read once a pass

bool stopKey, topLimit, bottomLimit;
int8_t lastMotor;
uint32_t cutMs;
int8_t toldDrive[3], toldDoor[2];

void reportSwitch(const Switch &input, bool active) {
  using namespace reports;
  Push push = active ? HELD : RELEASED;
  switch (input.senses) {
    case SENSES_FLOOR: return add(FS, input.floor, active);
    case SENSES_TOP_LIMIT: return add(LS, UP, active);
    case SENSES_BOTTOM_LIMIT: return add(LS, DOWN, active);
    case SENSES_STOP: return add(KS, STOP_KEY, active);
    case SENSES_CAR_BUTTON: return addCall(input.floor, NO_DIRECTION, push);
    case SENSES_UP_BUTTON: return addCall(input.floor, UP, push);
    case SENSES_DOWN_BUTTON: return addCall(input.floor, DOWN, push);
    case SENSES_OPEN_BUTTON: return add(DB, OPEN, push);
    case SENSES_CLOSE_BUTTON: return add(DB, CLOSE, push);
    case SENSES_RESET_BUTTON: if (active) add(RS);
  }
}

void sense(const Switch &input, bool active) {
  reportSwitch(input, active);
  switch (input.senses) {
    case SENSES_FLOOR:
    case SENSES_HOME: hoist::sense(input.floor, active); break;
    case SENSES_TOP_LIMIT: topLimit = active; break;
    case SENSES_BOTTOM_LIMIT: bottomLimit = active; break;
    case SENSES_STOP: stopKey = active; break;
    case SENSES_DOOR_CLOSED: door::closedSwitch = active; break;
    case SENSES_DOOR_OPEN: door::openSwitch = active; break;
    case SENSES_OBSTRUCTION: door::blocked = active; break;
  }
}

void reportDrive(bool always) {
  int8_t target = run::target == NEXT_SENSOR ? NO_FLOOR : run::target;
  bool isSettled = run::phase == SLOWING || run::phase == AT_REST;
  int8_t state[] = {run::phase, target, isSettled ? target : hoist::reach()};
  if (!HAS_DRIVE || (!always && !memcmp(state, toldDrive, sizeof state))) return;
  memcpy(toldDrive, state, sizeof state);
  reports::add(reports::MR, state[0], state[1], state[2]);
}

void reportDoor(bool always) {
  int8_t position = door::position();
  if (!HAS_DRIVE || (!always && position == toldDoor[0] && door::blocked == toldDoor[1])) return;
  reports::add(reports::DR, toldDoor[0] = position, toldDoor[1] = door::blocked);
}

// A wrong polarity holds every button. There is no room to say so of them all, and their presses
// have been kept.
void reportIfRoom(const Switch &input, bool active) {
  if (reports::count < reports::CAPACITY - 8) reportSwitch(input, active);
}

void reportState() {
  switches::forEachActive(reportIfRoom);
  hoist::reportFloor();
  reportDoor(true);
  reportDrive(true);
}

void rest(int8_t floor) {
  hoist::cut();
  if (run::motor) cutMs = nowMs;
  run::motor = run::direction = NO_DIRECTION;
  run::phase = AT_REST;
  run::target = floor;
  reportDrive(true);
}

void halt() {
  if (run::direction) rest(NO_FLOOR);
}

bool mayRun(int8_t direction) {
  return door::isSecure() && !stopKey && !(direction == UP ? topLimit : bottomLimit);
}

void followRun() {
  if (!run::motor) {
    bool reverses = run::direction == -lastMotor;
    if (reverses && nowMs - cutMs < REVERSE_PAUSE_MS + CLOCK_SLACK_MS) return;
    run::motor = lastMotor = run::direction;
    hoist::start();
  }
  bool isOver = hoist::follow();
  reportDrive(false);
  if (isOver) rest(run::target);
}

void update() {
  door::update();
  reportDoor(false);
  if (run::direction && !mayRun(run::direction)) halt();
  if (run::direction) followRun();
  if (!run::motor && nowMs - cutMs > BRAKE_MS) hoist::release();
}

void drive(int8_t direction, int8_t target) {
  if (!HAS_DRIVE) return;
  if (!direction || direction == -run::direction) halt();
  if (!direction || run::phase == SLOWING) return;
  if (!mayRun(direction)) return rest(NO_FLOOR);
  if (target == NEXT_SENSOR && run::floor != NO_FLOOR) return rest(run::floor);
  if (run::floor == run::endFloor(direction)) return;
  if (target >= 0 && !hoist::canStopAt(target, direction)) return;
  if (!run::direction) run::phase = ACCELERATING;
  run::direction = direction;
  run::target = target;
  update();
}

void moveDoor(DoorAction action) {
  bool mayOpen = !HAS_DRIVE || (!run::direction && run::floor != NO_FLOOR);
  if (action == OPEN && !mayOpen) return;
  door::command(action);
  update();
}

void loseController() {
  halt();
  door::halt();
}

}  // namespace car
