// The protocol's numbers, and the shapes of the tables in wiring.h.
#pragma once

#include <Arduino.h>
#include <util/atomic.h>

constexpr int8_t UP = 1, DOWN = -1, NO_DIRECTION = 0;
constexpr int8_t NO_FLOOR = -1, NEXT_SENSOR = -2;
enum Push : int8_t { RELEASED, TAPPED, HELD };
enum Phase : int8_t { AT_REST, ACCELERATING, AT_SPEED, SLOWING };
enum DoorPosition : int8_t { LOCKED, AJAR, FULLY_OPEN };
enum DoorAction : int8_t { CLOSE, OPEN, NUDGE };
constexpr int8_t STOP_KEY = 0, FAULT_MODE = 5, LAST_MODE = 7;

constexpr uint8_t NO_PIN = 255;
constexpr uint32_t ALL_FLOORS = 0xFFFFFFFF;

// Off a plain pin, an address is 8 x group + place: row and column, chip and bit, ladder and key.
struct Switch {
  uint8_t senses, floor, via, address;
  bool activeHigh, pullUp;
  uint8_t debounceMs;
};

struct Lamp {
  uint8_t shows;
  uint32_t floors;
  uint8_t via, address;
  bool activeHigh;
};

struct Ladder {
  uint8_t pin, keys;
  int16_t tolerance, readings[8];
};

struct ShiftRegister {
  uint8_t data, clock, strobe, enable, chips;
};

struct Line {
  uint8_t pin;
  bool activeHigh;
};

uint32_t nowMs;  // the same throughout a pass

inline void set(Line line, bool active) {
  if (line.pin != NO_PIN) digitalWrite(line.pin, active == line.activeHigh);
}

// The level comes first, or an active-low relay would click on as the pin becomes an output.
inline void beginOff(Line line) {
  set(line, false);
  if (line.pin != NO_PIN) pinMode(line.pin, OUTPUT);
}

// Off before on, so that both sides of a bridge are never driven at once.
inline void setPair(Line forwards, Line backwards, int8_t direction) {
  if (direction <= 0) set(forwards, false);
  set(backwards, direction < 0);
  if (direction > 0) set(forwards, true);
}

template <typename Row>
Row fromFlash(const Row &row) {
  Row copy;
  memcpy_P(&copy, &row, sizeof copy);
  return copy;
}

// Not inlined, or the compiler may work the value out with interrupts off and so jolt the servo.
template <typename Number>
__attribute__((noinline)) void shareWithInterrupt(volatile Number &shared, Number value) {
  ATOMIC_BLOCK(ATOMIC_RESTORESTATE) shared = value;
}

// Timer 1 runs free at 2 MHz. Its compare A times the servo, and compare B the stepper.
constexpr uint8_t TICKS_PER_US = 2;
inline void beginPulseTimer() {
  TCCR1A = 0;
  TCCR1B = _BV(CS11);
}
