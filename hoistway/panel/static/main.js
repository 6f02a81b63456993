// Builds the page for the building that the server describes, and hands each frame to its parts.

import { Building } from "./building.js";
import { Cars } from "./cars.js";
import { byId, clockTime, setText } from "./dom.js";
import { shortcuts } from "./keyboard.js";
import { connect } from "./link.js";
import { Alerts, Requests } from "./lists.js";
import { People } from "./people.js";
import { Transport } from "./transport.js";
import { FireKey, faultForm } from "./trouble.js";

const REFUSAL_MS = 6000;

let parts = [], shownLayout, refusalTimer;

function build(layout) {
  const can = (power) => layout.can.includes(power);
  byId("page").replaceChildren(byId("blank-page").content.cloneNode(true));
  document.querySelectorAll("[data-needs]").forEach((part) => can(part.dataset.needs) || part.remove());
  document.title = `${layout.name} · Hoistway`;
  setText(byId("name"), layout.name);
  setText(byId("scene"), layout.scene === "Plant" ? layout.scene : `${layout.scene} · ${layout.dispatcher}`);
  shortcuts({});
  if (can("inject")) faultForm(layout, send);
  const selection = { car: 0 };
  const kinds = [Building, Cars, Alerts, Requests, can("arrive") && People, can("press") && FireKey, can("pause") && Transport];
  parts = kinds.filter(Boolean).map((Part) => new Part(layout, send, selection));
}

function showNotice(text, isLost) {
  setText(byId("notice"), text);
  byId("page").inert = isLost;
}

const send = connect({
  // After a mere break in the line the page is kept, and with it whatever the user had chosen.
  onLayout(layout) {
    if (JSON.stringify(layout) !== shownLayout) build(layout);
    shownLayout = JSON.stringify(layout);
  },
  onFrame(frame, madeMs) {
    showNotice(frame.notice ?? "", false);
    setText(byId("clock"), clockTime(frame.time_ms));
    parts.forEach((part) => part.show(frame, madeMs));
  },
  onRefusal(text) {
    setText(byId("refusal"), text);
    clearTimeout(refusalTimer);
    refusalTimer = setTimeout(setText, REFUSAL_MS, byId("refusal"), "");
  },
  onLost: (text) => showNotice(text, true),
});
