// The second view: one session's timeline, in which each claim links to its evidence and back.

const LEFT_OUT = { copy: "counted in another session", date: "outside the dates", undated: "no date" };

const inSubagent = (step) => step.actor.startsWith("subagent:");

function timelineRow(id, classes, line, kind, ...content) {
  const cells = [html("span", { class: "line" }, line > 0 && `line ${line}`), html("span", { class: "kind" }, kind)];
  return html("li", { id, class: `row ${classes}`, tabindex: -1 }, cells, html("div", {}, content));
}

function stepRow(session, step, citing = []) {
  const status = step.kind === "requirement" && step.status && badge(step.status, step.status);
  const text = html("span", { class: "said" }, prose(step.text));
  const actor = inSubagent(step) && quiet(` in the file of ${step.actor.replace(":", " ")}`);
  const back = (claim) => sessionLink(session, `-claim-${claim.index}`, `↓ claim in turn ${claim.turn.number}`);
  const onePerTurn = [...Map.groupBy(citing, (claim) => claim.turn).values()].map(([first]) => first);
  const links = onePerTurn.slice(0, 3).map(back);
  return timelineRow(`step-${step.index}`, `${step.kind} ${step.status}`, step.line, step.kind, status, text, actor, links);
}

function claimRow(session, claim) {
  const link = (index) => {
    const step = session.steps[index];
    return sessionLink(session, `-step-${index}`, `↑ line ${step.line}${inSubagent(step) ? " of a subagent" : ""}`);
  };
  const said = html("div", {}, claimBadge(claim), html("span", { class: "said" }, prose(claim.text)), " ", quiet(claim.kind));
  const why = html("div", {}, quiet(prose(claim.detail)), claim.evidence.map((index) => [" ", link(index)]));
  return timelineRow(`claim-${claim.index}`, `claim ${claim.status}`, claim.turn.line, "claim", said, why);
}

function turnSection(session, turn, citing) {
  const about = [turn.day, turn.model, LEFT_OUT[turn.leftOut], !turn.claims.length && "no claims"].filter(Boolean);
  const verdict = turn.blocked && badge("unbacked", "would have been blocked");
  const steps = turn.steps.map((step) => stepRow(session, step, citing.get(step.index)?.map(([, claim]) => claim)));
  const rows = html("ol", {}, steps, turn.claims.map((claim) => claimRow(session, claim)));
  return html("section", { class: "turn" }, html("h2", {}, `Turn ${turn.number}`, verdict, quiet(about.join(" · "))), rows);
}

function drawSession(session) {
  const pairs = session.claims.flatMap((claim) => claim.evidence.map((index) => [index, claim]));
  const citing = Map.groupBy(pairs, ([index]) => index);
  const sum = tally(session.turns.filter((turn) => !turn.leftOut));
  fill(
    "session",
    html("a", { href: "#" }, "← All sessions"),
    html("h1", {}, titleOf(session)),
    html("p", {}, quiet([session.host, session.folder, session.path].filter(Boolean).join(" · "))),
    html("p", {}, STACK.map((status) => [badge(status, `${figure(sum[status])} ${STATUSES[status]}`), " "])),
    session.turns.map((turn) => turnSection(session, turn, citing)),
  );
}

/** Brings a step or a claim into view. A claim's evidence is marked with it. */
function markRow(session, kind, index) {
  for (const row of document.querySelectorAll(".marked, .cited")) row.classList.remove("marked", "cited");
  const row = byId(`${kind}-${index}`);
  if (!row) return window.scrollTo(0, 0);
  if (kind === "claim") for (const step of session.claims[index].evidence) byId(`step-${step}`).classList.add("cited");
  row.classList.add("marked");
  row.scrollIntoView({ block: "center" });
  row.focus({ preventScroll: true });
}
