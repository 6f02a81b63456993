// Reading and debouncing every input. Sensors are read in each pass, and buttons in a sweep of
// eight passes, which takes one matrix row, one 74HC165 and one ladder at a time.
#pragma once

#include "wiring.h"

namespace switches {

constexpr uint8_t SWEEP = 8;
constexpr uint8_t SETTLE_MS = 250;  // longer than any debounce

struct Debounce {
  bool active, changing;
  uint8_t sinceMs;
} states[SWITCH_COUNT + 1];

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

bool readsActive(const Switch &input) {
  if (input.via == VIA_PIN) return digitalRead(input.address) == input.activeHigh;
  return (levels[input.via - 1][input.address / 8] >> input.address % 8 & 1) == input.activeHigh;
}

// A change counts once it has lasted for the debounce time. A switch that stops the motor counts
// at its second sample, and only its release is debounced.
void debounce(uint8_t index, void (*changed)(const Switch &, bool)) {
  Switch input = fromFlash(SWITCHES[index]);
  Debounce &state = states[index];
  bool active = readsActive(input), isUrgent = active && input.senses <= SENSES_STOP;
  if (active == state.active) {
    state.changing = false;
  } else if (!state.changing) {
    state = {state.active, true, uint8_t(nowMs)};
  } else if (isUrgent || uint8_t(nowMs - state.sinceMs) >= input.debounceMs) {
    state = {active, false, 0};
    changed(input, active);
  }
}

void scan(void (*changed)(const Switch &, bool)) {
  sampleSlot();
  for (uint8_t index = SENSOR_COUNT + slot; index < SWITCH_COUNT; index += SWEEP)
    debounce(index, changed);
  for (uint8_t index = 0; index < SENSOR_COUNT; index++) debounce(index, changed);
}

void forEachActive(void (*visit)(const Switch &, bool)) {
  for (uint8_t index = 0; index < SWITCH_COUNT; index++)
    if (states[index].active) visit(fromFlash(SWITCHES[index]), true);
}

void begin() {
  for (uint8_t index = 0; index < SWITCH_COUNT; index++) {
    Switch input = fromFlash(SWITCHES[index]);
    if (input.via == VIA_PIN) pinMode(input.address, input.pullUp ? INPUT_PULLUP : INPUT);
  }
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
