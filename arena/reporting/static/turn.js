// Under the tree: the chosen node's turn in words, and the whole conversation on request.

function tagsOf(node, live) {
  return [
    node.picked && html("span", { class: "tag" }, live && node.sent ? "sent" : "top-rated"),
    node.better ? html("span", { class: "tag better" }, "★ did better") : null,
    failed(node.status) && html("span", { class: "tag fault" }, spaced(node.status)),
    failed(node.assessment?.status) && html("span", { class: "tag fault" }, `assessment ${spaced(node.assessment.status)}`),
  ];
}

const usable = (assessment) => (assessment && !failed(assessment.status) ? assessment : {});

function candidateCard(node, view) {
  const { rating, forecast } = usable(node.assessment);
  const forks = forksOf(node);
  const current = view.chosen === node || forks.includes(view.chosen);
  const stretch = ([move, share]) => html("span", { class: moveOf(move).shape, style: `flex: ${share}`, title: `${spaced(move)} ${percent(share)}` });
  return html(
    "button",
    { type: "button", class: classes({ candidate: true, picked: node.picked, better: node.better, current }), ...view.chooser(node) },
    html("span", { class: "who" }, letterOf(node), rating ? ` · rated ${rating} of 4` : node.strategy?.length < 30 && ` · ${spaced(node.strategy)}`, tagsOf(node, view.live)),
    html("span", { class: "words" }, html("span", { class: "clamp", dir: "auto" }, highlighted(node.text, view.sought))),
    html(
      "span",
      { class: "versus" },
      forecast && ["forecast", html("span", { class: "stacked" }, DATA.labels.belief.map((move) => stretch([move, forecast.belief[move] ?? 0])))],
      forks.length > 0 && [html("span", {}, "happened"), html("span", { class: "row" }, forks.map(iconsOf))],
    ),
  );
}

function saidCard(node, view) {
  const labels = node.labels ? Object.values(node.labels).map(spaced).join(" · ") : "";
  // The title stands above the tree already.
  const text = !node.parent && node.text.startsWith(view.title) ? node.text.slice(view.title.length).trim() || node.text : node.text;
  const to = node.parent?.kind === "candidate" ? `Reply to ${letterOf(node.parent)} in turn ${node.turn}` : nameOf(node);
  return html(
    "button",
    { type: "button", class: classes({ said: true, current: view.chosen === node }), ...view.chooser(node) },
    html("span", { class: "who" }, icon(glyph(outcomeOf(node))), hasBadge(node) && outcomeIcon(PLAIN.delta), to, labels && ` · ${labels}`),
    html("span", { class: "clamp", dir: "auto" }, highlighted(text, view.sought)),
  );
}

// The state whose candidates are on show: a fork or a reply belongs to the turn that it answers.
function stateBefore(node) {
  let candidate = node;
  while (candidate && candidate.kind !== "candidate") candidate = candidate.parent;
  return candidate?.parent ?? node;
}

function drawTurn(episode, chosen, sought, choose) {
  const chooser = (node) => ({ "data-card": node.id, onclick: () => choose(node) });
  const view = { chosen, sought, chooser, live: episode.entry.live, title: episode.post.title };
  const state = stateBefore(chosen);
  const candidates = state.children.filter((node) => node.kind === "candidate");
  const replies = candidates.flatMap(branchesOf).filter((node) => node.kind !== "candidate");
  const hadFocus = byId("turn").contains(document.activeElement);
  show(
    "turn",
    saidCard(state, view),
    candidates.length > 0 && html("div", { class: "candidates" }, candidates.map((node) => candidateCard(node, view))),
    replies.map((node) => saidCard(node, view)),
  );
  if (hadFocus) byId("turn").querySelector(".current")?.focus({ preventScroll: true });
}

function drawTranscript(episode, sought) {
  const path = episode.nodes.filter((node) => node.on_path && node.kind !== "outcome");
  const line = (node) =>
    html(
      "div",
      { class: classes({ said: true, persuader: node.speaker === "persuader" }), dir: "auto" },
      html("span", { class: "who" }, nameOf(node)),
      highlighted(node.text, sought),
    );
  byId("transcript").hidden = path.length < 2;
  show("transcript", html("summary", {}, "The whole conversation"), path.map(line));
}
