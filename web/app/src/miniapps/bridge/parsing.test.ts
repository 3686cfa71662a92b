import { expect, test } from "vitest";
import { seeded } from "../../../../frames/src/charts/seeded.testing";
import { decodeContext, reportOf } from "./context";
import { bytesOf, copyAsJson } from "./json";
import { decodeHello } from "./protocol";
import { decodeResult, decodeTools } from "./tools";

const limits = { bodyBytes: 8 * 2 ** 20, jsonDepth: 64 };
const nested = (depth: number): unknown => (depth === 0 ? 1 : [nested(depth - 1)]);
const loop: Record<string, unknown> = {};
loop.self = loop;
const shared = (depth: number): unknown => (depth === 0 ? 1 : Array(2).fill(shared(depth - 1)));

const PIECES = ["a", "😀", "\ud83d", "\ude00", "\\", "\\ud83d", '"', "\0", "é"];
const ODD = [undefined, null, NaN, 1n, new Date(0), new Map([[1, 2]]), new Uint8Array(3), loop, nested(200)];

function text(random: (below: number) => number): string {
  const piece = Array.from({ length: random(6) }, () => PIECES[random(PIECES.length)]).join("");
  return piece.repeat(random(8) === 0 ? random(6000) : 1);
}

function anything(random: (below: number) => number, depth = 0, odd = ODD): unknown {
  const some = () => Array.from({ length: random(4) }, () => anything(random, depth + 1, odd));
  return [
    () => text(random),
    () => random(100) - 50,
    () => odd[random(odd.length)],
    some,
    () => Object.fromEntries(some().map((each) => [text(random), each])),
  ][random(depth > 2 ? 3 : 5)]?.();
}

function expectSendable(value: unknown, bodyBytes: number) {
  const check = (item: unknown, depth: number): void => {
    if (typeof item === "string" && /\p{Surrogate}/u.test(item)) throw new Error("Half of a surrogate pair");
    if (depth > 70) throw new Error("Too deep");
    if (typeof item !== "object" || item === null) return;
    for (const each of Object.entries(item).flat()) check(each, depth + 1);
  };
  check(value, 0);
  expect(bytesOf(value)).toBeLessThan(bodyBytes - 200);
}

test("whatever an app sends, what goes to the socket is whole, shallow and small enough", () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const any = () => anything(random);
    const tight = { ...limits, bodyBytes: [2000, 50_000, limits.bodyBytes][random(3)] ?? 0 };
    const context = decodeContext({ context: { title: any(), summary: any(), data: any(), selection: any() } }, tight);
    const tool = () => ({ name: any(), description: any(), inputSchema: any(), annotations: { title: any() } });
    const reading = { viewId: "v", responsive: true, context, highlight: text(random), errors: [] };
    expectSendable(reportOf(reading, tight), tight.bodyBytes);
    expectSendable(decodeTools({ tools: [tool(), any(), tool()] }, tight).tools, tight.bodyBytes);
    expectSendable(decodeResult({ content: any(), [text(random)]: any() }, tight), tight.bodyBytes);
  }
});

test("JSON is copied unchanged up to exactly the limit", () => {
  const mend = (_: string, item: unknown) => (typeof item === "string" ? item.toWellFormed() : item);
  for (let seed = 1; seed <= 200; seed++) {
    const written = JSON.stringify(anything(seeded(seed), 0, [null]), mend);
    if (/(?<!\\)(\\\\)*\\ud[89a-f]/.test(written)) continue;
    expect(copyAsJson(JSON.parse(written), written.length, limits)).toEqual({ json: JSON.parse(written) });
    expect(copyAsJson(JSON.parse(written), written.length - 1, limits)).toEqual({ problem: "too large" });
  }
});

test.each([
  ["an endless array", () => new Array(2 ** 32 - 1), "too large"],
  ["one value shared a trillion times", () => shared(40), "too large"],
  ["a long typed array", () => new Uint8Array(50_000_000), "too large"],
  ["65 levels", () => nested(65), "nested too deeply"],
  ["64 levels", () => nested(64), undefined],
  ["a cycle", () => loop, "not JSON"],
  ["a BigInt", () => 1n, "not JSON"],
])("the problem with %s", (_, make, problem) => {
  expect(copyAsJson(make(), 20_000, limits).problem).toBe(problem);
});

test("a context is cut between characters, and a bad field costs only itself", () => {
  const context = { title: "😀".repeat(200), summary: "s", data: 1n, selection: "x".repeat(19_998) };
  expect(decodeContext({ context }, limits)).toEqual({
    title: `${"😀".repeat(99)}…`,
    summary: "s",
    selection: context.selection,
    problems: ["Its context's data was left out: it is not JSON."],
  });
  expect(decodeContext({ context: { data: "x".repeat(19_999) } }, limits).data).toHaveLength(20_001);
});

test("highlighted text joins the app's own selection, and never pushes it out", () => {
  const selectionOf = (selection: unknown) => {
    const context = decodeContext({ context: { selection } }, limits);
    return reportOf({ viewId: "v", responsive: true, context, highlight: "Q3", errors: [] }, limits).selection;
  };
  expect(selectionOf(undefined)).toEqual({ highlightedText: "Q3" });
  expect(selectionOf({ row: 2 })).toEqual({ selected: { row: 2 }, highlightedText: "Q3" });
  expect(selectionOf("x".repeat(19_998))).toHaveLength(19_998);
});

test("a tool that cannot be sent costs only itself, and a hint counts only as a boolean", () => {
  const good = { name: "good", description: "d", annotations: { readOnlyHint: "true", title: "T" } };
  expect(decodeTools({ tools: [{ name: "bad", inputSchema: loop }, good] }, limits)).toEqual({
    tools: [{ ...good, annotations: { title: "T" } }],
    problems: ['The tool "bad" was skipped: its schema is not JSON.'],
  });
  expect(decodeTools({ tools: Array(300).fill(good) }, limits).tools).toHaveLength(200);
});

test("a result that cannot be sent still says that the tool ran", () => {
  expect(decodeResult({ content: [loop] }, limits)).toMatchObject({ message: expect.stringContaining("The tool ran") });
});

test("only version 3 has a document id, and a capability counts only if it is true", () => {
  const rest = { documentId: "d", capabilities: { tools: true, auth: "yes" } };
  expect(decodeHello({ protocolVersion: 2, ...rest })).toEqual({ version: 2, declares: new Set(["tools"]) });
  expect(decodeHello({ protocolVersion: 3, ...rest }).documentId).toBe("d");
});
