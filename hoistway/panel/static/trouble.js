// Ways to make trouble: the fire key, and the form that injects a fault.

import { byId, make, setPressed } from "./dom.js";
import { DOWN, NONE, UP, hallButtons, press, way } from "./signals.js";

export class FireKey {
  constructor({ floors, fire_floors: fireFloors }, send) {
    const names = ["Off", ...fireFloors.map((floor) => `Recall to ${floors[floor]}`)];
    this.buttons = names.map((name, recall) =>
      make(recall ? "button.danger" : "button", { click: () => send(press("FireKey", recall)) }, name));
    byId("fire").append(...this.buttons);
  }

  show({ recall }) {
    this.buttons.forEach((button, position) => setPressed(button, position === recall));
  }
}

/** Each place that this sort of fault can be in a car: a name, a floor and a direction. */
function places(layout, sort, car) {
  const zone = layout.zones[layout.cars[car].zone];
  const buttonsAt = (floor) => [
    [`${layout.floors[floor]}, in the car`, floor, 0],
    ...hallButtons(zone, floor).map((direction) => [`${layout.floors[floor]}, ${way(direction)}`, floor, direction]),
  ];
  return {
    car: [["", NONE, 0]],
    end: [["Top", NONE, UP], ["Bottom", NONE, DOWN]],
    floor: layout.floors.map((label, floor) => [`Floor ${label}`, floor, 0]),
    button: zone.floors.flatMap(buttonsAt),
  }[sort];
}

export function faultForm(layout, send) {
  const [kind, car, place] = ["kind", "car", "place"].map((name) => byId(`fault-${name}`));
  kind.append(...layout.faults.map((fault) => new Option(fault.name, fault.kind)));
  car.append(...layout.cars.map((_, index) => new Option(`Car ${index + 1}`, index)));
  kind.onchange = car.onchange = () => {
    const sort = layout.faults[kind.selectedIndex].place;
    const chosen = place.value;
    place.replaceChildren(...places(layout, sort, +car.value).map(([name, ...where]) => new Option(name, where, false, `${where}` === chosen)));
    place.hidden = sort === "car";
  };
  kind.onchange();
  byId("inject").onsubmit = (event) => {
    event.preventDefault();
    const [floor, direction] = place.value.split(",").map(Number);
    send({ do: "inject", fault: { kind: kind.value, car: +car.value, floor, direction }, on: true });
  };
}
