// The run in progress. car.h starts and ends it, and motor.h or stepper.h carries it out.
#pragma once

#include "reports.h"

namespace run {

int8_t direction;  // as commanded: the motor may still be pausing before it reverses
int8_t motor;
int8_t target = NO_FLOOR;
int8_t floor = NO_FLOOR;  // whose sensor the car is in
Phase phase = AT_REST;

int8_t endFloor(int8_t towards) { return towards == UP ? FLOOR_COUNT - 1 : 0; }

}  // namespace run
