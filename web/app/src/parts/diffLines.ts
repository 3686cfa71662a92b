export interface DiffLine {
  /** A `note` is a hunk's header, or a remark such as that of a missing final newline. */
  kind: "same" | "added" | "removed" | "note";
  text: string;
  oldNumber?: number;
  newNumber?: number;
  /** Where it differs from the line that it replaces or that replaces it. */
  differs?: [start: number, end: number];
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

/** Every line of the hunks is kept, whatever their headers count. Before the first header, lines have no numbers. */
export function diffLines(patch: string): DiffLine[] {
  let oldNumber: number | undefined;
  let newNumber: number | undefined;
  const nextOld = (): number | undefined => (oldNumber === undefined ? undefined : oldNumber++);
  const nextNew = (): number | undefined => (newNumber === undefined ? undefined : newNumber++);
  const sources = patch === "" ? [] : patch.replace(/\r?\n$/, "").split(/\r?\n/);
  const lines = sources.map((line): DiffLine => {
    const text = line.slice(1);
    if (line.startsWith("+")) return { kind: "added", text, newNumber: nextNew() };
    if (line.startsWith("-")) return { kind: "removed", text, oldNumber: nextOld() };
    if (line.startsWith(" ") || line === "") return { kind: "same", text, oldNumber: nextOld(), newNumber: nextNew() };
    const hunk = HUNK.exec(line);
    if (hunk) [oldNumber, newNumber] = [Number(hunk[1]), Number(hunk[2])];
    return { kind: "note", text: line };
  });
  markReplacements(lines);
  return lines;
}

/** Pairs lines only where as many are added as removed: anything else would be a guess. */
function markReplacements(lines: DiffLine[]): void {
  const endOfRun = (start: number, kind: DiffLine["kind"]): number => {
    let end = start;
    while (lines[end]?.kind === kind) end++;
    return end;
  };
  for (let start = 0; start < lines.length;) {
    const middle = endOfRun(start, "removed");
    const end = endOfRun(middle, "added");
    if (middle - start === end - middle) {
      lines.slice(start, middle).forEach((removed, at) => markPair(removed, lines[middle + at] ?? removed));
    }
    start = Math.max(end, start + 1);
  }
}

function markPair(removed: DiffLine, added: DiffLine): void {
  const [before, after] = [wordsOf(removed), wordsOf(added)];
  const shared = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shared && before[head] === after[head]) head++;
  while (head + tail < shared && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [prefix, suffix] = [before.slice(0, head).join(""), before.slice(before.length - tail).join("")];
  // Marking nearly all of a line says less than its colour does.
  if ((prefix + suffix).trim().length < 3) return;
  for (const line of [removed, added]) line.differs = [prefix.length, line.text.length - suffix.length];
}

function wordsOf({ text }: DiffLine): string[] {
  return text.match(/[\p{L}\p{M}\p{N}_]+|[^]/gu) ?? [];
}
