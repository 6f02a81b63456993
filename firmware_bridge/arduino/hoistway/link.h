// The equipment's end of a session: handshake, ordered delivery and the lease.
// See docs/protocol.md.
#pragma once

#include "commands.h"

namespace link {

constexpr uint8_t VERSION = 1, NUMBERS = 100;
constexpr uint16_t ANNOUNCE_MS = 250, MAX_REPEAT_MS = 100, REAL_TIME = 1000;
constexpr int32_t MAX_ID = 999999, MAX_LEASE_MS = 60000;
constexpr uint8_t REPORTS_A_LINE = 2;  // so that a line and an `ok` fit the buffer together

// A reset leaves this alone and a power-up leaves it random, so an old `go` starts nothing.
uint32_t challenge __attribute__((section(".noinit")));

int32_t run;  // 0 with no session
uint16_t leaseMs;
uint8_t number, expected, carried;
uint32_t heardMs, firstSentMs, sendMs = switches::SETTLE_MS;
frames::Writer unanswered;

bool isDue(uint32_t timeMs) { return int32_t(nowMs - timeMs) >= 0; }

void renewChallenge() { challenge = (challenge + 1) % (MAX_ID + 1); }

void say(const char *heading, int8_t answered = -1) {
  frames::Writer line;
  line.append(heading);
  line.number(run);
  if (answered >= 0) line.number(answered);
  line.finish();
  line.send();  // if there is no room, the controller will ask again
}

void announce() {
  const int32_t fields[] = {
      VERSION, int32_t(challenge), 1, FLOOR_COUNT, FINGERPRINT, REAL_TIME, frames::BUFFER};
  frames::Writer line;
  line.append(PSTR("rig"));
  for (int32_t field : fields) line.number(field);
  line.finish();
  if (line.send()) sendMs = nowMs + ANNOUNCE_MS;
}

void writeNextLine() {
  unanswered.append(PSTR("in"));
  unanswered.number(run);
  unanswered.number(number);
  for (carried = 0; carried < reports::count && carried < REPORTS_A_LINE; carried++) {
    const reports::Report &report = reports::at(carried);
    unanswered.append(PSTR(";"));
    unanswered.append(reports::NAMES[report.code]);
    unanswered.number(0);
    for (uint8_t field = 0; field < report.fieldCount(); field++)
      unanswered.number(report.fields[field]);
  }
  unanswered.finish();
  firstSentMs = sendMs = nowMs;
}

void startSession(const frames::Item &go) {
  if (go.numbers[1] != int32_t(challenge) || !go.within(0, 1, MAX_ID)) return;
  if (!go.within(2, 1, MAX_LEASE_MS)) return;
  run = go.numbers[0];
  leaseMs = go.numbers[2];
  number = expected = 0;
  heardMs = nowMs;
  reports::wanted = true;
  car::reportState();
  writeNextLine();  // even if empty: it ends the handshake
}

void endSession() {
  car::loseController();
  reports::abandon();
  say(PSTR("bye"));
  run = unanswered.length = 0;
  sendMs = nowMs;
  renewChallenge();
  lcd::showMode(lcd::NO_CONTROLLER);
}

void takeOutputs(int8_t lineNumber) {
  frames::Item signal;
  if (lineNumber == expected) {
    expected = (expected + 1) % NUMBERS;
    heardMs = nowMs;
    lcd::showLinked();
    while (frames::read(signal)) commands::obey(signal);
  }
  if ((lineNumber + 1) % NUMBERS == expected) say(PSTR("ok"), lineNumber);
}

void takeLine() {
  frames::Item heading;
  frames::read(heading);
  if (!run) {
    if (heading.is(PSTR("go"), 3)) startSession(heading);
  } else if (!heading.count || heading.numbers[0] != run) {
    return;
  } else if (heading.is(PSTR("out"), 2) && heading.within(1, 0, NUMBERS - 1)) {
    takeOutputs(heading.numbers[1]);
  } else if (heading.is(PSTR("ok"), 2) && unanswered.length && heading.numbers[1] == number) {
    reports::drop(carried);
    unanswered.length = 0;
    number = (number + 1) % NUMBERS;
  } else if (heading.is(PSTR("bye"), 1)) {
    endSession();
  }
}

void sendInputs() {
  if (!unanswered.length) {
    if (!reports::count) reports::addOneKeptCall();
    if (reports::count) writeNextLine();
  } else if (isDue(sendMs) && unanswered.send()) {
    sendMs = nowMs + constrain(leaseMs / 8, 1, MAX_REPEAT_MS);
  }
}

// This comes before reading: whatever waited in the buffer until the lease ran out is stale.
void checkLease() {
  if (!run) return;
  bool isUnanswered = unanswered.length && isDue(firstSentMs + leaseMs);
  if (isDue(heardMs + leaseMs) || isUnanswered || reports::overflowed) endSession();
}

// One job a pass keeps the pass short.
void exchange() {
  if (frames::receive()) takeLine();
  else if (run) sendInputs();
  else if (isDue(sendMs)) announce();
}

void begin() {
  Serial.begin(115200);
  renewChallenge();
}

}  // namespace link
