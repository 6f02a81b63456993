// The running waits, and the form that adds a passenger.

import { byId, fill, make, setText, styled } from "./dom.js";

// The bars of the latest waits are full height at this, or at the longest of them.
const LEAST_SCALE_S = 30;

export class People {
  constructor({ floors, entrances }, send) {
    const [origin, destination] = [byId("origin"), byId("destination")];
    for (const list of [origin, destination]) list.append(...floors.map((label, floor) => new Option(label, floor)));
    origin.value = entrances[0];
    destination.value = entrances[0] === floors.length - 1 ? 0 : floors.length - 1;
    byId("arrive").onsubmit = (event) => {
      event.preventDefault();
      send({ do: "arrive", origin: +origin.value, destination: +destination.value });
    };
  }

  show({ waits, queues }) {
    for (const [id, seconds] of [["mean", waits.mean_s], ["longest", waits.longest_s]]) {
      fill(byId(id), waits.served && seconds.toFixed(seconds < 100 ? 1 : 0), (text) => (text ? [text, make("small", {}, " s")] : "–"));
    }
    setText(byId("waiting"), queues.reduce((sum, queue) => sum + queue.count, 0).toLocaleString("en"));
    setText(byId("served"), waits.served.toLocaleString("en"));
    const scale = Math.max(LEAST_SCALE_S, ...waits.recent_s);
    fill(byId("recent"), waits.recent_s, (recent) => recent.map((wait) => styled(make("i"), { share: wait / scale })));
  }
}
