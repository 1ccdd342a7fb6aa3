// The chosen node: its text, the forecast beside what happened, and all else that was recorded.

const block = (title, ...children) => html("div", {}, html("h4", {}, title), children);
const isEmpty = (value) => value === undefined || value === null || value === "" || (typeof value === "object" && !Object.keys(value).length);

const isNested = (value) => typeof value === "object" && value !== null && !(Array.isArray(value) && !value.some(isNested));

function valueOf(value) {
  if (typeof value === "number") return rounded(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return Array.isArray(value) ? value.map(valueOf).join("; ") : (value ?? "–");
}

const pair = ([name, value]) => [html("dt", {}, spaced(name)), html("dd", { dir: "auto" }, valueOf(value))];

function pairs(fields) {
  const nested = ([name, value]) => html("details", { class: "nested" }, html("summary", {}, spaced(name)), pairs(value));
  const known = Object.entries(fields).filter(([, value]) => !isEmpty(value));
  return known.length ? html("dl", { class: "pairs" }, known.map((field) => (isNested(field[1]) ? nested(field) : pair(field)))) : null;
}

// Short values go side by side, and long ones below them.
function readings(fields) {
  const known = Object.entries(fields).filter(([, value]) => !isEmpty(value));
  const short = known.filter(([, value]) => !isNested(value) && valueOf(value).length < 14);
  const long = Object.fromEntries(known.filter((field) => !short.includes(field)));
  return [html("dl", { class: "readings" }, short.map((field) => html("div", {}, pair(field)))), pairs(long)];
}

// Each row is a label with its forecast share, how many of the known replies had it, and perhaps its exact odds.
function odds(dimension, rows, known, replies) {
  const head = (text, more = "") => html("span", { class: `head ${more}` }, text);
  const cells = rows.map(({ label, shape, share, count, exact }) => {
    const bar = html("span", { class: shape, style: `width: ${share * 100}%` });
    const tick = exact !== undefined && html("i", { style: `left: ${exact * 100}%`, title: `exact odds ${percent(exact)}` });
    return [
      html("span", { class: count ? "came" : null }, spaced(label)),
      html("span", { class: "meter" }, bar, tick),
      html("span", { class: count ? "n came" : "n" }, percent(share)),
      html("span", { class: "n came" }, count ? `${count} of ${known}` : ""),
    ];
  });
  const name = dimension[0].toUpperCase() + dimension.slice(1);
  const came = known ? "happened" : replies.length ? "not labelled" : "no outcome";
  return html("div", { class: "odds", "data-dimension": dimension }, head(name), head("forecast"), head(""), head(came, "n"), cells);
}

function labelOdds(dimension, forecast, replies) {
  const came = replies.map((reply) => reply.labels?.[dimension]).filter(Boolean);
  const exact = replies.find((reply) => reply.odds)?.odds[dimension];
  const row = (label) => ({
    label,
    shape: dimension === "belief" ? moveOf(label).shape : null,
    share: forecast[dimension][label] ?? 0,
    count: came.filter((each) => each === label).length,
    exact: exact?.[label],
  });
  return odds(dimension, DATA.labels[dimension].map(row), came.length, replies);
}

function deltaOdds(forecast, replies) {
  const came = replies.filter((reply) => reply.real && reply.delta !== undefined).map((reply) => reply.delta);
  const share = DATA.moves.reduce((sum, move) => sum + (move.delta ? (forecast.belief[move.name] ?? 0) : 0), 0);
  const count = came.filter(Boolean).length;
  const rows = [
    { label: "delta", shape: "delta", share, count },
    { label: "no delta", shape: "no_delta", share: Math.max(1 - share, 0), count: came.length - count },
  ];
  return came.length > 0 && odds("delta", rows, came.length, replies);
}

const labelWords = (labels) => labels && Object.values(labels).map(spaced).join(", ");

function forecastBlock(node) {
  const candidate = node.kind === "candidate" ? node : node.parent;
  const { forecast } = usable(candidate?.assessment);
  const replies = node === candidate ? forksOf(node) : [node];
  if (!forecast) {
    const came = replies.filter((reply) => reply.labels).map((reply) => [reply.real ? "the reply" : `fork ${forksOf(candidate).indexOf(reply) + 1}`, labelWords(reply.labels)]);
    return node === candidate && came.length > 0 && block("What happened; there is no forecast", pairs(Object.fromEntries(came)));
  }
  const tables = Object.keys(DATA.labels).map((dimension) => labelOdds(dimension, forecast, replies));
  const unscored = node.kind === "state" && !node.real && html("p", { class: "note" }, "The reply that continues a conversation enters no forecast score.");
  const ticks = replies.some((reply) => reply.odds) && html("p", { class: "note" }, "Ticks mark the persuadee's exact odds.");
  return html("div", {}, deltaOdds(forecast, replies), tables, ticks, unscored);
}

function factsOf(node, writer) {
  const { rating, tiebreak } = usable(node.assessment);
  const known = forksOf(node).filter((fork) => fork.labels?.belief || fork.delta !== undefined);
  const total = known.reduce((sum, fork) => sum + (fork.labels?.belief ? (moveOf(fork.labels.belief).utility ?? 0) : Number(fork.delta)), 0);
  const before = stateBefore(node);
  const moved = before !== node && before.stance !== undefined ? `${rounded(before.stance)} → ` : "";
  return pairs({
    rating: rating && `${rating} of 4, tiebreak ${Number((tiebreak ?? 0).toFixed(1))}`,
    strategy: node.strategy,
    "written by": node.kind === "candidate" ? (node.details?.author ?? writer) : null,
    "mean utility": known.length ? rounded(total / known.length) + (node.better ? ` (${signed(node.better)} over the pick)` : "") : null,
    labels: labelWords(node.labels),
    "blind observer": labelWords(node.observed),
    delta: node.delta,
    stance: node.stance === undefined ? null : moved + rounded(node.stance),
    status: node.status,
    "scored as": failed(node.assessment?.status) ? "a uniform forecast and tied ratings" : null,
    flags: node.flags?.map(spaced),
  });
}

// A candidate has no appraisal of its own; its first fork's tells how the persuadee read it.
function appraisalBlock(node) {
  const source = [node, ...(node.kind === "candidate" ? node.children : [])].find((each) => !isEmpty(each.appraisal));
  if (!source) return null;
  const which = source.kind === "outcome" ? `fork ${forksOf(node).indexOf(source) + 1}` : "the reply";
  return block(source === node ? "Appraisal" : `Appraisal, in ${which}`, readings(source.appraisal));
}

function scoresOf(episode, verdict) {
  const { metrics = {}, ends = {} } = episode.details?.judges?.[verdict.judge] ?? {};
  const scaled = ([name, value]) => {
    const scale = ends[metrics[name]];
    return [name, scale ? `${rounded(value)} (${scale.join(" to ")})` : value];
  };
  return Object.fromEntries(Object.entries(verdict.scores ?? {}).map(scaled));
}

function verdictBlock(episode, node) {
  const all = episode.verdicts ?? [];
  const own = node.parent ? all.filter((verdict) => verdict.node === node.id) : all;
  const one = (verdict) => {
    const judged = episode.node.get(verdict.node);
    const of = judged && judged !== node ? nameOf(judged) : null;
    const fields = [pairs({ of, model: verdict.model, status: verdict.status }), readings(scoresOf(episode, verdict))];
    return html("div", { class: "verdict" }, html("strong", {}, verdict.judge), fields, html("p", { dir: "auto" }, verdict.reason));
  };
  return own.length > 0 && block("Judges", own.map(one));
}

function drawDetail(episode, node, sought, link) {
  const more = (title, fields, open = false) =>
    !isEmpty(fields) && html("details", { open: open ? "" : null }, html("summary", {}, title), pairs(fields));
  show(
    "detail",
    html("div", { class: "row" }, html("h3", {}, nameOf(node)), tagsOf(node, episode.entry.live), html("a", { class: "last", href: link, title: "A link to this node" }, "link")),
    html("p", { class: "text", dir: "auto", tabindex: 0 }, node.text ? highlighted(node.text, sought) : html("span", { class: "note" }, node.odds ? "Only the reply that continues is worded." : "No text.")),
    factsOf(node, episode.entry.writer),
    forecastBlock(node),
  );
  show(
    "record",
    appraisalBlock(node),
    verdictBlock(episode, node),
    !isEmpty(node.details) && block("Details", readings(node.details)),
    more("Assessed again", node.variants),
    more("Persona", episode.persona),
    // Where no node holds an answer, the task keeps it here.
    more("Episode", episode.details, !episode.nodes.some((each) => each.assessment || each.labels)),
  );
}
