// Frames come twenty times a second, and unevenly. Cars are drawn a moment late, between two of them.

const DELAY_MS = 75;
const KEPT_FRAMES = 6;

export class Glide {
  #samples = [];
  #isDrawing = false;

  /** `draw` takes a list of numbers, like those given to `add`. */
  constructor(draw) {
    this.draw = draw;
  }

  add(madeMs, values) {
    const sample = { madeMs, values, lagMs: performance.now() - madeMs };
    this.#samples = [...this.#samples.slice(1 - KEPT_FRAMES), sample];
    if (!this.#isDrawing) this.#tick();
  }

  #tick = () => {
    const samples = this.#samples;
    const shownMs = performance.now() - Math.min(...samples.map((each) => each.lagMs)) - DELAY_MS;
    const to = samples.find((each) => each.madeMs >= shownMs) ?? samples.at(-1);
    const from = samples.findLast((each) => each.madeMs < shownMs) ?? to;
    const share = from === to ? 1 : (shownMs - from.madeMs) / (to.madeMs - from.madeMs);
    this.draw(to.values.map((value, index) => from.values[index] + (value - from.values[index]) * share));
    const latest = samples.at(-1).values;
    this.#isDrawing = samples.some((each) => each.madeMs >= from.madeMs && each.values.some((value, index) => value !== latest[index]));
    if (this.#isDrawing) requestAnimationFrame(this.#tick);
  };
}
