// The signals that wait to go to the controller, in order. A call is never lost: one that cannot
// be delivered is kept as a tap for the next session.
#pragma once

#include "wiring.h"

namespace reports {

enum Code : uint8_t { HB, MR, CB, DB, KS, FS, LS, DR, RS };
const char NAMES[][3] PROGMEM = {"HB", "MR", "CB", "DB", "KS", "FS", "LS", "DR", "RS"};

// The fields after the car or zone, which is always 0.
struct Report {
  Code code;
  int8_t fields[3];
  uint8_t fieldCount() const { return code <= MR ? 3 : code == RS ? 0 : 2; }
};

constexpr uint8_t CAPACITY = SENSOR_COUNT + 32;
Report queue[CAPACITY];
uint8_t first, count;
bool wanted, overflowed;
uint32_t keptCalls[3];  // floors, for down, car and up

Report &at(uint8_t place) {
  uint16_t index = first + place;
  return queue[index < CAPACITY ? index : index - CAPACITY];
}

void drop(uint8_t delivered) {
  first = &at(delivered) - queue;
  count -= delivered;
}

void keepIfCall(const Report &report) {
  bool isHall = report.code == HB;
  if ((isHall || report.code == CB) && report.fields[isHall ? 2 : 1] != RELEASED)
    keptCalls[1 + (isHall ? report.fields[1] : 0)] |= 1UL << report.fields[0];
}

void add(Code code, int8_t a = 0, int8_t b = 0, int8_t c = 0) {
  Report report = {code, {a, b, c}};
  overflowed |= count == CAPACITY;
  if (wanted && !overflowed) at(count++) = report;
  else keepIfCall(report);
}

void addCall(uint8_t floor, int8_t direction, Push push) {
  if (direction) add(HB, floor, direction, push);
  else add(CB, floor, push);
}

void addOneKeptCall() {
  for (int8_t direction = DOWN; direction <= UP; direction++) {
    uint32_t &floors = keptCalls[1 + direction];
    if (!floors) continue;
    addCall(__builtin_ctzl(floors), direction, TAPPED);
    floors &= floors - 1;
    return;
  }
}

void abandon() {
  while (count) keepIfCall(at(--count));
  wanted = overflowed = false;
}

}  // namespace reports
