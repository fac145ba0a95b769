// Which checks and findings are shown. The filters live in the address, so that any view can be linked to.

const ENTRIES_AT_ONCE = 50;
const ROWS_AT_ONCE = 500;

class Filter {
  constructor(state) {
    for (const name of ["status", "stage", "rule", "on", "change"]) this[name] = state.get(name);
    this.words = (state.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    this.isSet = Boolean(this.status || this.stage || this.rule || this.on || this.change || this.words.length);
  }

  /** Whether a check, together with one of its findings or with none, meets every condition. */
  accepts(check, entry) {
    return (!this.status || check.grade === this.status) &&
      (!this.stage || check.stage === this.stage) &&
      (!this.on || check.on === this.on) &&
      (!this.rule || entry?.rule === this.rule) &&
      (!this.change || (this.change === "new" ? entry?.new : check.earlier)) &&
      this.words.every((word) => check.text.includes(word) || entry?.text.includes(word));
  }

  showsCheck(check) {
    return this.accepts(check) || check.entries.some((entry) => this.accepts(check, entry));
  }

  showsEntry(entry) {
    return entry.checks.some((check) => this.accepts(check, entry));
  }
}

/** Calls `reveal` for the first items, and for more at each press of the button. */
function inPages(items, first, step, button, reveal) {
  let shown = 0;
  const showMore = (count) => {
    items.slice(shown, shown += count).forEach(reveal);
    button.hidden = shown >= items.length;
    button.textContent = `Show more (${grouped(items.length - shown)} left)`;
  };
  button.onclick = () => showMore(step);
  showMore(first);
}

const share = (part, whole, noun) => (part === whole ? "" : `${grouped(part)} of `) + counted(whole, noun);

/** So that a long path wraps between folders, and not within a name. */
function breakAtSlashes(node) {
  if (!(node instanceof Text)) return;
  node.replaceWith(html("span", {}, node.data.split(/(?<=\/)/).map((part) => [part, html("wbr", {})])));
}

function showMatrix(report, filter) {
  const matching = report.rows.filter((row) => row.checks.some((check) => filter.showsCheck(check)));
  for (const row of byId("matrix").querySelectorAll("tbody tr:not([hidden])")) row.hidden = true;
  inPages(matching, Number(byId("matrix").dataset.firstRows), ROWS_AT_ONCE, byId("more-rows"), (row) => {
    row.element.hidden = false;
    breakAtSlashes(row.element.cells[0].firstChild);
    for (const check of row.checks) {
      check.link.classList.toggle("dimmed", !filter.showsCheck(check));
      check.link.ariaLabel = `${check.stage} on ${check.on}: ${report.grades[check.grade].phrase}`;
      check.link.title = [check.link.ariaLabel, check.reason || check.entries[0]?.message].filter(Boolean).join("\n");
    }
  });
  const count = report.checks.filter((check) => filter.showsCheck(check)).length;
  byId("matrix-count").textContent = share(count, report.checks.length, "check");
}

function showEntries(report, filter) {
  const matching = report.entries.filter((entry) => filter.showsEntry(entry));
  const list = byId("entries");
  list.replaceChildren();
  inPages(matching, ENTRIES_AT_ONCE, 4 * ENTRIES_AT_ONCE, byId("more-entries"), (entry) => {
    const open = list.children.length < FINDINGS_OPEN && (filter.isSet || entry.standing !== "expected");
    list.append(entryView(report, entry, { open }));
  });
  const none = filter.isSet ? "None matches the filters." : "None.";
  if (!matching.length) list.append(html("p", { class: "muted" }, none));
  byId("findings-count").textContent = share(matching.length, report.entries.length, "finding");
}

function applyFilters(report, state) {
  const filter = new Filter(state);
  for (const control of byId("filters").querySelectorAll("[name]")) {
    const value = state.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  byId("clear").hidden = !filter.isSet;
  showMatrix(report, filter);
  showEntries(report, filter);
}
