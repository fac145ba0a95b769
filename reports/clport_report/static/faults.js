// Pictures of races and hazards.

// Each freedom that the simulator takes, and what the specification says of it.
const FREEDOMS = {
  order: ["the order of work-items", "A device may run work-items and groups in any order."],
  "group-size": ["the size of a work-group", "Where the launch gives no local size, the driver chooses one."],
  "sub-group-size": ["the size of a sub-group", "Each device has its own, unless the kernel requires one."],
  accuracy: ["accuracy", "A device's result may be off by as much as the function's bound."],
  denormals: ["denormals", "A device may keep them or flush them to zero."],
  contraction: ["contraction", "A compiler may fuse a multiplication and an addition, which rounds once."],
  overflow: ["signed overflow", "It is undefined, so a compiler may assume that it never happens."],
};

const raceFigure = (sources, sides) => html("div", { class: "pair race" }, sides.map((side) =>
  html("div", {}, html("p", {}, html("b", {}, side.actor), side.act && ` ${side.act}`),
    html("p", {}, html("code", { class: "muted" }, placeText(side))), excerpt(sources, side, 1))));

/** The entry's notes, without the one that the second side of its race stands for. */
function notesBesideRace({ notes = [], race }) {
  const [here, there] = race?.map(placeText) ?? [];
  const shown = here !== there && notes.find((note) => placeText(note) === there);
  return notes.filter((note) => note !== shown);
}

function hazardFigure({ freedom, right, wrong }) {
  const [name, rule] = FREEDOMS[freedom] ?? [];
  const side = (kind, verdict, condition) =>
    html("div", { class: kind }, html("p", {}, html("b", { class: "standing" }, verdict)), html("p", {}, condition));
  return html("div", { class: "hazard" },
    name && html("p", {}, html("b", {}, `It depends on ${name}.`), ` ${rule}`),
    html("div", { class: "pair" }, right && side("pass", "✓ right where", right), side("fail", "✕ wrong where", wrong)));
}
