// What is wrong, and who is asking for a car.

import { arrow, byId, fill, make, setText } from "./dom.js";
import { NONE, press, way } from "./signals.js";

export class Alerts {
  constructor(layout, send) {
    Object.assign(this, { layout, send });
  }

  show({ alarms, faults = [], violations = [], violation_count: violationCount, recall }) {
    const { can, floors, fire_floors: fireFloors } = this.layout;
    const action = (name, command) => can.includes(command.do) && make("button", { click: () => this.send(command) }, name);
    const row = (tone, kind, text, button) => make(`div.alert.${tone}`, {}, make("b", {}, kind), make("p", {}, text), button);
    fill(byId("alerts"), [alarms, faults, violationCount, recall], () => [
      faults.map(({ text, fault }) => row("warn", "Injected", text, action("Clear", { do: "inject", fault, on: false }))),
      alarms.map(({ text, car, latched }) => row("bad", "Alarm", text, latched && action(`Reset car ${car + 1}`, press("Reset", car)))),
      recall > 0 && row("bad", "Fire recall", `The cars go to floor ${floors[fireFloors[recall - 1]]}, and take no calls.`),
      violationCount > 0 && row("bad", violationCount > 1 ? `${violationCount} violations` : "Violation", violations.join(" ")),
    ]);
  }
}

export class Requests {
  constructor(layout) {
    this.layout = layout;
  }

  show({ requests, request_count: count, time_ms: nowMs }) {
    const unlisted = count - requests.length;
    setText(byId("request-count"), count ? `${count}, oldest first` : "");
    fill(byId("requests"), [requests, unlisted], () => [
      requests.map((request) => this.#row(request)),
      unlisted > 0 && make("li.quiet", {}, `and ${unlisted} more`),
      !count && make("li.quiet", {}, "No button is lit."),
    ]);
    byId("requests").querySelectorAll(".age").forEach((age, index) =>
      setText(age, `${Math.max(0, Math.floor((nowMs - requests[index].since_ms) / 1000))} s`));
  }

  #row({ floor, direction, destination, car }) {
    const { floors } = this.layout;
    const what = direction ? `Floor ${floors[floor]}, ${way(direction)}`
      : destination === undefined ? `Ride to ${floors[floor]}` : `Floor ${floors[floor]} to ${floors[destination]}`;
    const symbol = arrow(direction || Math.sign(destination - floor)) || make("i");
    return make("li", {}, symbol, make("span", {}, what), make("span.quiet", {}, car === NONE ? "" : `Car ${car + 1}`), make("span.age"));
  }
}
