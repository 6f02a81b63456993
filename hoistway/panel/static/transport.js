// Pause, step, speed, and a recording's time slider.

import { byId, clockTime, fill, icon, setText } from "./dom.js";
import { shortcuts } from "./keyboard.js";

const SPEEDS = [1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100];
// After the user moves a slider, frames that predate the move must not pull it back.
const OWNED_MS = 400;

class Slider {
  #movedMs = -Infinity;

  constructor(id, attributes, onMove) {
    this.input = Object.assign(byId(id), attributes);
    this.input.oninput = () => {
      this.#movedMs = performance.now();
      onMove(this.input.valueAsNumber);
    };
  }

  nudge(steps) {
    this.input.stepUp(steps);
    this.input.oninput();
  }

  show(value, text) {
    if (performance.now() - this.#movedMs > OWNED_MS && !this.input.matches(":active")) this.input.value = value;
    this.input.ariaValueText = text;
  }
}

export class Transport {
  constructor({ span_ms: spanMs }, send) {
    this.speed = new Slider("speed", { max: SPEEDS.length - 1 }, (notch) => send({ do: "speed", speed: SPEEDS[notch] }));
    const step = (byId("step").onclick = () => send({ do: "step" }));
    const pause = (byId("pause").onclick = () => {
      if (this.frame.time_ms === spanMs?.[1]) send({ do: "seek", time_ms: spanMs[0] });
      send({ do: "pause", on: !this.frame.is_paused });
    });
    const faster = () => this.speed.nudge(1);
    shortcuts({ p: pause, s: step, "+": faster, "=": faster, "-": () => this.speed.nudge(-1) });
    if (!spanMs) return;
    const [min, max] = [Math.floor(spanMs[0] / 1000), Math.ceil(spanMs[1] / 1000)];
    this.seek = new Slider("seek", { min, max }, (seconds) => send({ do: "seek", time_ms: 1000 * seconds }));
    setText(byId("first"), clockTime(spanMs[0]));
    setText(byId("last"), clockTime(spanMs[1]));
  }

  show(frame) {
    this.frame = frame;
    const name = frame.is_paused ? "Play" : "Pause";
    Object.assign(byId("pause"), { ariaLabel: name, title: `${name} (P)` });
    fill(byId("pause"), frame.is_paused, (isPaused) => icon(isPaused ? "play" : "halt"));
    setText(byId("times"), `${frame.speed}×`);
    this.speed.show(SPEEDS.findLastIndex((speed) => speed <= frame.speed), `${frame.speed} times`);
    this.seek?.show(frame.time_ms / 1000, clockTime(frame.time_ms));
  }
}
