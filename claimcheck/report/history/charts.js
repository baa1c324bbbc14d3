// Charts, as inline SVG.

const DAY = 86_400_000;
const MOST_PERIODS = 104;
const STACK = ["unbacked", "backed", "not_checked"];

/** One bar of [status, number] parts, where `whole` fills the width. */
function meter(parts, whole) {
  let x = 0;
  const pieces = parts.map(([status, number]) => {
    const width = (100 * number) / (whole || 1);
    x += width;
    return svg("rect", { class: status, x: x - width, width, height: 1 });
  });
  return svg("svg", { class: "meter", viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true }, pieces);
}

/** The latest days or weeks, with the idle ones between them, so that the axis is true to time. */
function periods(tallies, days) {
  const known = [...tallies.keys()].sort();
  const first = Date.parse(known[0]);
  const all = [];
  for (let time = Date.parse(known.at(-1)); time >= first && all.length < MOST_PERIODS; time -= days * DAY) {
    const start = new Date(time).toISOString().slice(0, 10);
    all.unshift({ start, ...(tallies.get(start) ?? tally([])) });
  }
  return all.slice(all.findIndex((period) => period.turns));
}

/** The least round, even number that is at least `value`. */
function roundUp(value) {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(value || 1)) - 1);
  return unit * [2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100].find((step) => step * unit >= value);
}

/** Draws a scale from 0 to `most` between two heights. Returns it, and the function from a value to its height. */
function scale(frame, top, bottom, most, unit) {
  const y = (value) => bottom - ((bottom - top) * value) / most;
  const marks = [0, most / 2, most].map((value) => [
    svg("line", { x1: frame.left, x2: frame.right, y1: y(value), y2: y(value) }),
    svg("text", { x: frame.left - 6, y: y(value) + 4, "text-anchor": "end" }, figure(value) + unit),
  ]);
  return [marks, y];
}

function stackedBars(series, frame) {
  const [marks, y] = scale(frame, 8, 138, roundUp(Math.max(...series.map((period) => period.claims))), "");
  const width = Math.min(0.7 * frame.step, 44);
  const bar = (period, index) => {
    let below = 0;
    return STACK.map((status) => {
      below += period[status];
      const height = y(0) - y(period[status]);
      return svg("rect", { class: status, x: frame.x(index) - width / 2, y: y(below), width, height });
    });
  };
  return [marks, series.map(bar)];
}

/** The line breaks where nothing was checked, since that is no share of zero. */
function shareLine(series, frame) {
  const [marks, y] = scale(frame, 182, 238, roundUp(100 * Math.max(...series.map((period) => period.share))), "%");
  const points = series.map((period, index) => period.share !== null && [frame.x(index), y(100 * period.share)]);
  const path = points.map((point, index) => (point ? `${points[index - 1] ? "L" : "M"}${point}` : "")).join("");
  return [
    svg("text", { x: frame.left, y: 170 }, "Unbacked share of the checked claims"),
    marks,
    svg("path", { class: "share", d: path }),
    points.map((point) => point && svg("circle", { cx: point[0], cy: point[1], r: series.length > 40 ? 2 : 3 })),
  ];
}

function dateLabels(series, frame) {
  const year = series[0].start.slice(0, 4) === series.at(-1).start.slice(0, 4) ? {} : { year: "numeric" };
  const format = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC", ...year });
  const every = Math.ceil((year.year ? 90 : 56) / frame.step);
  const label = (period, x) => svg("text", { x, y: 256, "text-anchor": "middle" }, format.format(new Date(period.start)));
  return series.map((period, index) => index % every === 0 && label(period, frame.x(index)));
}

/** `pick`, if given, is called with the start of the period that is clicked. */
function trendChart(series, width, pick) {
  const [left, right] = [44, Math.max(width, 240) - 16];
  const step = (right - left) / series.length;
  const frame = { left, right, step, x: (index) => left + (index + 0.5) * step };
  const column = (period, index) => {
    const counts = STACK.map((status) => `${figure(period[status])} ${STATUSES[status]}`).join(", ");
    const action = pick && period.turns ? { class: "column pick", click: () => pick(period.start) } : { class: "column" };
    const tip = svg("title", {}, `${period.start}: ${counts} (${percent(period.share)})`);
    return svg("rect", { x: left + index * step, width: step, height: 240, ...action }, tip);
  };
  const about = { role: "img", "aria-label": "Claims over time. The table under Compare has the figures." };
  const layers = [stackedBars(series, frame), shareLine(series, frame), dateLabels(series, frame), series.map(column)];
  return svg("svg", { width, height: 262, ...about }, layers);
}
