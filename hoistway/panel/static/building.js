// The building in section: floors, and for each zone its landings and its shafts.

import { arrow, byId, fill, icon, make, setPressed, styled } from "./dom.js";
import { Glide } from "./glide.js";
import { arrowKeys } from "./keyboard.js";
import { Shaft } from "./shaft.js";
import { TAPPED, hallButtons, press, way } from "./signals.js";

const LONG_WAIT_MS = 60_000;
// Room for the count of those who are not drawn.
const COUNT_PX = 26;

export class Building {
  #lamps = new Map();
  #queues = new Map();

  constructor(layout, send, selection) {
    Object.assign(this, { layout, send, selection });
    this.shafts = layout.cars.map((_, index) => new Shaft(layout, index, (car) => (selection.car = car)));
    this.glide = new Glide((values) => this.shafts.forEach((shaft, n) => shaft.place(values[2 * n], values[2 * n + 1])));
    const { floors, zones, cars } = layout;
    const element = byId("building");
    styled(byId("page"), { floors: floors.length, cars: cars.length, zones: zones.length });
    element.append(this.#labels(), ...zones.flatMap((zone, index) => this.#zone(zone, index)));
    arrowKeys(element);
    new ResizeObserver(() => this.#measure()).observe(element);
    this.#measure();
    byId("tower").scrollTop = element.scrollHeight;
  }

  show(frame, madeMs) {
    this.shafts.forEach((shaft, index) => shaft.show(frame.cars[index], index === this.selection.car));
    this.glide.add(madeMs, frame.cars.flatMap((car) => [car.at ?? 0.5, car.open]));
    const lit = new Set(frame.hall_lamps.map(String));
    for (const [name, button] of this.#lamps) setPressed(button, lit.has(name));
    const queues = Map.groupBy(frame.queues ?? [], ({ zone, floor }) => `${zone},${floor}`);
    for (const [name, element] of this.#queues) this.#showQueue(element, queues.get(name) ?? [], frame.time_ms);
  }

  #column(selector, head, body) {
    return make(`div.column${selector}`, {}, make("div.top", {}, head), body);
  }

  #labels() {
    const { floors, entrances } = this.layout;
    const rows = floors.map((label, floor) =>
      make(entrances.includes(floor) ? "div.label.entrance" : "div.label", { title: label }, make("span", {}, label)));
    const click = () => setPressed(zoom, zoom.ariaPressed !== "true");
    const zoom = make("button.zoom", { click, "aria-pressed": false, "aria-label": "Taller floors", title: "Taller floors" });
    return this.#column(".labels", zoom, make("div.rows", {}, rows));
  }

  #zone(zone, index) {
    const landings = this.layout.floors.map((_, floor) => this.#landing(zone, index, floor));
    const name = this.layout.zones.length > 1 ? make("span.zone", {}, `Zone ${index + 1}`) : "";
    const shafts = zone.cars.map((car) => this.#column(".shafts", this.shafts[car].head, this.shafts[car].element));
    return [this.#column(".landings", name, make("div.rows", {}, landings)), ...shafts];
  }

  #landing(zone, index, floor) {
    if (!zone.floors.includes(floor)) return make("div.landing.unserved");
    const { floors, zones, has_keypads: hasKeypads, can } = this.layout;
    const place = `Floor ${floors[floor]}${zones.length > 1 ? `, zone ${index + 1}` : ""}`;
    const button = (name, click, symbol) => make("button.lamp", { "aria-label": `${place}, ${name}`, click }, symbol);
    const buttons = hasKeypads
      ? [button("keypad", () => this.#openKeypad(index, floor), icon("keys"))]
      : hallButtons(zone, floor).map((direction) => {
        const lamp = button(way(direction), () => this.send(press("HallButton", index, floor, direction, TAPPED)), arrow(direction));
        lamp.classList.add(way(direction));
        this.#lamps.set(`${index},${floor},${direction}`, lamp);
        return lamp;
      });
    buttons.forEach((each) => (each.disabled = !can.includes("press")));
    const queue = make("div.queue");
    this.#queues.set(`${index},${floor}`, queue);
    return make("div.landing", {}, queue, make("div.plate", {}, buttons));
  }

  #openKeypad(zone, floor) {
    const { floors, zones } = this.layout;
    const key = (destination) =>
      make("button.lamp", { click: () => this.send({ do: "keyin", zone, floor, destination }) }, make("span", {}, floors[destination]));
    byId("keypad-heading").textContent = `From floor ${floors[floor]} to`;
    byId("keypad-floors").replaceChildren(...zones[zone].floors.filter((each) => each !== floor).map(key));
    arrowKeys(byId("keypad-floors"));
    byId("keypad").showModal();
  }

  /** The first to have come stands nearest the door, under the floor that they want. */
  #showQueue(element, queues, nowMs) {
    const count = queues.reduce((sum, queue) => sum + queue.count, 0);
    const room = count * this.personPx > this.queuePx ? this.queuePx - COUNT_PX : this.queuePx;
    const people = queues.flatMap((queue) => queue.first).sort(([a], [b]) => a - b).slice(0, Math.max(0, room / this.personPx))
      .map(([arrivedMs, destination]) => [destination, nowMs - arrivedMs > LONG_WAIT_MS]);
    fill(element, [count, people], () => [
      people.map(([destination, isLate]) =>
        make(isLate ? "span.waiter.late" : "span.waiter", {}, make("small", {}, this.layout.floors[destination]), icon("person"))),
      count > people.length && make("b", {}, people.length ? `+${count - people.length}` : count),
    ]);
  }

  #measure() {
    const element = byId("building");
    const [queue] = this.#queues.values();
    if (!queue.isConnected) return; // the page has been rebuilt for another building
    const rowPx = queue.parentElement.offsetHeight;
    element.dataset.size = rowPx < 22 ? "tiny" : rowPx < 44 ? "small" : "large";
    this.personPx = parseFloat(getComputedStyle(element).getPropertyValue("--person"));
    this.queuePx = queue.offsetWidth;
  }
}
