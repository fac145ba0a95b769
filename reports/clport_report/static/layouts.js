// Structs as byte maps: one bar for each side, on a shared axis.

const LONGEST_STRETCH = 16;
const FIELD_COLOURS = 6;

/** Places every boundary of every side. Long stretches are shortened, so that an array leaves room for the rest. */
function byteAxis(sides) {
  const ends = sides.flatMap((side) => [0, side.size, ...side.fields.flatMap((f) => [f.offset, f.offset + f.size])]);
  const offsets = [...new Set(ends)].sort((a, b) => a - b);
  const positions = new Map();
  let length = 0;
  offsets.forEach((offset, index) => {
    const stretch = index ? offset - offsets[index - 1] : 0;
    length += stretch && Math.min(Math.max(stretch, 2), LONGEST_STRETCH);
    positions.set(offset, length);
  });
  return { at: (offset) => positions.get(offset) / (length || 1), length };
}

function paddingOf(side) {
  const gaps = [];
  let covered = 0;
  for (const field of [...side.fields].sort((a, b) => a.offset - b.offset).concat({ offset: side.size, size: 0 })) {
    if (field.offset > covered) gaps.push({ offset: covered, size: field.offset - covered });
    covered = Math.max(covered, field.offset + field.size);
  }
  return gaps;
}

/** A nested picture clips its labels. */
function byteSpan(axis, { offset, size }, kind, label, description) {
  const x = axis.at(offset);
  return svg("svg", { x: percent(x), width: percent(axis.at(offset + size) - x), height: 48 },
    svg("title", {}, `${description}: ${counted(size, "byte")} at ${offset}`),
    svg("rect", { class: kind, width: "100%", height: 30 }),
    svg("text", { x: 5, y: 20 }, label),
    svg("text", { x: 1, y: 44, class: "tick" }, String(offset)));
}

function byteBar(axis, side) {
  const fields = side.fields.map((field, index) => {
    const first = field.path === side.first_difference;
    return byteSpan(axis, field, `field f${index % FIELD_COLOURS} ${first ? "first" : ""}`,
      `${first ? "≠ " : ""}${field.path}`, `${field.type} ${field.path}`);
  });
  const padding = paddingOf(side).map((gap) => byteSpan(axis, gap, "padding", "padding", "padding"));
  const label = `Bytes of the struct on ${side.on.join(", ")}`;
  return [
    html("p", { class: "side" }, html("b", {}, side.kind), ` ${side.on.join(", ")}: `,
      html("b", {}, counted(side.size, "byte")), side.alignment && `, aligned to ${side.alignment}`,
      side.first_difference ? ["; first differs at ", html("code", {}, side.first_difference)]
        : side.differs && "; differs"),
    svg("svg", { class: "byte-map", width: "100%", height: 48, role: "img", "aria-label": label }, padding, fields),
  ];
}

function offsetTable(sides) {
  const cell = (field) => (field ? `${field.offset}: ${field.type} ${field.path} (${field.size})` : "");
  const rows = Array.from({ length: largest(sides.map((side) => side.fields.length)) },
    (_, index) => sides.map((side) => cell(side.fields[index])));
  return table(sides.map((side) => side.on.join(", ")), rows);
}

function layoutFigure(layout) {
  const axis = byteAxis(layout.sides);
  const paired = layout.host_name && layout.host_name !== layout.name;
  return html("figure", {},
    html("figcaption", {}, html("code", {}, layout.name), paired && [" and ", html("code", {}, layout.host_name)],
      `: ${layout.verdict}`, layout.reason && ` (${layout.reason})`),
    html("div", { class: "scrolls" },
      html("div", { style: `min-width: ${axis.length * 6}px` }, layout.sides.map((side) => byteBar(axis, side)))),
    layout.remarks.map((remark) => html("p", { class: "muted" }, remark)),
    layout.sides.length && folded("Offsets and sizes", () => offsetTable(layout.sides)),
    layout.suggestion &&
      folded("Declarations that agree everywhere", () => html("pre", {}, highlighted(layout.suggestion))));
}
