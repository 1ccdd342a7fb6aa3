// Building blocks. Text only ever enters the page as text nodes, never as markup.

const DATA = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (id, ...children) => byId(id).replaceChildren(...present(children));
const classes = (names) => Object.keys(names).filter((name) => names[name]).join(" ");

const spaced = (label) => String(label).replaceAll("_", " ");
const rounded = (value) => String(Number(value.toFixed(3)));
const signed = (value) => (value > 0 ? "+" : "") + rounded(value);
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const failed = (status) => !["ok", "repaired", undefined].includes(status);

const icon = (shape, name) =>
  svg("svg", { class: "icon", viewBox: "-1.1 -1.1 2.2 2.2", role: name ? "img" : null, "aria-label": name, "aria-hidden": name ? null : true }, shape);

// A keyboard's plain mark finds the typeset ones, and the other way round.
const ALIKE = ["['‘’ʼ]", '["“”„]', "[-‐‑–—]"].map((marks) => new RegExp(marks, "g"));
const literal = (word) =>
  ALIKE.reduce((source, marks) => source.replace(marks, marks.source), word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));

// Any run of white space matches any other, and case is ignored.
function pattern(query) {
  const words = query.trim().split(/\s+/).map(literal);
  return words[0] ? new RegExp(`(${words.join("\\s+")})`, "i") : null;
}

const highlighted = (text, sought) =>
  sought ? text.split(sought).map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece)) : text;
