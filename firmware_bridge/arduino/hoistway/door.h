// The door: a motor, a servo, a lamp or nothing, timed wherever no switch tells its position.
// firmware_bridge/stand_ins/door.py has the same rules.
#pragma once

#include "lamps.h"

namespace door {

constexpr int8_t OPENING = 1, CLOSING = -1, STILL = 0;
constexpr int32_t FULL_TRAVEL = 1L << 22;
constexpr uint16_t JAM_MS = 2U * max(DOOR_OPEN_MS, DOOR_CLOSE_MS) + 1000;
constexpr uint16_t SERVO_PERIOD_US = 20000;

DoorAction action = CLOSE;
bool powered, blocked, openSwitch, closedSwitch;
bool found;  // whether it has been to an end since the reset
int32_t travel = DOOR_IS_MECHANICAL ? FULL_TRAVEL : 0;
int8_t moving, lastMovement;
uint16_t movedMs;
uint32_t lastMovedMs;
volatile uint16_t pulseTicks;

bool isOpen() { return HAS_OPEN_SWITCH ? openSwitch : travel == FULL_TRAVEL; }
bool isClosed() { return HAS_CLOSED_SWITCH ? closedSwitch : travel == 0; }
bool isSettling() { return lastMovement && nowMs - lastMovedMs <= DOOR_PAUSE_MS; }
bool isHeldOpen() { return blocked && action == CLOSE && !isClosed(); }
bool staysOpen() { return action == OPEN || isHeldOpen(); }

bool isSecure() { return action != OPEN && isClosed() && (HAS_CLOSED_SWITCH || !isSettling()); }

// A report that it has begun to open puts out a call, so a jammed door must not make one.
DoorPosition position() {
  if (isSecure() || (DOOR_IS_MECHANICAL && closedSwitch)) return LOCKED;
  return isOpen() && staysOpen() ? FULLY_OPEN : AJAR;
}

constexpr int32_t travelAMs(uint16_t strokeMs) { return FULL_TRAVEL / max(strokeMs, 1) + 1; }

void move() {
  if (!moving) return;
  uint8_t elapsedMs = nowMs - lastMovedMs;
  travel += elapsedMs * (moving == OPENING ? travelAMs(DOOR_OPEN_MS) : -travelAMs(DOOR_CLOSE_MS));
  travel = constrain(travel, 0, FULL_TRAVEL);
  movedMs += elapsedMs;
  lastMovedMs = nowMs;
}

int8_t wantedMovement() {
  int8_t movement = action == OPEN ? OPENING : CLOSING;
  if (action == OPEN ? isOpen() : isClosed()) {
    travel = action == OPEN ? FULL_TRAVEL : 0;
    movedMs = 0;
    found = true;
    return STILL;
  }
  bool mustPause = movement == -lastMovement && isSettling();
  return !powered || isHeldOpen() || movedMs >= JAM_MS || mustPause ? STILL : movement;
}

// A servo cannot tell where it is, so after a reset it goes straight to the end that is wanted.
void aimServo() {
  int16_t opening = (found ? travel : action == OPEN ? FULL_TRAVEL : 0) >> 12;  // of 1024
  uint16_t pulseUs = SERVO_CLOSED_US + int32_t(SERVO_OPEN_US - SERVO_CLOSED_US) * opening / 1024;
  shareWithInterrupt(pulseTicks, pulseUs * TICKS_PER_US);
  TIMSK1 |= _BV(OCIE1A);
}

void update() {
  move();
  int8_t wanted = wantedMovement();
  if (wanted != moving) setPair(DOOR_OPEN, DOOR_CLOSE, wanted);
  if (SERVO_PIN != NO_PIN && powered && (moving || wanted)) aimServo();
  moving = wanted;
  if (moving) {
    lastMovement = moving;
    lastMovedMs = nowMs;
  }
  lamps::showIf(SHOWS_DOOR, powered ? staysOpen() : action == OPEN);
}

void command(DoorAction wanted) {
  if (wanted == action && powered) return;
  action = wanted;
  powered = true;
  movedMs = 0;
  if (!found) travel = action == OPEN ? 0 : FULL_TRAVEL;  // it may have the whole way to go
}

void halt() {
  powered = false;
  moving = STILL;
  setPair(DOOR_OPEN, DOOR_CLOSE, STILL);
}

void begin() {
  beginOff(DOOR_OPEN);
  beginOff(DOOR_CLOSE);
  beginOff({SERVO_PIN, true});
  if (SERVO_PIN != NO_PIN) beginPulseTimer();
}

}  // namespace door

#if HAS_SERVO
ISR(TIMER1_COMPA_vect) {
  static bool high;
  high = !high;
  constexpr uint16_t PERIOD_TICKS = door::SERVO_PERIOD_US * TICKS_PER_US;
  OCR1A = TCNT1 + (high ? door::pulseTicks : PERIOD_TICKS - door::pulseTicks);
  digitalWrite(SERVO_PIN, high);
}
#endif
