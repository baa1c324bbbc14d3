// Builds the page from nodes. A string always becomes a text node, so nothing in a transcript can be markup.

const STATUSES = { backed: "backed", unbacked: "unbacked", not_checked: "not checked" };

const byId = (id) => document.getElementById(id);
const figure = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => (share === null ? "–" : `${(100 * share).toFixed(1)}%`);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(id, ...children) {
  byId(id).replaceChildren();
  build(byId(id), {}, children);
}

const quiet = (...children) => html("span", { class: "quiet" }, children);
const empty = (text) => html("p", { class: "empty" }, text);
const badge = (tone, text) => html("span", { class: `badge ${tone}` }, text.replace("_", " "));
const claimBadge = (claim) => badge(claim.status, claim.reason || claim.status);

/** Text with its `backticked` parts set as code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));

/** Fills `id` with a table that draws one page of its rows at a time. `columns` are [heading, class] pairs. */
function pagedTable(id, columns, items, cells, size, start = 0) {
  const end = Math.min(start + size, items.length);
  const step = (label, to, possible) => {
    const click = () => {
      pagedTable(id, columns, items, cells, size, to);
      byId(id).querySelector(`[name=${label}]`).focus();
    };
    return html("button", { type: "button", name: label, click, ...(possible ? {} : { disabled: "" }) }, label);
  };
  const head = html("tr", {}, columns.map(([heading, kind = ""]) => html("th", { class: kind }, heading)));
  const row = (item) => html("tr", {}, cells(item).map((cell, at) => html("td", { class: columns[at][1] ?? "" }, cell)));
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, items.slice(start, end).map(row)));
  const range = quiet(`${figure(start + 1)}–${figure(end)} of ${figure(items.length)}`);
  const steps = [step("Previous", start - size, start > 0), step("Next", end, end < items.length)];
  if (!items.length) fill(id, empty("Nothing matches."));
  else fill(id, table, items.length > size && html("div", { class: "pager" }, range, steps));
}
