// Picks the view from the address, so that links and the back button work.

let openSession = null;
let overviewScroll = 0;

function route() {
  const [, number, kind, index] = location.hash.match(/^#session-(\d+)(?:-(claim|step)-(\d+))?$/) ?? [];
  const session = sessions[number] ?? null;
  if (!openSession) overviewScroll = window.scrollY;
  byId("overview").hidden = Boolean(session);
  byId("session").hidden = !session;
  if (session) {
    if (session !== openSession) drawSession(session);
    markRow(session, kind, index);
  } else {
    drawTrend();
    window.scrollTo(0, overviewScroll);
  }
  openSession = session;
}

function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const label = () => fill("theme", isDark() ? "Light" : "Dark");
  byId("theme").addEventListener("click", () => {
    root.theme = isDark() ? "light" : "dark";
    label();
  });
  system.addEventListener("change", label);
  label();
}

history.scrollRestoration = "manual";
setUpTheme();
setUpOverview();
drawOverview();
route();
window.addEventListener("hashchange", route);
window.addEventListener("resize", () => openSession || drawTrend());
