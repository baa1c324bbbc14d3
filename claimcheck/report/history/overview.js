// The first view: totals, charts and tables for the turns that the filters let through.

const GROUPINGS = ["host", "model", "project", "week", "session"];
const filters = byId("filters").elements;
const claimFilters = byId("claim-filters").elements;
const FILTERS = ["host", "model", "project", "week"];
let chosen = countedTurns;
let grouping = "host";

const nameOf = (turn, field) => turn[field] || "unknown";
const option = (value, label = value) => html("option", { value }, label);
const sessionLink = (session, place, ...children) => html("a", { href: `#session-${session.index}${place}` }, children);

function setUpOverview() {
  for (const field of FILTERS) {
    const names = [...new Set(countedTurns.map((turn) => nameOf(turn, field)))].sort();
    build(filters[field], { change: drawOverview }, [option("", `Every ${field}`), names.map((name) => option(name))]);
  }
  const reasons = html("optgroup", { label: "Unbacked because" }, [...MEANINGS.keys()].map((name) => option(name)));
  const statuses = Object.entries(STATUSES).map(([status, label]) => option(status, label));
  build(claimFilters.status, { change: drawOverview }, [option("", "Every status"), statuses, reasons]);
  claimFilters.search.addEventListener("input", drawClaims);
  claimFilters.order.addEventListener("change", drawClaims);
  for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => {
    for (const form of document.forms) form.reset();
    drawOverview();
  });
}

function choose(control, value) {
  control.value = control.value === value ? "" : value;
  drawOverview();
}

function drawOverview() {
  const set = FILTERS.map((field) => [field, filters[field].value]).filter(([, value]) => value);
  chosen = countedTurns.filter((turn) => set.every(([field, value]) => nameOf(turn, field) === value));
  byId("clear").hidden = !set.length && !claimFilters.status.value;
  const sum = tally(chosen);
  drawHeadline(sum);
  drawCards(sum);
  drawReasons(sum);
  drawClaims();
  drawGroups();
  drawTrend();
}

function drawHeadline(sum) {
  const days = [...new Set(chosen.map((turn) => turn.day))].filter(Boolean).sort();
  const extent = `${counted(sum.claims, "claim")} in ${counted(new Set(chosen.map((turn) => turn.session)).size, "session")}`;
  const blocked = `${figure(sum.blocked)} of ${counted(sum.turns, "turn")} would have been blocked`;
  fill("headline", sum.turns ? blocked : "No finished turn was found");
  fill("extent", extent, days.length > 1 ? `, from ${days[0]} to ${days.at(-1)}` : days.map((day) => `, on ${day}`));
}

function statusButton(kind, status, ...children) {
  const state = { "aria-pressed": claimFilters.status.value === status, click: () => choose(claimFilters.status, status) };
  return html("button", { type: "button", class: `${kind} ${status}`, ...state }, children);
}

function drawCards(sum) {
  const notes = {
    unbacked: sum.share === null ? "no claim was checked" : `${percent(sum.share)} of the claims that were checked`,
    backed: "the record shows them",
    not_checked: "neither passed nor failed",
  };
  const parts = (status) => [html("b", {}, figure(sum[status])), html("strong", {}, STATUSES[status]), quiet(notes[status])];
  fill("cards", STACK.map((status) => statusButton("card", status, parts(status))));
}

function drawTrend() {
  const dated = chosen.filter((turn) => turn.day);
  const daily = new Set(dated.map((turn) => turn.week)).size < 3;
  const unit = daily ? "day" : "week";
  if (!dated.length) {
    fill("trend-title", "Claims over time");
    fill("trend", empty("No turn has a date."));
    return;
  }
  const series = periods(talliesBy(dated, (turn) => turn[unit]), daily ? 1 : 7);
  const missing = chosen.length - series.reduce((sum, period) => sum + period.turns, 0);
  fill("trend-title", `Claims by ${unit} `, missing > 0 && quiet(`without ${counted(missing, "earlier or undated turn")}`));
  fill("trend", trendChart(series, byId("trend").clientWidth, !daily && ((week) => choose(filters.week, week))));
}

function drawReasons(sum) {
  const reasons = [...sum.reasons].sort((a, b) => b[1] - a[1]);
  const row = ([reason, number]) => {
    const label = html("span", {}, html("strong", {}, reason), " ", quiet(MEANINGS.get(reason)));
    return statusButton("reason", reason, label, html("span", {}, figure(number)), meter([["unbacked", number]], reasons[0][1]));
  };
  fill("reasons", reasons.length ? reasons.map(row) : empty("No claim was unbacked."));
}

function matchingClaims() {
  const [status, words] = [claimFilters.status.value, claimFilters.search.value.toLowerCase().split(/\s+/).filter(Boolean)];
  const holds = (claim, word) => {
    const { session } = claim.turn;
    claim.searched ??= [claim.text, claim.detail, claim.kind, session.project, session.id].join(" ").toLowerCase();
    return claim.searched.includes(word);
  };
  return chosen
    .flatMap((turn) => turn.claims)
    .filter((claim) => !status || claim.status === status || claim.reason === status)
    .filter((claim) => words.every((word) => holds(claim, word)));
}

function drawClaims() {
  const newest = (a, b) => (a.turn.day < b.turn.day) - (a.turn.day > b.turn.day);
  const rank = (claim) => SEVERITY.get(claim.reason || claim.status);
  const worst = (a, b) => rank(a) - rank(b) || newest(a, b);
  const claims = matchingClaims().sort(claimFilters.order.value === "worst" ? worst : newest);
  const cells = (claim) => {
    const { session, day, line } = claim.turn;
    return [
      claimBadge(claim),
      [sessionLink(session, `-claim-${claim.index}`, prose(claim.text)), " ", quiet(claim.kind)],
      prose(claim.detail),
      [session.project || titleOf(session), html("br"), quiet([session.host, day, `line ${line}`].filter(Boolean).join(" · "))],
    ];
  };
  const columns = [["Status", "status"], ["The agent said", "said"], ["The record shows"], ["Where", "where"]];
  fill("shown", figure(claims.length));
  pagedTable("claims", columns, claims, cells, 10);
}

function drawGroups() {
  const tab = (name) => {
    const click = () => {
      grouping = name;
      drawGroups();
      byId("groupings").querySelector("[aria-pressed=true]").focus();
    };
    return html("button", { type: "button", "aria-pressed": name === grouping, click }, `By ${name}`);
  };
  const order = grouping === "week" ? (a, b) => b[0].localeCompare(a[0]) : (a, b) => b[1].unbacked - a[1].unbacked;
  const groups = [...talliesBy(chosen, (turn) => nameOf(turn, grouping))].sort(order);
  const most = groups.reduce((largest, [, sum]) => Math.max(largest, sum.claims), 0);
  const cells = ([name, sum]) => [
    grouping === "session" ? [sessionLink(name, "", titleOf(name)), " ", quiet(name.project)] : name,
    meter(STACK.map((status) => [status, sum[status]]), most),
    ...[sum.turns, sum.backed, sum.unbacked].map(figure),
    percent(sum.share),
    figure(sum.not_checked),
  ];
  const numbers = ["Turns", "Backed", "Unbacked", "Share", "Not checked"].map((heading) => [heading, "number"]);
  fill("groupings", GROUPINGS.map(tab));
  pagedTable("groups", [["Name"], ["Claims", "where"], ...numbers], groups, cells, 12);
}
