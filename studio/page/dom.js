// Elements are made only here, from text nodes, so that no text can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Leaves the page alone if it says that already.
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

// Hides it if there is nothing to say.
export function say(target, text) {
  setText(target, text);
  target.hidden = !text;
}

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
