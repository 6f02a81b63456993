// One shaft: its display, its landing doors, the planned stops, the lantern and the car.

import { arrow, fill, icon, make, setPressed, styled } from "./dom.js";
import { MODES, NONE, STATES, way } from "./signals.js";

const MOST_RIDERS_DRAWN = 4;

export class Shaft {
  constructor(layout, index, select) {
    this.layout = layout;
    this.index = index;
    this.display = make("span.display");
    this.state = make("span.state");
    const choose = { click: () => select(index) };
    this.head = make("button.head", { ...choose, "aria-label": `Look inside car ${index + 1}` },
      make("span.number", {}, make("span", {}, "Car "), index + 1), this.display, this.state);

    this.riders = make("div.riders");
    this.car = make("div.car", { role: "img" }, make("div.cabin", {}, this.riders, make("div.leaf"), make("div.leaf")));
    this.marks = make("div.marks");
    const { floors } = layout.zones[layout.cars[index].zone];
    const doors = floors.map((floor) => styled(make("div.doorway"), { floor }));
    this.rope = make("div.rope");
    const well = styled(make("div.well", {}, this.rope), { bottom: floors[0], top: floors.at(-1) });
    this.element = make("div.shaft", { ...choose, "data-car": index + 1 }, well, doors, this.marks, this.car);
  }

  show(car, isSelected) {
    const { floors } = this.layout;
    setPressed(this.head, isSelected);
    this.head.dataset.mode = this.element.dataset.mode = car.mode ?? "";
    fill(this.display, [car.floor, car.arrow], () => [
      arrow(car.arrow), make("span", {}, car.floor === NONE ? "--" : floors[car.floor]),
    ]);
    fill(this.state, [car.state, car.mode], () => car.state);
    this.head.title = [STATES[car.state], MODES[car.mode]].filter(Boolean).join(", ");
    this.car.classList.toggle("lost", car.at === null);
    this.car.classList.toggle("selected", isSelected);
    this.car.ariaLabel = this.#describe(car);
    fill(this.riders, car.riders, (riders = 0) => riders > 0 && [
      Array.from({ length: riders > MOST_RIDERS_DRAWN ? 1 : riders }, () => icon("person")),
      make(riders > MOST_RIDERS_DRAWN ? "b" : "b.spare", {}, riders),
    ]);
    const lantern = this.layout.has_lanterns && car.lantern;
    fill(this.marks, [car.plan, car.lamps, lantern], () => this.#marks(car.plan ?? [], car.lamps, lantern));
  }

  /** `at` counts floors from the bottom, and `open` runs from 0 to 1. */
  place(at, open) {
    const place = `${at} ${open}`;
    if (place !== this.placed) [this.car, this.rope].forEach((part) => styled(part, { floor: at, open }));
    this.placed = place;
  }

  #marks(plan, lamps, lantern) {
    const stops = [...new Set([...plan, ...lamps])].map((floor) => {
      const kinds = `${plan.includes(floor) ? ".planned" : ""}${lamps.includes(floor) ? ".wanted" : ""}`;
      return styled(make(`div.stop${kinds}`), { floor });
    });
    if (!lantern) return stops;
    const [floor, direction] = lantern;
    return [stops, styled(make(`div.lantern.${way(direction)}`, {}, arrow(direction)), { floor })];
  }

  #describe({ at, open }) {
    if (at === null) return `Car ${this.index + 1}, not yet found`;
    const { floors } = this.layout;
    const floor = floors[Math.min(Math.max(Math.round(at), 0), floors.length - 1)];
    const door = open === 0 ? "closed" : open === 1 ? "open" : "ajar";
    return `Car ${this.index + 1} ${Number.isInteger(at) ? "at" : "near"} floor ${floor}, door ${door}`;
  }
}
