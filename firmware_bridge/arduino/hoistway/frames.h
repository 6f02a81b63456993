// Lines of the link protocol, as docs/protocol.md specifies them.
#pragma once

#include <util/crc16.h>

#include "types.h"

namespace frames {

constexpr uint8_t BUFFER = SERIAL_RX_BUFFER_SIZE - 1;
constexpr uint8_t CHECK_LENGTH = 5;  // "*" and four digits
constexpr int32_t TOO_LARGE = 0x7FFFFFFF;

void writeCheck(const char *body, uint8_t length, char *check) {
  uint16_t crc = 0xFFFF;
  while (length--) crc = _crc_xmodem_update(crc, *body++);
  check[0] = '*';
  for (uint8_t place = 4; place; place--, crc >>= 4)
    check[place] = (crc & 15) + ((crc & 15) < 10 ? '0' : 'A' - 10);
}

// A line being written. It fits the serial port's buffer, so that sending it never waits.
struct Writer {
  char text[SERIAL_TX_BUFFER_SIZE - 1];
  uint8_t length = 0;

  void append(const char *inFlash) {
    strcpy_P(text + length, inFlash);
    length += strlen_P(inFlash);
  }

  void number(int32_t value) {
    text[length++] = ' ';
    if (value == int8_t(value)) itoa(value, text + length, 10);  // several times faster
    else ltoa(value, text + length, 10);
    length += strlen(text + length);
  }

  void finish() {
    writeCheck(text, length, text + length);
    length += CHECK_LENGTH;
    text[length++] = '\n';
  }

  bool send() const {
    if (Serial.availableForWrite() < length) return false;
    Serial.write(text, length);
    return true;
  }
};

// A heading or a signal: a word and its numbers.
struct Item {
  const char *word;
  uint8_t wordLength, count;
  bool wellFormed;
  int32_t numbers[4];

  bool is(const char *inFlash, uint8_t numberCount) const {
    return wellFormed && count == numberCount && wordLength == strlen_P(inFlash) &&
           !memcmp_P(word, inFlash, wordLength);
  }

  bool within(uint8_t index, int32_t low, int32_t high) const {
    return numbers[index] >= low && numbers[index] <= high;
  }
};

char line[BUFFER + 1];
uint8_t received;
const char *cursor, *bodyEnd;

bool isIntact(uint8_t length) {
  if (length > BUFFER) return false;
  if (length && line[length - 1] == '\r') length--;
  if (length <= CHECK_LENGTH) return false;
  char check[CHECK_LENGTH];
  cursor = line;
  bodyEnd = line + length - CHECK_LENGTH;
  writeCheck(line, bodyEnd - line, check);
  return !memcmp(check, bodyEnd, CHECK_LENGTH);
}

// Whether an intact line has come. It reads only what is waiting, so noise cannot hold it up.
bool receive() {
  for (uint8_t waiting = Serial.available(); waiting; waiting--) {
    char next = Serial.read();
    if (next != '\n') {
      if (received <= BUFFER) line[received++] = next;
      continue;
    }
    uint8_t length = received;
    received = 0;
    if (isIntact(length)) return true;
  }
  return false;
}

bool isDigit(char character) { return uint8_t(character - '0') < 10; }

bool readNumber(int32_t &value) {
  bool negative = *cursor == '-';
  const char *digits = cursor += negative;
  for (value = 0; isDigit(*cursor); cursor++)
    value = value < 100000000 ? value * 10 + (*cursor - '0') : TOO_LARGE;
  if (negative) value = -value;
  return cursor != digits;
}

// The next item of the line that was received, if there is one.
bool read(Item &item) {
  if (cursor > bodyEnd) return false;
  item.word = cursor;
  while (cursor < bodyEnd && *cursor != ' ' && *cursor != ';') cursor++;
  item.wordLength = cursor - item.word;
  item.wellFormed = true;
  for (item.count = 0; item.wellFormed && *cursor == ' ' && item.count < 4; item.count++) {
    cursor++;
    item.wellFormed = readNumber(item.numbers[item.count]);
  }
  for (; cursor < bodyEnd && *cursor != ';'; cursor++) item.wellFormed = false;
  cursor++;
  return true;
}

}  // namespace frames
