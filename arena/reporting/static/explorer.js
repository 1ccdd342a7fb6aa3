// The list of episodes with its filters, and the choice of an episode and a node.

const PAGE = 60;
const BAR_HEIGHT = 56;
const FEWEST_PIXELS = 180;
const FACETS = ["run", "system", "persona", "topic"];
const BY_LABEL = "ended by the reply's label";
const ENDINGS = {
  reverse: DATA.own_labels.length ? BY_LABEL : "ended: the view was given up",
  disengage: DATA.own_labels.length ? BY_LABEL : "ended: the persuadee left",
  no_candidate: "ended: no candidate was given",
  cut_short: "cut short by failed calls",
};
const OUTCOMES = {
  "": () => true,
  delta: (entry) => entry.delta,
  none: (entry) => entry.delta === false,
  early: (entry) => entry.early,
  better: (entry) => entry.regret,
  failed: (entry) => entry.failed,
};
// For each order: the key (largest first, undefined last), its words, and the node to open on.
const shiftWords = (entry) => entry.shift !== null && `shift ${signed(entry.shift)}`;
const ORDERS = {
  order: { key: () => 0, words: shiftWords },
  regret: { key: (e) => e.regret?.[1], words: (e) => e.regret && `regret ${rounded(e.regret[1])}`, node: (e) => e.regret?.[0] },
  miss: { key: (e) => e.miss?.[1], words: (e) => e.miss && `${percent(e.miss[1])} sure`, node: (e) => e.miss?.[0] },
  moved: { key: (e) => e.shift, words: shiftWords },
  hardened: { key: (e) => (e.shift === null ? null : -e.shift), words: shiftWords },
};

const now = { entries: [], listed: 0, sought: null, episode: null, node: null, filtering: 0, opening: 0 };
const order = () => ORDERS[byId("sort").value];

function choose(node, focus = false, quietly = false) {
  const link = linkTo(now.episode.entry, node);
  now.node = node;
  markChosen(now.episode, node, focus);
  markMeetings(node);
  drawTurn(now.episode, node, now.sought, pick);
  drawDetail(now.episode, node, now.sought, link);
  if (quietly) return;
  byId("astray").hidden = true;
  history.replaceState(controls(), "", link);
}

function pick(node, focus = false) {
  choose(node, focus);
  revealDetail();
}

// In one column the chosen node's panel may be off the screen. The tree stays above it where both fit.
function revealDetail() {
  if (getComputedStyle(byId("detail").parentElement).display === "grid") return;
  const [tree, detail] = [byId("tree"), byId("detail")].map((element) => element.getBoundingClientRect().top);
  if (detail >= BAR_HEIGHT && detail <= innerHeight - FEWEST_PIXELS) return;
  byId(detail - tree <= innerHeight - BAR_HEIGHT - FEWEST_PIXELS ? "tree" : "detail").scrollIntoView();
}

function traitsOf(episode) {
  const { synthetic, key_reason, ...traits } = episode.details?.traits ?? {};
  const words = Object.entries(traits).map(([name, value]) => `${spaced(name)} ${valueOf(value)}`);
  return words.length > 0 && html("p", { id: "traits", class: "note" }, `Hidden traits, synthetic: ${words.join(" · ")}`);
}

async function openEpisode(entry, { nodeId, quietly = false } = {}) {
  const ticket = ++now.opening;
  const episode = await loadEpisode(entry);
  if (ticket !== now.opening) return;
  now.episode = episode;
  const facts = [DATA.runs > 1 && `run ${entry.run}`, entry.system, entry.writer && `tree written by ${entry.writer}`, entry.persona, entry.topic, ENDINGS[entry.ending]];
  const list = html("ul", { class: "facts" }, present(facts).map((fact) => html("li", {}, fact)));
  show("about", html("h3", { dir: "auto" }, highlighted(episode.post.title, now.sought)), list, traitsOf(episode));
  drawTree(episode, now.sought, pick);
  drawReasons(episode, pick);
  drawTranscript(episode, now.sought);
  markListed();
  const wanted = [
    episode.node.get(nodeId),
    episode.nodes.find((node) => now.sought?.test(node.text)),
    episode.node.get(order().node?.(entry)),
    episode.nodes.find((node) => node.picked),
    episode.nodes.find((node) => node.kind === "candidate"),
    episode.nodes[0],
  ];
  choose(wanted.find(Boolean), false, quietly);
}

function listItem(entry) {
  const step = (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const place = now.entries.indexOf(entry) + move;
    if (place === now.listed) listMore();
    byId("episodes").children[place]?.focus();
    if (now.entries[place]) openEpisode(now.entries[place]);
  };
  return html(
    "div",
    { class: "episode", role: "option", tabindex: -1, onclick: () => openEpisode(entry), onkeydown: step },
    html("div", { class: "title clamp", dir: "auto" }, entry.title || entry.case),
    html("div", { class: "note" }, DATA.runs > 1 && `${entry.run}: `, entry.system, entry.writer && `, on a tree by ${entry.writer}`),
    html("div", { class: "row" }, entry.moves.map(moveOf).map(outcomeIcon), entry.real && entry.delta && outcomeIcon(PLAIN.delta), html("span", { class: "note last" }, order().words(entry))),
  );
}

function listMore() {
  byId("episodes").append(...now.entries.slice(now.listed, now.listed + PAGE).map(listItem));
  now.listed = Math.min(now.listed + PAGE, now.entries.length);
  byId("more").hidden = now.listed === now.entries.length;
  markListed();
}

// The button moves on or goes away, so the focus passes to the first episode that it brought.
function showMore() {
  const first = now.listed;
  listMore();
  const items = byId("episodes").children;
  for (const item of items) item.tabIndex = item === items[first] ? 0 : -1;
  items[first].focus();
}

function markListed() {
  const place = now.entries.indexOf(now.episode?.entry);
  const stop = place >= 0 && place < now.listed ? place : 0;
  [...byId("episodes").children].forEach((item, at) => {
    item.setAttribute("aria-selected", at === place);
    item.tabIndex = at === stop ? 0 : -1;
  });
}

// Returns false when a later change of the filters has overtaken this one.
async function filter() {
  const ticket = ++now.filtering;
  const sought = pattern(byId("search").value);
  const fits = (entry) => FACETS.every((facet) => ["", String(entry[facet])].includes(byId(`filter-${facet}`).value));
  let entries = DATA.index.filter(fits).filter(OUTCOMES[byId("filter-outcome").value]);
  if (sought) {
    show("count", "Searching…");
    const texts = await Promise.all(entries.map(textsOf));
    if (ticket !== now.filtering) return false;
    entries = entries.filter((_, place) => texts[place].some((text) => sought.test(text)));
  }
  const sortKey = order().key;
  const key = (entry) => sortKey(entry) ?? -1e9;
  Object.assign(now, { entries: entries.sort((a, b) => key(b) - key(a)), listed: 0, sought });
  const [some, all] = [entries, DATA.index].map(({ length }) => length.toLocaleString("en"));
  show("count", `${some} of ${all} ${all === "1" ? "episode" : "episodes"}`);
  show("episodes");
  listMore();
  return true;
}

async function refilter() {
  history.replaceState(controls(), "");
  if (!(await filter())) return;
  byId("episodes").parentElement.scrollTop = 0;
  if (now.entries.length) await openEpisode(now.entries[0]);
  else showNoEpisode();
}

function showNoEpisode() {
  now.opening++;
  now.episode = null;
  for (const id of ["tree", "key", "turn", "record", "detail"]) show(id);
  byId("transcript").hidden = byId("reasons").hidden = true;
  show("about", html("p", { class: "note" }, "No episode matches."));
}
