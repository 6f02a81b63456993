// A group of buttons is one stop for Tab, and the arrow keys move within it.

const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// Straying from the row or column counts this many times as much as going along it.
const STRAY_COST = 4;

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

function neighbour(from, buttons, [right, down]) {
  const [fromX, fromY] = centre(from);
  const costs = buttons.map((button) => {
    const [x, y] = centre(button);
    const along = (x - fromX) * right + (y - fromY) * down;
    const stray = Math.abs((x - fromX) * down + (y - fromY) * right);
    return along > 1 && !button.disabled && button.checkVisibility() ? along + STRAY_COST * stray : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? buttons[costs.indexOf(least)] : from;
}

export function arrowKeys(group) {
  const buttons = [...group.querySelectorAll("button")];
  const makeTheStop = (stop) => buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  makeTheStop(buttons.find((button) => !button.disabled && !button.matches(".zoom")));
  buttons.forEach((button) => (button.onfocus = () => makeTheStop(button)));
  group.onkeydown = (event) => {
    if (!HEADINGS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    neighbour(event.target, buttons, HEADINGS[event.key]).focus();
  };
}

/** Single keys that work anywhere but in a list, where they would choose an option. */
export function shortcuts(actions) {
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || event.target.matches("select")) return;
    actions[event.key.toLowerCase()]?.();
  };
}
