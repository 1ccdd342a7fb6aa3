// How an outcome is drawn. Each has a sign as well as a colour, and a run's belief moves borrow theirs by utility.

const SIGNS = {
  harden: "M-.42-.18 0 .26.42-.18",
  hold: "M-.4 0H.4",
  concede_point: "M-.42.18 0-.26.42.18",
  revise: "M0 .48V-.44M-.38-.06 0-.46.38-.06",
  reverse: "M-.4-.02 0-.42.4-.02M-.4.44 0 .04.4.44",
  delta: "M0-.48.46.34H-.46Z",
  no_delta: "M-.4 0H.4",
  missing: "M-.3-.3.3.3M.3-.3-.3.3",
  post: "M-.4-.32H.4M-.4 0H.4M-.4.32H.1",
  unlabelled: "M0 0H.01",
};
const STAR = "M0-1 .29-.4.95-.31.48.15.59.81 0 .5-.59.81-.48.15-.95-.31-.29-.4Z";

const MOVES = new Map(DATA.moves.map((move) => [move.name, move]));
const PLAIN = Object.fromEntries(Object.keys(SIGNS).map((shape) => [shape, { name: shape, shape }]));
const moveOf = (name) => MOVES.get(name) ?? { name, shape: "unlabelled" };

function outcomeOf(node) {
  if (!node.parent) return PLAIN.post;
  if (node.labels?.belief) return moveOf(node.labels.belief);
  if (node.real && node.delta) return PLAIN.delta;
  if (failed(node.status)) return PLAIN.missing;
  if (node.delta === undefined) return PLAIN.unlabelled;
  return node.delta ? PLAIN.delta : PLAIN.no_delta;
}

// A real person's delta is a fact of its own, beside the move that an observer read into the reply.
const hasBadge = (node) => Boolean(node.real && node.delta && node.labels?.belief);

function glyph({ shape, number }, radius = 1) {
  const sign = number ? svg("text", { transform: "translate(0 .46) scale(.1)" }, number) : svg("path", { d: SIGNS[shape] });
  return svg("g", { class: `glyph ${shape}`, transform: `scale(${radius})` }, svg("circle", { r: 1 }), sign);
}

const outcomeIcon = (outcome) => icon(glyph(outcome), spaced(outcome.name));
const iconsOf = (node) => [outcomeIcon(outcomeOf(node)), hasBadge(node) && outcomeIcon(PLAIN.delta)];
