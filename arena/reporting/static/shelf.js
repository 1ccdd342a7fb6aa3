// The episodes lie in compressed chunks, which are opened only to show one or to search.

const openChunks = new Map();

async function inflate(number) {
  const packed = atob(byId(`chunk-${number}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < packed.length; place++) bytes[place] = packed.charCodeAt(place);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"));
  return (await new Response(stream).text()).split("\n");
}

async function storedEpisode(entry) {
  const number = Math.floor(entry.place / DATA.chunk);
  if (!openChunks.has(number)) openChunks.set(number, inflate(number));
  return JSON.parse((await openChunks.get(number))[entry.place % DATA.chunk]);
}

// The stored nodes are a flat list whose ids are paths; this links them into a tree.
async function loadEpisode(entry) {
  const episode = await storedEpisode(entry);
  if (!episode.nodes?.length) {
    episode.nodes = [{ id: "s", kind: "state", turn: 0, speaker: "persuadee", text: episode.post.text }];
  }
  episode.node = new Map(episode.nodes.map((node) => [node.id, node]));
  for (const node of episode.nodes) Object.assign(node, { text: node.text ?? "", children: [], real: entry.real, labels: node.labels ?? node.people_labels });
  for (const node of episode.nodes) {
    node.parent = episode.node.get(node.id.slice(0, Math.max(node.id.lastIndexOf("/"), 0)));
    node.parent?.children.push(node);
    node.better = Object.hasOwn(entry.better, node.id) ? entry.better[node.id] : 0;
    node.sent = node.kind === "candidate" && Boolean(node.on_path);
    node.picked = entry.picked.includes(node.id) || (entry.live && node.sent);
  }
  return Object.assign(episode, { entry });
}

async function textsOf(entry) {
  if (!entry.texts) {
    const { post, nodes = [] } = await storedEpisode(entry);
    entry.texts = [entry.case, post.title, post.text ?? "", ...nodes.map((node) => node.text ?? "")];
  }
  return entry.texts;
}

const forksOf = (node) => node.children.filter((child) => child.kind === "outcome" && !child.children.length);
const branchesOf = (node) => node.children.filter((child) => child.kind !== "outcome" || child.children.length);

function letterOf(candidate) {
  const place = candidate.parent?.children.filter((node) => node.kind === "candidate").indexOf(candidate) ?? 0;
  return place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
}

function nameOf(node) {
  if (!node.parent) return "The post";
  if (node.kind === "candidate") return `Turn ${node.turn}, candidate ${letterOf(node)}`;
  if (node.kind === "state") return `Turn ${node.turn}, the reply`;
  const of = node.parent.kind === "candidate" ? ` of ${letterOf(node.parent)}` : "";
  if (node.real) return `Turn ${node.turn}, the real outcome${of}`;
  return `Turn ${node.turn}, fork ${forksOf(node.parent).indexOf(node) + 1}${of}`;
}
