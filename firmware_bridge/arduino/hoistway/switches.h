// Reading and debouncing every input. Sensors are read in each pass, and buttons in a sweep of
// eight passes, which takes one matrix row, one 74HC165 and one ladder at a time.
#pragma once

#include "wiring.h"

namespace switches {

constexpr uint8_t SWEEP = 8;
constexpr uint8_t SETTLE_MS = 250;  // longer than any debounce
constexpr uint8_t CONFIRM_SAMPLES = 10, CONFIRM_GAP_US = 25;

// With its bit to hand, a switch that has not changed costs a few cycles.
struct Contact {
  const volatile uint8_t *bits;
  uint8_t mask;
  bool level : 1, changing : 1, activeHigh : 1;  // `level` is debounced
  uint8_t sinceMs;

  bool differs() const { return bool(*bits & mask) != level; }
  bool isActive() const { return level == activeHigh; }
} contacts[SWITCH_COUNT + 1];

uint8_t levels[3][SWEEP];  // for the matrix, the shift registers and the ladders
uint8_t slot;

void sampleMatrixRow() {
  if (slot < MATRIX_ROW_COUNT) {
    uint8_t row = 0;
    for (uint8_t column = 0; column < MATRIX_COLUMN_COUNT; column++)
      row |= digitalRead(MATRIX_COLUMNS[column]) << column;
    levels[VIA_MATRIX - 1][slot] = row;
    pinMode(MATRIX_ROWS[slot], INPUT);  // never high: two keys would short two rows
  }
  uint8_t next = (slot + 1) % SWEEP;
  if (next < MATRIX_ROW_COUNT) pinMode(MATRIX_ROWS[next], OUTPUT);  // low, with a pass to settle
}

void sampleShiftRegister() {
  if (slot >= SHIFT_IN.chips) return;
  if (slot == 0) {
    digitalWrite(SHIFT_IN.strobe, LOW);
    digitalWrite(SHIFT_IN.strobe, HIGH);
  }
  uint8_t chip = 0;
  for (uint8_t bit = 0; bit < 8; bit++) {  // shiftIn() clocks first, and so would lose input 7
    chip = chip << 1 | digitalRead(SHIFT_IN.data);
    digitalWrite(SHIFT_IN.clock, HIGH);
    digitalWrite(SHIFT_IN.clock, LOW);
  }
  levels[VIA_SHIFT - 1][slot] = chip;
}

void sampleLadder() {
  if (slot >= LADDER_COUNT) return;
  Ladder ladder = fromFlash(LADDERS[slot]);
  int16_t reading = analogRead(ladder.pin);
  uint8_t pressed = 0;
  for (uint8_t key = 0; key < ladder.keys; key++)
    if (abs(reading - ladder.readings[key]) <= ladder.tolerance) pressed = 1 << key;
  levels[VIA_LADDER - 1][slot] = ~pressed;
}

void sampleSlot() {
  slot = (slot + 1) % SWEEP;
  sampleMatrixRow();
  sampleShiftRegister();
  sampleLadder();
}

bool isNoSpike(const Contact &contact) {
  for (uint8_t sample = 0; sample < CONFIRM_SAMPLES; sample++) {
    delayMicroseconds(CONFIRM_GAP_US);
    if (!contact.differs()) return false;
  }
  return true;
}

// A change counts once it has lasted for the debounce time. A switch that stops the motor counts
// after a quarter of a millisecond, and only its release is debounced.
void debounce(uint8_t index, void (*changed)(const Switch &, bool)) {
  Switch input = fromFlash(SWITCHES[index]);
  Contact &contact = contacts[index];
  if (!contact.changing) contact.sinceMs = nowMs;
  contact.changing = true;
  bool isUrgent = input.senses <= SENSES_STOP && !contact.isActive();
  if (isUrgent ? !isNoSpike(contact) : uint8_t(nowMs - contact.sinceMs) < input.debounceMs) return;
  contact.level = !contact.level;
  contact.changing = false;
  changed(input, contact.isActive());
}

void scanEvery(uint8_t stride, uint8_t from, uint8_t to, void (*changed)(const Switch &, bool)) {
  for (uint8_t index = from; index < to; index += stride) {
    if (contacts[index].differs()) debounce(index, changed);
    else contacts[index].changing = false;
  }
}

void scan(void (*changed)(const Switch &, bool)) {
  sampleSlot();
  scanEvery(SWEEP, SENSOR_COUNT + slot, SWITCH_COUNT, changed);
  scanEvery(1, 0, SENSOR_COUNT, changed);
}

void forEachActive(void (*visit)(const Switch &, bool)) {
  for (uint8_t index = 0; index < SWITCH_COUNT; index++)
    if (contacts[index].isActive()) visit(fromFlash(SWITCHES[index]), true);
}

void connect(const Switch &input, Contact &contact) {
  contact.activeHigh = input.activeHigh;
  contact.level = !input.activeHigh;
  if (input.via == VIA_PIN) {
    pinMode(input.address, input.pullUp ? INPUT_PULLUP : INPUT);
    contact.bits = portInputRegister(digitalPinToPort(input.address));
    contact.mask = digitalPinToBitMask(input.address);
  } else {
    contact.bits = &levels[input.via - 1][input.address / 8];
    contact.mask = 1 << input.address % 8;
  }
}

void begin() {
  for (uint8_t index = 0; index < SWITCH_COUNT; index++)
    connect(fromFlash(SWITCHES[index]), contacts[index]);
  for (uint8_t row = 0; row < MATRIX_ROW_COUNT; row++) pinMode(MATRIX_ROWS[row], INPUT);
  for (uint8_t column = 0; column < MATRIX_COLUMN_COUNT; column++)
    pinMode(MATRIX_COLUMNS[column], INPUT_PULLUP);
  beginOff({SHIFT_IN.clock, true});
  beginOff({SHIFT_IN.strobe, false});
  for (uint8_t pass = 0; pass < 2 * SWEEP; pass++) {
    sampleSlot();
    delayMicroseconds(100);
  }
}

}  // namespace switches
