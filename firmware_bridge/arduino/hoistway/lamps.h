// Lamps and floor displays, on pins or on 74HC595s. A refresh is spread over several passes.
#pragma once

#include "wiring.h"

namespace lamps {

constexpr uint8_t LAMPS_A_PASS = 8;

uint32_t shown[SHOWS_FAULT + 1];  // for each thing that a lamp can show, the floors where it holds
uint8_t chips[SHIFT_OUT.chips + 1];
uint8_t nextLamp, chipsToSend;
bool stale;

void show(uint8_t what, uint32_t floors) {
  stale |= floors != shown[what];
  shown[what] = floors;
}

void showIf(uint8_t what, bool holds) { show(what, holds ? ALL_FLOORS : 0); }

void showCall(uint8_t what, uint8_t floor, bool lit) {
  show(what, lit ? shown[what] | 1UL << floor : shown[what] & ~(1UL << floor));
}

void light(const Lamp &lamp) {
  bool level = bool(shown[lamp.shows] & lamp.floors) == lamp.activeHigh;
  if (lamp.via == VIA_PIN) digitalWrite(lamp.address, level);
  else bitWrite(chips[lamp.address / 8], lamp.address % 8, level);
}

void sendChip() {
  shiftOut(SHIFT_OUT.data, SHIFT_OUT.clock, MSBFIRST, chips[--chipsToSend]);
  if (chipsToSend) return;
  digitalWrite(SHIFT_OUT.strobe, HIGH);
  digitalWrite(SHIFT_OUT.strobe, LOW);
}

void refresh() {
  if (nextLamp < LAMP_COUNT) {
    for (uint8_t n = 0; n < LAMPS_A_PASS && nextLamp < LAMP_COUNT; n++)
      light(fromFlash(LAMPS[nextLamp++]));
  } else if (SHIFT_OUT.chips && chipsToSend) {
    sendChip();
  } else if (stale) {
    stale = false;
    nextLamp = 0;
    chipsToSend = SHIFT_OUT.chips;
  }
}

void begin() {
  for (uint8_t index = 0; index < LAMP_COUNT; index++) {
    Lamp lamp = fromFlash(LAMPS[index]);
    if (lamp.via == VIA_PIN) beginOff({lamp.address, lamp.activeHigh});
  }
  beginOff({SHIFT_OUT.enable, false});
  beginOff({SHIFT_OUT.data, true});
  beginOff({SHIFT_OUT.clock, true});
  beginOff({SHIFT_OUT.strobe, true});
  chipsToSend = SHIFT_OUT.chips;
  while (nextLamp < LAMP_COUNT || chipsToSend) refresh();
  set({SHIFT_OUT.enable, false}, true);  // only now: a 74HC595 powers up with random outputs
}

}  // namespace lamps
