// The table of cars, and the buttons and keys inside the one that is chosen.

import { arrow, byId, fill, make, setPressed, setText, styled } from "./dom.js";
import { arrowKeys } from "./keyboard.js";
import { CLOSE, HELD, KEYS, MODES, OPEN, RELEASED, STATES, TAPPED, press } from "./signals.js";

export class Cars {
  constructor(layout, send, selection) {
    Object.assign(this, { layout, send, selection });
    this.rows = layout.cars.map((_, index) => {
      const chooser = make("button", { "aria-label": `Car ${index + 1}` }, index + 1);
      const cells = { chooser, state: make("td"), plan: make("td.plan"), load: make("td.load") };
      const row = make("tr", { click: () => (selection.car = index) }, make("th", {}, chooser), cells.state, cells.plan, cells.load);
      byId("cars").tBodies[0].append(row);
      return cells;
    });
    byId("cars").classList.toggle("many", layout.cars.length > 4);
    arrowKeys(byId("cars"));
    this.#makeSwitches();
  }

  show({ cars }) {
    setText(byId("plan-heading"), cars[0].plan ? "Trip plan" : "Car calls");
    cars.forEach((car, index) => this.#showRow(this.rows[index], car, index));
    const index = this.selection.car;
    this.car = cars[index];
    setText(byId("inside"), `Inside car ${index + 1}`);
    if (index !== this.inside) this.#makeFloorButtons(index);
    for (const [floor, button] of this.floorButtons) setPressed(button, this.car.lamps.includes(floor));
    setPressed(this.hold, this.car.is_held_open);
    this.keys.forEach((button, key) => setPressed(button, this.car.keys.includes(key)));
  }

  #showRow(row, car, index) {
    const { floors, cars } = this.layout;
    const { capacity } = cars[index];
    setPressed(row.chooser, index === this.selection.car);
    const door = car.open > 0 && "Door open";
    const seen = car.state ? STATES[car.state] : car.arrow ? "In use" : "Idle";
    fill(row.state, [car.state, car.mode, door || seen], () => [
      car.state && make("span.state", {}, car.state),
      make("span", { "data-mode": car.mode }, MODES[car.mode] ?? (door || seen)),
    ]);
    fill(row.plan, [(car.plan ?? car.lamps).map((floor) => floors[floor]), car.arrow], ([stops]) =>
      stops.length > 0 && make("span", { title: stops.join(", ") }, arrow(car.arrow), stops.join(", ")));
    fill(row.load, car.load, (load) => load !== null && [
      make("span", { title: `${load} of ${capacity}` }, +load.toFixed(1)),
      styled(make(load > capacity ? "span.gauge.over" : "span.gauge"), { share: Math.min(load / capacity, 1) }),
    ]);
  }

  #makeFloorButtons(index) {
    const { floors, zones, cars, can } = this.layout;
    this.inside = index;
    this.floorButtons = new Map(zones[cars[index].zone].floors.map((floor) => {
      const click = () => this.send(press("CarButton", index, floor, TAPPED));
      const button = make("button.lamp", { click, "aria-label": `Go to ${floors[floor]}` }, make("span", {}, floors[floor]));
      button.disabled = !can.includes("press");
      return [floor, button];
    }));
    byId("car-buttons").replaceChildren(...this.floorButtons.values());
    byId("car-buttons").classList.toggle("many", this.floorButtons.size > 9);
    arrowKeys(byId("car-buttons"));
  }

  #makeSwitches() {
    const button = (name, signal) => make("button", { click: () => this.send(press(...signal(this.inside))) }, name);
    const open = button("Open", (car) => ["DoorButton", car, OPEN, TAPPED]);
    const close = button("Close", (car) => ["DoorButton", car, CLOSE, TAPPED]);
    this.hold = button("Hold door", (car) => ["DoorButton", car, OPEN, this.car.is_held_open ? RELEASED : HELD]);
    this.keys = KEYS.map((name, key) => button(name, (car) => ["KeySwitch", car, key, !this.car.keys.includes(key)]));
    this.keys[0].classList.add("danger");
    byId("car-switches")?.append(open, close, this.hold, ...this.keys);
  }
}
