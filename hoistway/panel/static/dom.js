// Making and changing elements. Text always goes in as text, never as markup.

export const byId = (id) => document.getElementById(id);

/** An element from "tag.class.class". Attributes that are functions are event listeners. */
export function make(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#${name}`);
  svg.classList.add(name);
  svg.append(use);
  return svg;
}

export const arrow = (direction) => (direction ? icon(direction > 0 ? "up" : "down") : "");

export function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(`--${name}`, value);
  return element;
}

export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export function setPressed(button, isPressed) {
  if (button.ariaPressed !== String(isPressed)) button.ariaPressed = isPressed;
}

const drawnFrom = new WeakMap();

/** Redraw only when the data has changed, so that focus and clicks survive the frames. */
export function fill(element, data, draw) {
  const key = JSON.stringify(data ?? null);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  element.replaceChildren(...[draw(data)].flat(2).filter(Boolean));
}

export function clockTime(timeMs) {
  const seconds = Math.floor(timeMs / 1000);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}
