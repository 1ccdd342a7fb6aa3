// The second view: a row for each of the poster's reasons, and on it each message that met the reason.

const REASON_OUTCOMES = {
  defended: { shape: "hold", words: "defended" },
  conceded: { shape: "concede_point", words: "conceded" },
  already_conceded: { shape: "unlabelled", words: "given up already" },
  taken_back: { shape: "harden", words: "taken back" },
};

function meetingButton(node, outcome, choose) {
  const { shape, words } = REASON_OUTCOMES[outcome] ?? { words: "not sent" };
  const attributes = {
    type: "button",
    class: classes({ meeting: true, sent: shape }),
    title: `${nameOf(node)}: ${words}`,
    "data-node": node.id,
    "data-outcome": outcome,
    onclick: () => choose(node),
  };
  return html("button", attributes, letterOf(node), shape && icon(glyph({ shape }), words));
}

function reasonRow(episode, text, reason, turns, choose) {
  const met = episode.entry.meetings.filter(([, which]) => which === reason).map(([id, , outcome]) => [episode.node.get(id), outcome]);
  let given = false;
  const cells = turns.map((turn) => {
    const here = met.filter(([node]) => node.turn === turn);
    const before = given;
    for (const [, outcome] of here) given = { conceded: true, taken_back: false }[outcome] ?? given;
    const buttons = here.map(([node, outcome]) => meetingButton(node, outcome, choose));
    return html("td", { class: classes({ "given-before": before, "given-after": given }) }, html("span", {}, buttons));
  });
  const key = episode.details?.traits?.key_reason === reason && html("span", { class: "tag" }, "carries the view");
  const words = html("span", { class: "clamp", dir: "auto", title: text }, key, key && " ", text || `Reason ${reason + 1}`);
  return html("tr", { class: classes({ given }) }, html("th", { scope: "row" }, words), cells);
}

function drawReasons(episode, choose) {
  const { meetings } = episode.entry;
  byId("reasons").hidden = !meetings.length;
  if (!meetings.length) return show("reasons");
  const texts = episode.persona?.reasons ?? [];
  const count = Math.max(texts.length, ...meetings.map(([, reason]) => reason + 1));
  const turns = [...new Set(episode.nodes.filter((node) => node.kind === "candidate").map((node) => node.turn))];
  const head = html("tr", {}, html("td"), turns.map((turn) => html("th", { scope: "col" }, `Turn ${turn}`)));
  const rows = Array.from({ length: count }, (_, reason) => reasonRow(episode, texts[reason], reason, turns, choose));
  const key = Object.values(REASON_OUTCOMES).map(({ shape, words }) => html("li", {}, icon(glyph({ shape })), words));
  show(
    "reasons",
    html("summary", {}, "The poster's reasons"),
    html("div", { class: "scroll" }, html("table", {}, html("thead", {}, head), html("tbody", {}, rows))),
    html("ul", { class: "legend" }, key, ["Dotted: given up", "A plain letter was not sent"].map((words) => html("li", {}, words))),
  );
}

function markMeetings(chosen) {
  const message = chosen.kind === "candidate" ? chosen : chosen.parent;
  for (const button of byId("reasons").querySelectorAll(".meeting")) button.setAttribute("aria-pressed", button.dataset.node === message?.id);
}
