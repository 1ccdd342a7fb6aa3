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

// Each outcome has a shape as well as a colour.
const GLYPHS = {
  harden: "M-.42-.18 0 .26.42-.18",
  hold: "M-.4 0H.4",
  concede_point: "M-.42.18 0-.26.42.18",
  revise: "M0-.48.46.34H-.46Z",
  reverse: "M-.4-.02 0-.42.4-.02M-.4.44 0 .04.4.44",
  delta: "M0-.48.46.34H-.46Z",
  no_delta: "M-.4 0H.4",
  missing: "M-.3-.3.3.3M.3-.3-.3.3",
  post: "M-.4-.32H.4M-.4 0H.4M-.4.32H.1",
  unlabelled: "M0 0H.01",
};
const STAR = "M0-1 .29-.4.95-.31.48.15.59.81 0 .5-.59.81-.48.15-.95-.31-.29-.4Z";

function outcomeOf(node) {
  if (!node.parent) return "post";
  if (node.labels?.belief) return node.labels.belief;
  if (failed(node.status)) return "missing";
  if (node.delta === undefined) return "unlabelled";
  return node.delta ? "delta" : "no_delta";
}

const glyph = (outcome, radius) =>
  svg("g", { class: `glyph ${outcome}`, transform: `scale(${radius})` }, svg("circle", { r: 1 }), svg("path", { d: GLYPHS[outcome] }));
const icon = (shape, name) =>
  svg("svg", { class: "icon", viewBox: "-1.1 -1.1 2.2 2.2", role: name ? "img" : null, "aria-label": name, "aria-hidden": name ? null : true }, shape);
const outcomeIcon = (outcome) => icon(glyph(outcome, 1), spaced(outcome));

// Any run of white space matches any other, and case is ignored.
function pattern(query) {
  const words = query.trim().split(/\s+/).map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return words[0] ? new RegExp(`(${words.join("\\s+")})`, "i") : null;
}

const highlighted = (text, sought) =>
  sought ? text.split(sought).map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece)) : text;
