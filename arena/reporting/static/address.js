// The address names one node, and each step of the browser's history keeps the filters that it was left with.

const controls = () => Object.fromEntries([...byId("filters").elements].map((control) => [control.id, control.value]));

function linkTo(entry, node) {
  return `#${new URLSearchParams({ run: entry.run, system: entry.system, case: entry.case, node: node.id })}`;
}

function restoreControls() {
  for (const control of history.state ? byId("filters").elements : []) {
    control.value = history.state[control.id] ?? "";
    if (control.selectedIndex === -1) control.selectedIndex = 0;
  }
}

function sayAstray(words) {
  show("astray", words);
  byId("astray").hidden = !words;
  if (words) byId("explorer").scrollIntoView();
}

async function followLink() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (!asked.has("case")) return false;
  const entry = DATA.index.find((each) => ["run", "system", "case"].every((key) => String(each[key]) === asked.get(key)));
  byId("explorer").scrollIntoView();
  sayAstray(!entry && "The linked episode is not on this page. Another is shown.");
  if (!entry) return false;
  // Filters that were left with no match stay so. Only a link that comes from outside clears them.
  if (history.state && !now.entries.length) return false;
  if (!now.entries.includes(entry)) {
    byId("filters").reset();
    await filter();
  }
  const place = now.entries.indexOf(entry);
  while (now.listed <= place) listMore();
  const nodeId = asked.get("node");
  await openEpisode(entry, { nodeId, quietly: true });
  const [list, item] = [byId("episodes").parentElement, byId("episodes").children[place]];
  list.scrollTop += item.getBoundingClientRect().top - list.getBoundingClientRect().top - 34;
  if (nodeId && !now.episode.node.has(nodeId)) sayAstray(`The linked node ${nodeId} is not in this episode. Another is shown.`);
  else revealDetail();
  return true;
}

async function arrive() {
  const before = JSON.stringify(controls());
  restoreControls();
  if (!now.listed || JSON.stringify(controls()) !== before) await filter();
  if (await followLink()) return;
  if (!now.entries.length) showNoEpisode();
  else if (!now.entries.includes(now.episode?.entry)) await openEpisode(now.entries[0], { quietly: true });
}

function startExplorer() {
  DATA.index.forEach((entry, place) => (entry.place = place));
  for (const facet of FACETS) {
    const values = [...new Set(DATA.index.map((entry) => entry[facet]))].filter((value) => value !== null);
    byId(`filter-${facet}`).append(...values.map((value) => html("option", { value }, String(value))));
    byId(`filter-${facet}`).parentElement.hidden = values.length < 2;
  }
  byId("filters").addEventListener("input", refilter);
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", showMore);
  addEventListener("hashchange", arrive);
  arrive();
}

if (DATA.index.length) startExplorer();
