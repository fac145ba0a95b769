// One finding or one check, opened. `report` is the embedded data, linked up by main.js.

const STANDINGS = {
  error: "✕ error",
  unconfigured: "… needs configuration",
  warning: "! warning",
  advice: "i advice",
  baselined: "≡ in the baseline",
  expected: "⊗ expected",
};
const NOTES_SHOWN = 3;
const CHECKS_SHOWN = 12;
const FINDINGS_OPEN = 3;

/** The entry as it is on one target or device, where it may be less grave and have fewer notes. */
function entryOn(entry, on) {
  const own = entry.columns?.[on];
  return { ...entry, ...own, notes: (own ?? entry).notes, on: [on], checks: entry.checks.filter((check) => check.on === on) };
}

/** The first `most` items, and the rest on request. */
const someThenRest = (items, most, noun, draw) => [
  items.slice(0, most).map(draw),
  items.length > most && folded(counted(items.length - most, `more ${noun}`), () => items.slice(most).map(draw)),
];

function checkChip(report, check, withGroup) {
  const { sign, phrase } = report.grades[check.grade];
  return html("a", { class: `chip ${check.grade}`, href: `#check=${check.key}`, title: phrase },
    `${sign} ${check.stage} ${withGroup ? `${check.group} ` : ""}on ${check.on}`);
}

function explanation(rule) {
  const template = [...document.querySelectorAll("template[data-rule]")].find((page) => page.dataset.rule === rule);
  if (!template) return null;
  const page = html("div", { class: "explanation" }, template.content.cloneNode(true));
  for (const example of page.querySelectorAll(".example")) {
    example.replaceChildren(html("code", {}, highlighted(example.textContent)));
  }
  const parts = [...page.children];
  const firstExample = parts.findIndex((part) => part.matches("h5"));
  const examples = firstExample < 0 ? [] : parts.slice(firstExample);
  examples.forEach((part) => part.remove());
  return [html("h4", {}, "Why it matters"), page, examples.length && folded("Examples", () => examples)];
}

function folderText(name) {
  if (!name) return "In the folder where clport ran, which these results do not name.";
  if (name.startsWith("/")) return ["In ", html("code", {}, name), ":"];
  return name === "." ? "In the top folder of the Git checkout:" : ["In ", html("code", {}, name), " of the Git checkout:"];
}

function commandBlock(report, check) {
  const command = [check.to_folder, check.command].filter(Boolean).join(" &&\n");
  return [
    html("h4", {}, "Repeat this check"),
    html("p", { class: "folder muted" }, folderText(check.folder)),
    html("div", { class: "command" }, html("pre", {}, command), copyButton("Copy", command)),
  ];
}

const logBlock = (check, open) => check.log &&
  folded(`Raw log from ${check.on}`, () => html("pre", { class: "log", tabindex: 0 }, check.log), { open });

/** The struct and the outputs that bear on a finding, from the first of `checks` that has any. */
function evidence(entry, checks) {
  const words = entry.message.split(/\W+/);
  const layout = checks.flatMap((check) => check.layouts ?? [])
    .find(({ name, verdict }) => verdict !== "agrees" && words.includes(name.split(" ").at(-1)));
  const run = entry.rule === "wrong-result" ? checks.find((check) => check.run)?.run : undefined;
  const wrong = run?.outputs.filter((output) => output.wrong) ?? [];
  const named = wrong.filter(({ name }) => entry.message.includes(`'${name}'`));
  return { layout, outputs: named.length ? named : wrong };
}

function noteBlock(report, note) {
  return html("div", { class: "note" },
    html("p", {}, note.file && [html("code", {}, placeText(note)), " "], note.message),
    excerpt(report.sources, note, 0));
}

/** In the panel of the check `inCheck`, the pictures are that check's, and its log and command are left to it. */
function entryBody(report, entry, inCheck) {
  const [first] = entry.checks;
  const manyRows = entry.checks.some((check) => check.group !== first.group) || first.subject !== entry.file;
  // What follows a hint's first line is code.
  const [advice, ...code] = entry.hint.split("\n");
  const hint = advice && html("p", { class: "hint" }, `→ ${advice}`);
  const { layout, outputs } = evidence(entry, inCheck ? [inCheck] : entry.checks);
  const { race, hazard } = entry;
  const notes = notesBesideRace(entry);
  return [
    race ? raceFigure(report.sources, race) : excerpt(report.sources, entry),
    hazard && hazardFigure(hazard),
    !code.length && hint,
    entry.fix && [html("h4", {}, "Fix"), diff(report.sources, entry)],
    someThenRest(notes, NOTES_SHOWN, "note", (note) => noteBlock(report, note)),
    layout && layoutFigure(layout),
    outputs.map(outputFigure),
    code.length && [hint, html("pre", { tabindex: 0, class: "proposal" }, highlighted(code.join("\n")))],
    explanation(entry.rule),
    html("h4", {}, `Raised by ${counted(entry.checks.length, "check")}`),
    html("div", { class: "chips" },
      someThenRest(entry.checks, CHECKS_SHOWN, "check", (check) => checkChip(report, check, manyRows))),
    !inCheck && [logBlock(first, false), commandBlock(report, first)],
    inCheck && html("p", {}, html("a", { href: `#finding=${entry.key}` }, "Link to this finding")),
  ];
}

function entrySummary(entry) {
  const more = entry.on.length - 4;
  return [
    html("span", { class: "headline" },
      html("span", { class: `standing ${entry.standing}` }, STANDINGS[entry.standing]),
      ["new", "worse"].map((change) => entry[change] && html("span", { class: "standing new" }, change)),
      html("code", {}, placeText(entry)), html("span", { class: "rule" }, entry.rule)),
    html("span", { class: "message" }, entry.message),
    html("span", { class: "muted" }, `On ${entry.on.slice(0, 4).join(", ")}`, more > 0 && ` and ${more} more`,
      entry.worse && `. Worse: ${entry.worse.join("; ")}`),
  ];
}

/** In the list of findings. */
const entryLink = (report, entry) => html("a", { class: `entry card ${entry.standing}`, href: `#finding=${entry.key}` },
  entrySummary(entry), excerpt(report.sources, entry, 0),
  entry.hint && html("span", { class: "hint" }, `→ ${entry.hint.split("\n")[0]}`));

const foldedEntry = (report, entry, check, open) =>
  folded(entrySummary(entry), () => entryBody(report, entry, check), { open, kind: `entry card ${entry.standing}` });

const findingView = (report, entry) => [html("h2", {}, entry.rule), foldedEntry(report, entry, null, true)];

const assumptionTable = (assumptions) => table(["Kind", "Name", "Value", "Why"],
  assumptions.map(({ kind, name, value, footing, reason }) => [kind, name, value, footing === "shown" ? reason : `a guess: ${reason}`]));

function checkView(report, check) {
  const { sign, phrase } = report.grades[check.grade];
  const kind = report.devices.includes(check.on) ? "the device" : "the target";
  const timed = report.timed.get(caseName(check));
  const section = (title, content) => content?.length && [html("h3", {}, title), content];
  const inFindings = new Set(check.entries.flatMap((entry) => Object.values(evidence(entry, [check])).flat()));
  const others = (items) => items?.filter((item) => !inFindings.has(item));
  return [
    html("h2", {}, check.group),
    html("p", {}, html("span", { class: `chip ${check.grade}` }, `${sign} ${phrase}`), " ",
      html("b", {}, check.stage), ` on ${kind} `, html("b", {}, check.on),
      check.seconds && `, ${duration(check.seconds)}`,
      check.earlier && `; before: ${report.grades[check.earlier].phrase}`),
    check.reason && html("p", { class: "reason" }, check.reason),
    check.advisory && html("p", { class: "muted" }, "This stage was not asked for, so it fails nothing; --simulate lets it."),
    report.hasSeveralOrigins && html("p", { class: "muted" }, `From ${check.origins.join(", ")}`),
    someThenRest(check.entries, 50, "finding",
      (entry, index) => foldedEntry(report, entryOn(entry, check.on), check, index < FINDINGS_OPEN)),
    section("Assumed", check.assumptions && [assumptionTable(check.assumptions)]),
    section("Structs", others(check.layouts)?.map(layoutFigure)),
    section("Outputs", others(check.run?.outputs)?.map(outputFigure)),
    section("Times", check.run?.times.length && [timesChart(timed)]),
    section("Kernels", check.resources && [resourceTable(resourcesOf([check]))]),
    logBlock(check, check.grade !== "pass"),
    commandBlock(report, check),
  ];
}

/** The same for all variants and devices. */
const caseName = (check) => [check.subject, check.case].filter(Boolean).join(": ");
