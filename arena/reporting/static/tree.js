// The conversation tree, left to right: a column for each depth, with a candidate's forks beside it.

const TREE = { row: 50, top: 30, margin: 28, fork: 21, pill: 15, narrowest: 44, widest: 130 };

function columnsOf(episode) {
  const columns = [episode.nodes.filter((node) => !node.parent)];
  for (let next; (next = columns.at(-1).flatMap(branchesOf)).length; ) columns.push(next);
  return columns;
}

// Gives each node its x and y, and returns the size of the whole.
function layOut(columns, room) {
  const reach = columns.map((column) => {
    const most = Math.max(...column.map((node) => forksOf(node).length));
    return most ? 12 + Math.ceil(most / 2) * TREE.fork : 0;
  });
  const fixed = 2 * TREE.margin + reach.reduce((sum, width) => sum + width);
  const gap = Math.min(Math.max((room - fixed) / Math.max(columns.length - 1, 1), TREE.narrowest), TREE.widest);
  const rows = Math.max(...columns.map((column) => column.length));
  const paired = columns.flat().some((node) => forksOf(node).length > 1);
  const row = rows < 4 ? TREE.row + 12 : paired ? TREE.row : TREE.row - 14;
  let x = TREE.margin;
  columns.forEach((column, depth) => {
    // The path taken returns to the middle; side lines that don't branch run straight on.
    const straight = column.every((node) => !node.on_path && node.parent && branchesOf(node.parent).length === 1);
    column.forEach((node, place) => {
      const y = straight ? node.parent.y : TREE.top + (place + (rows - column.length + 1) / 2) * row;
      Object.assign(node, { x, y, exit: x + reach[depth] });
      const forks = forksOf(node);
      const level = forks.length === 1 && !branchesOf(node).length;
      forks.forEach((fork, order) => {
        fork.x = x + 12 + (Math.floor(order / 2) + 1) * TREE.fork;
        fork.y = node.y + (level ? 0 : order % 2 ? 12 : -12);
      });
    });
    x += reach[depth] + gap;
  });
  return { width: x - gap + TREE.margin, height: TREE.top + rows * row + 12 };
}

function edgeTo(node) {
  const from = node.parent;
  const start = forksOf(from).includes(node) ? node.x - TREE.fork - 2 : from.exit;
  const middle = (start + node.x) / 2;
  const d = `M${from.x} ${from.y}H${start}C${middle} ${from.y} ${middle} ${node.y} ${node.x} ${node.y}`;
  return svg("path", { d, class: classes({ edge: true, taken: node.on_path, better: node.better && !node.on_path }) });
}

function describe(node) {
  if (node.kind !== "candidate") return `${nameOf(node)}: ${spaced(outcomeOf(node).name)}${hasBadge(node) ? ", with a real delta" : ""}`;
  const remarks = [node.sent && "on the path taken", node.better && "did better but was passed over"];
  return [nameOf(node), ...remarks.filter(Boolean)].join(", ");
}

function shapeOf(node) {
  if (node.kind === "candidate") {
    const half = TREE.pill;
    return [
      svg("rect", { class: "halo", x: -half - 4, y: -15, width: 2 * half + 8, height: 30, rx: 10 }),
      svg("rect", { class: "pill", x: -half, y: -11, width: 2 * half, height: 22, rx: 7 }),
      svg("text", { y: 4 }, letterOf(node)),
      node.better ? svg("path", { class: "star", d: STAR, transform: `translate(${-half + 1} -12) scale(8.5)` }) : null,
    ];
  }
  const radius = node.kind === "state" ? 13 : 8.5;
  const badge = hasBadge(node) && svg("g", { class: "badge", transform: `translate(${radius} ${-radius})` }, glyph(PLAIN.delta, 7));
  return [svg("circle", { class: "halo", r: radius + 3.5 }), glyph(outcomeOf(node), radius), badge];
}

function drawTree(episode, sought, choose) {
  const columns = columnsOf(episode);
  const { width, height } = layOut(columns, byId("tree").clientWidth);
  const edges = episode.nodes.filter((node) => node.parent).sort((a, b) => Boolean(a.on_path) - Boolean(b.on_path));
  const headings = columns.map(([node]) => {
    const text = node.parent ? (node.kind === "candidate" ? `Turn ${node.turn}` : "") : "Post";
    return svg("text", { x: (node.x + node.exit) / 2, y: 20 }, text);
  });
  const stances = episode.nodes
    .filter((node) => node.kind === "state" && node.stance !== undefined && (node.on_path || !node.parent))
    .map((node) => svg("text", { x: node.x, y: node.y + 30 }, node.stance.toFixed(2)));
  for (const node of episode.nodes) {
    const attributes = {
      class: classes({ node: true, picked: node.picked, better: node.better, found: sought?.test(node.text) }),
      transform: `translate(${node.x} ${node.y})`,
      role: "treeitem",
      "aria-level": node.id.split("/").length,
      "data-node": node.id,
      onclick: () => choose(node, true),
      onkeydown: (event) => walk(event, node, choose),
    };
    node.element = svg("g", attributes, svg("title", {}, describe(node)), shapeOf(node));
  }
  // A tree that is a little too wide shrinks; beyond that it scrolls.
  const style = `width: 100%; max-width: ${width}px; min-width: ${width * 0.8}px`;
  const frame = { viewBox: `0 0 ${width} ${height}`, style, role: "tree", "aria-label": "Conversation tree" };
  const backdrop = svg("g", { "aria-hidden": true }, headings, edges.map(edgeTo), stances);
  show("tree", svg("svg", frame, backdrop, episode.nodes.map((node) => node.element)));
  drawKey(episode);
}

function walk(event, node, choose) {
  const siblings = node.parent?.children ?? [node];
  const place = siblings.indexOf(node);
  const moves = {
    ArrowLeft: node.parent,
    ArrowRight: node.children.find((child) => child.on_path) ?? node.children[0],
    ArrowUp: siblings[place - 1],
    ArrowDown: siblings[place + 1],
  };
  if (!Object.hasOwn(moves, event.key) || event.altKey || event.metaKey) return;
  event.preventDefault();
  if (moves[event.key]) choose(moves[event.key], true);
}

function drawKey(episode) {
  const outcomes = new Set(episode.nodes.filter((node) => node.kind !== "candidate").map(outcomeOf));
  if (episode.nodes.some(hasBadge)) outcomes.add(PLAIN.delta);
  const labelled = DATA.moves.some((move) => outcomes.has(move));
  const shown = [...(labelled ? DATA.moves : []), ...[PLAIN.delta, PLAIN.no_delta, PLAIN.missing].filter((each) => outcomes.has(each))];
  const item = (shape, words) => html("li", {}, icon(shape), words);
  const has = (test) => episode.nodes.some(test);
  show(
    "key",
    shown.map((outcome) => item(glyph(outcome), spaced(outcome.name))),
    has((node) => node.sent) && item(svg("path", { d: "M-1.1 0H1.1", stroke: "var(--ink)", "stroke-width": 0.42 }), "path taken"),
    has((node) => node.better) && item(svg("path", { class: "star", d: STAR }), "better, passed over"),
    has((node) => node.kind === "state" && node.stance !== undefined) && html("li", {}, "Decimals are the stance"),
  );
}

function markChosen(episode, chosen, focus) {
  for (const node of episode.nodes) {
    node.element.setAttribute("aria-selected", node === chosen);
    node.element.setAttribute("tabindex", node === chosen ? 0 : -1);
  }
  if (focus) chosen.element.focus({ preventScroll: true });
  const [frame, spot] = [byId("tree"), chosen.element].map((element) => element.getBoundingClientRect());
  if (spot.left < frame.left || spot.right > frame.right) byId("tree").scrollLeft += spot.left - frame.left - frame.width / 2;
}
