// OpenCL C with highlighting, marked places and diffs. `start` and `end` count UTF-16 units, as strings here do.

const TOKEN = new RegExp([
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:\s.*|\/|$))/,
  /(?<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])')/,
  /(?<keyword>^\s*#\s*\w+|\b(?:__)?(?:kernel|global|local|constant|private|read_only|write_only|read_write)\b)/,
  /\b(?<control>if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof)\b/,
  /\b(?<qualifier>const|static|inline|extern|volatile|restrict|typedef|struct|union|enum|unsigned|signed)\b/,
  /\b(?<type>(?:cl_)?(?:u?(?:char|short|int|long)|half|float|double)(?:2|3|4|8|16)?|void|bool|\w+_t)\b/,
  /(?<number>(?:\b\d|\.\d)(?:[eEpP][+-]|[\w.])*)/,
].map((part) => part.source).join("|"), "gm");

const CONTEXT_LINES = 2;
const LONGEST_LINE = 400;

function highlighted(text) {
  const nodes = [];
  let done = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    nodes.push(text.slice(done, match.index), html("span", { class: `c-${kind}` }, match[0]));
    done = match.index + match[0].length;
  }
  return [nodes, text.slice(done)];
}

/** With no length, the word or sign at the place is marked. Of a very long line only that part is shown. */
function markedLine(text, { start, end }) {
  if (start === undefined) return [highlighted(text.slice(0, LONGEST_LINE)), text.length > LONGEST_LINE && "…"];
  if (end <= start) end = start + (/^(?:[\w.]+|.)/u.exec(text.slice(start))?.[0].length ?? 0);
  const from = start > LONGEST_LINE ? start - 40 : 0;
  return [
    from > 0 && "…",
    highlighted(text.slice(from, start)),
    html("mark", {}, text.slice(start, end) || " "),
    markedLine(text.slice(end), {}),
  ];
}

const codeLine = (kind, gutter, content) =>
  html("div", { class: `line ${kind}` }, html("span", { class: "gutter" }, gutter), html("code", {}, content));

const codeBlock = (lines) => html("div", { class: "code", tabindex: 0 }, html("div", {}, lines));

function excerpt(sources, place, context = CONTEXT_LINES) {
  const lines = sources[place.file];
  if (lines?.[place.line] === undefined) return null;
  const shown = [];
  for (let number = place.line - context; number <= place.line + context; ++number) {
    const here = number === place.line;
    if (lines[number] === undefined) continue;
    shown.push(codeLine(here ? "here" : "", String(number), markedLine(lines[number], here ? place : {})));
  }
  return codeBlock(shown);
}

/** One line before and after its edits. */
function editedLine(text, edits) {
  const [before, after] = [[], []];
  let done = 0;
  for (const { start = 0, end = start, text: replacement } of edits.sort((a, b) => a.start - b.start)) {
    before.push(text.slice(done, start), html("del", {}, text.slice(start, end)));
    after.push(text.slice(done, start), html("ins", {}, replacement));
    done = end;
  }
  const number = edits[0].line;
  return [
    codeLine("removed", `${number} −`, [before, text.slice(done)]),
    codeLine("added", `${number} +`, [after, text.slice(done)]),
  ];
}

function diff(sources, entry) {
  const byLine = new Map();
  for (const edit of entry.fix) addTo(byLine, `${edit.file}:${edit.line}`, edit);
  return codeBlock([...byLine.values()].map((edits) => {
    const { file, line } = edits[0];
    return [file !== entry.file && codeLine("", "", file), editedLine(sources[file]?.[line] ?? "", edits)];
  }));
}
