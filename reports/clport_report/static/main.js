// Reads the embedded data, and keeps the page in step with its address.

const PANEL_KEYS = ["check", "finding"];
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** A large report's data is gzip in Base64. */
async function readData() {
  const text = byId("data").textContent;
  if (text.startsWith("{")) return JSON.parse(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; ++index) bytes[index] = binary.charCodeAt(index);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Ties checks, findings and the matrix's rows to each other. */
function linkUp(report) {
  report.checksByKey = new Map(report.checks.map((check) => [check.key, check]));
  report.hasSeveralOrigins = new Set(report.checks.flatMap((check) => check.origins ?? [])).size > 1;
  report.timed = new Map();
  for (const check of report.checks) {
    check.entries = [];
    check.text = `${check.group} ${check.subject} ${check.on} ${check.reason}`.toLowerCase();
    if (check.run?.times.length) addTo(report.timed, caseName(check), check);
  }
  for (const entry of report.entries) {
    entry.checks = entry.checks.map((index) => report.checks[index]);
    entry.text = `${placeText(entry)} ${entry.rule} ${entry.message}`.toLowerCase();
    for (const check of entry.checks) check.entries.push(entry);
  }
  report.rows = [];
  for (const link of byId("matrix").querySelectorAll("td a")) {
    const element = link.closest("tr");
    if (report.rows.at(-1)?.element !== element) report.rows.push({ element, checks: [] });
    const check = report.checksByKey.get(link.getAttribute("href").split("=")[1]);
    report.rows.at(-1).checks.push(Object.assign(check, { link }));
  }
}

const currentState = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

function filtersOnly() {
  const state = currentState();
  PANEL_KEYS.forEach((key) => state.delete(key));
  return state;
}

function showPanel(report, state) {
  const panel = byId("panel");
  if (!PANEL_KEYS.some((key) => state.has(key))) return panel.close();
  const check = report.checksByKey.get(state.get("check"));
  const entry = report.entries.find(({ key }) => key === state.get("finding"));
  const content = check ? checkView(report, check)
    : entry ? [html("h2", {}, entry.rule), entryView(report, entry, { open: true })]
      : html("h2", {}, "This report does not hold what the link points to.");
  byId("panel-body").replaceChildren(html("div", {}, content));
  if (!panel.open) panel.showModal();
  byId("close").focus();
  panel.scrollTop = 0;
}

/** Gives the function that goes to a state. */
function followAddress(report) {
  let applied;
  const show = () => {
    const filters = filtersOnly();
    if (applied !== String(filters)) applyFilters(report, filters);
    applied = String(filters);
    showPanel(report, currentState());
  };
  addEventListener("hashchange", show);
  show();
  return (state, { replace = false } = {}) => {
    history[replace ? "replaceState" : "pushState"](null, "", `#${state}`);
    show();
  };
}

/** A link to a section or a panel keeps the filters, and a link to a filter replaces them. */
function followLink(event, go) {
  const address = event.target.closest("a[href^='#']")?.getAttribute("href").slice(1);
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const wanted = new URLSearchParams(address);
  if (PANEL_KEYS.some((key) => wanted.has(key))) return go(new URLSearchParams([...filtersOnly(), ...wanted]));
  if (!byId(address)) go(wanted);
  const section = byId(address) ?? byId(wanted.has("status") ? "matrix" : "findings");
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

function moveInMatrix(event) {
  const link = event.target.closest("td a");
  if (!link || !ARROWS[event.key] || event.altKey) return;
  const [down, right] = ARROWS[event.key];
  const cell = link.parentElement;
  const rows = down ? [...cell.closest("tbody").querySelectorAll("tr:not([hidden])")] : [cell.parentElement];
  const links = rows.flatMap((row) => [...(down ? row.cells[cell.cellIndex] : row).querySelectorAll("a")]);
  const ahead = down + right > 0 ? links.slice(links.indexOf(link)) : links.slice(0, links.indexOf(link) + 1).reverse();
  ahead.find((other) => (down ? other.parentElement !== cell : other !== link))?.focus();
  event.preventDefault();
}

function listen(go) {
  const [form, panel] = [byId("filters"), byId("panel")];
  const filter = () => go(new URLSearchParams([...new FormData(form)].filter(([, value]) => value)), { replace: true });
  for (const type of ["input", "change"]) form.addEventListener(type, filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => go(new URLSearchParams()));
  byId("close").addEventListener("click", () => panel.close());
  panel.addEventListener("click", (event) => event.target === panel && panel.close());
  panel.addEventListener("close", () => panel.open || go(filtersOnly(), { replace: true }));
  byId("matrix").addEventListener("keydown", moveInMatrix);
  addEventListener("click", (event) => followLink(event, go));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input") || panel.open) return;
    event.preventDefault();
    form.elements.q.focus();
  });
  byId("theme").addEventListener("click", () => {
    const dark = getComputedStyle(document.documentElement).colorScheme === "dark";
    document.documentElement.dataset.theme = dark ? "light" : "dark";
  });
}

function showTimes(report) {
  if (!report.timed.size) return;
  const cases = [...report.timed].sort(([, a], [, b]) => b.length - a.length);
  const choice = filled(byId("timed-case"), {}, cases.map(([name]) => html("option", {}, name)));
  const draw = () => byId("times-chart").replaceChildren(timesChart(cases[choice.selectedIndex][1]));
  choice.addEventListener("change", draw);
  draw();
  byId("times").hidden = byId("times-link").hidden = false;
}

readData().then((report) => {
  linkUp(report);
  showTimes(report);
  listen(followAddress(report));
  document.body.dataset.ready = "";
});
