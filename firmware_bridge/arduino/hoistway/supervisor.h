// The beat of the passes, and the hardware watchdog that catches a pass that never ends.
#pragma once

#include <avr/sleep.h>
#include <avr/wdt.h>

#include "car.h"

namespace supervisor {

volatile bool passIsDue;

// After a watchdog reset the watchdog is still running, too fast for setup() to reach it.
void stopWatchdogEarly() __attribute__((naked, used, section(".init3")));
void stopWatchdogEarly() {
  MCUSR = 0;
  wdt_disable();
}

void begin() {
  // Timer 2 overflows every 512 us, and still gives PWM on its pins.
  TCCR2A = _BV(WGM21) | _BV(WGM20);
  TCCR2B = _BV(CS21) | _BV(CS20);
  TIMSK2 = _BV(TOIE2);
  wdt_enable(WDTO_60MS);
  if (IS_NANO) WDTCSR |= _BV(WDIE);
  set_sleep_mode(SLEEP_MODE_IDLE);
  sleep_enable();
}

void awaitPass() {
  wdt_reset();
  cli();
  while (!passIsDue) {
    sei();  // it takes effect after the next instruction, so no tick slips in before the sleep
    sleep_cpu();
    cli();
  }
  passIsDue = false;
  sei();
  nowMs = millis();
}

}  // namespace supervisor

ISR(TIMER2_OVF_vect) { supervisor::passIsDue = true; }

// A Nano's old bootloader never gets out of a watchdog reset. So there the watchdog interrupts
// first, to restart without the bootloader, and resets the chip only if this cannot run.
ISR(WDT_vect) {
  hoist::begin();
  door::begin();
  TIMSK0 = TIMSK1 = TIMSK2 = UCSR0B = TWCR = 0;
  asm volatile("jmp 0");
}
