// The numbers and names of lift_model/signals.py that the page uses.

export const UP = 1, DOWN = -1, NONE = -1;
export const RELEASED = 0, TAPPED = 1, HELD = 2;
export const CLOSE = 0, OPEN = 1;
export const KEYS = ["Stop", "Independent", "Out of service"];

export const STATES = { S1: "Idle", S2: "Accelerating", S3: "Passing a floor", S4: "Between floors", S5: "Decelerating" };
export const MODES = {
  reserved: "Reserved", independent: "Independent", out_of_service: "Out of service",
  fire_recall: "Fire recall", fault: "Fault", stopped: "Stopped", offline: "Offline",
};

export const way = (direction) => (direction === UP ? "up" : "down");
export const press = (...signal) => ({ do: "press", signal });

/** The directions in which a zone has a hall button at this floor. */
export const hallButtons = ({ floors }, floor) =>
  floors.includes(floor) ? [floor !== floors.at(-1) && UP, floor !== floors[0] && DOWN].filter(Boolean) : [];
