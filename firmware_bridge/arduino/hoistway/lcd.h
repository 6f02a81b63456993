// A 16 x 2 HD44780 display behind a PCF8574 backpack. The Wire library would wait for the bus, for
// ever if it sticks, so this takes one step on the bus in each pass instead.
#pragma once

#include <util/twi.h>

#include "wiring.h"

namespace lcd {

constexpr uint8_t COLUMNS = 16, NO_CONTROLLER = LAST_MODE + 1;
const char MODES[][COLUMNS] PROGMEM = {"",      "Reserved", "Independent", "Out of service",
                                       "Fire recall", "Fault", "Stopped", "Offline",
                                       "No controller"};

// The backpack's outputs. The upper four carry half a byte.
constexpr uint8_t IS_TEXT = 1, ENABLE = 4, BACKLIGHT = 8;

// Reset into 4-bit mode from any state; two rows; no cursor; write from left to right.
const uint8_t SETUP[] PROGMEM = {0x33, 0x32, 0x28, 0x0C, 0x06};
constexpr uint8_t FIRST_ROW = sizeof SETUP, DONE = FIRST_ROW + 2 * (1 + COLUMNS);
constexpr uint8_t SETUP_PAUSE_MS = 6, RETRY_MS = 250;

char text[2][COLUMNS];
uint8_t mode;
uint8_t place, nibble, busStep, outputs;  // how far the drawing has got
uint8_t byteInHand, pauseMs = RETRY_MS;
uint32_t pausedMs;
bool stale;

void print(char *at, const char *inFlash) { memcpy_P(at, inFlash, strlen_P(inFlash)); }

void showFloor(int8_t floor, int8_t arrow) {
  if (!LCD_ADDRESS) return;
  memset(text[0], ' ', COLUMNS);
  print(text[0], floor == NO_FLOOR ? PSTR("Hoistway") : PSTR("Floor"));
  if (floor != NO_FLOOR) print(text[0] + 6, LABELS[floor]);
  if (arrow) text[0][COLUMNS - 1] = arrow == UP ? '^' : 'v';
  stale = true;
}

void showMode(uint8_t newMode) {
  if (!LCD_ADDRESS) return;
  memset(text[1], ' ', COLUMNS);
  print(text[1], MODES[mode = newMode]);
  stale = true;
}

void showLinked() {
  if (mode == NO_CONTROLLER) showMode(0);
}

// Each row is a command that sets the address, then its characters.
void takeByte() {
  uint8_t row = place >= FIRST_ROW + 1 + COLUMNS, column = place - FIRST_ROW - row * (1 + COLUMNS);
  bool isText = place >= FIRST_ROW && column;
  if (place < FIRST_ROW) byteInHand = pgm_read_byte(&SETUP[place]);
  else byteInHand = isText ? text[row][column - 1] : 0x80 | row << 6;
  outputs = BACKLIGHT | (isText ? IS_TEXT : 0);
}

void finishNibble(bool delivered) {
  TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
  busStep = 0;
  pausedMs = nowMs;
  pauseMs = !delivered ? RETRY_MS : place < FIRST_ROW ? SETUP_PAUSE_MS : 0;
  if (!delivered) place = nibble = 0;  // it may be plugged in later
  else if (!(nibble ^= 1)) place++;
}

void startNibble() {
  if (!nibble && stale && place >= FIRST_ROW) {
    place = FIRST_ROW;
    stale = false;
  }
  if (place == DONE || nowMs - pausedMs < pauseMs || TWCR & _BV(TWSTO)) return;
  if (!nibble) takeByte();
  outputs = (outputs & 0x0F) | (nibble ? byteInHand << 4 : byteInHand & 0xF0);
  TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTA);
  busStep = 1;
}

// Half a byte is one transfer: the address, then the outputs with ENABLE low, high and low.
void refresh() {
  if (!LCD_ADDRESS) return;
  if (!busStep) return startNibble();
  if (!(TWCR & _BV(TWINT))) return;
  uint8_t status = TW_STATUS;
  bool isFine = status == TW_START || status == TW_MT_SLA_ACK || status == TW_MT_DATA_ACK;
  if (!isFine || busStep == 5) return finishNibble(isFine);
  TWDR = busStep == 1 ? LCD_ADDRESS << 1 : busStep == 3 ? outputs | ENABLE : outputs;
  TWCR = _BV(TWINT) | _BV(TWEN);
  busStep++;
}

void begin() {
  if (!LCD_ADDRESS) return;
  pinMode(SDA, INPUT_PULLUP);
  pinMode(SCL, INPUT_PULLUP);
  TWBR = (F_CPU / 100000 - 16) / 2;
  showFloor(NO_FLOOR, NO_DIRECTION);
  showMode(NO_CONTROLLER);
}

}  // namespace lcd
