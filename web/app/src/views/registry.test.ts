import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LINGER_MS, MAX_KEPT, SurfaceRegistry } from "./registry";

let registry: SurfaceRegistry;
let added = 0;

beforeEach(() => {
  vi.useFakeTimers();
  registry = new SurfaceRegistry();
});
afterEach(() => void vi.useRealTimers());

function add(id: string, { threadId = "t", loads = true } = {}) {
  const order = added++;
  const place = {
    order,
    DOCUMENT_POSITION_FOLLOWING: 4,
    compareDocumentPosition: (other: { order: number }) => (other.order > order ? 4 : 2),
  };
  const surface = {
    id,
    threadId,
    place: place as unknown as Node,
    mounts: 0,
    mounted: false,
    mount: () => void Object.assign(surface, { mounted: true, mounts: surface.mounts + 1 }),
    unmount: () => void (surface.mounted = false),
    loaded: async () => loads,
    report: async () => ({ viewId: id, responsive: surface.mounted, digest: id, errors: [] }),
  };
  return Object.assign(surface, registry.register(surface));
}

async function ask(request: Parameters<SurfaceRegistry["answer"]>[1], meanwhile = () => {}) {
  const reply = registry.answer("t", request, new AbortController().signal);
  meanwhile();
  await vi.advanceTimersByTimeAsync(4000);
  const answer = await reply;
  if (answer.kind !== "surfaces") return answer.kind;
  return answer.reports.map(({ viewId, responsive }) => (responsive ? viewId : `${viewId} (silent)`));
}

test("an untouched surface is mounted only near the screen, and survives a quick scroll past", () => {
  const surface = add("a");
  expect(surface.mounted).toBe(false);
  surface.setNear(true);
  surface.setNear(false);
  surface.setNear(true);
  vi.advanceTimersByTime(LINGER_MS);
  expect(surface).toMatchObject({ mounted: true, mounts: 1 });
  surface.setNear(false);
  vi.advanceTimersByTime(LINGER_MS);
  expect(surface.mounted).toBe(false);
});

test("the pinned surface and those used last stay mounted, up to the limit", () => {
  const all = Array.from({ length: MAX_KEPT + 2 }, (_, index) => add(`v${index}`));
  all[0]?.setPinned(true);
  for (const surface of all) surface.markUsed();
  vi.advanceTimersByTime(LINGER_MS);
  expect(all.filter(({ mounted }) => !mounted).map(({ id }) => id)).toEqual(["v1", "v2"]);
});

test("a new view is mounted off screen and reported, even if the request comes before its card", async () => {
  expect(await ask({ kind: "awaitView", viewId: "a" }, () => add("a"))).toEqual(["a"]);
});

test("there is no report of a view that never appears, never loads or is in another thread", async () => {
  add("stuck", { loads: false });
  add("foreign", { threadId: "other" });
  for (const viewId of ["missing", "stuck", "foreign"]) expect(await ask({ kind: "awaitView", viewId })).toEqual([]);
});

test("a reading has the mounted surfaces: the one used last, then the latest", async () => {
  const [a, b, c, far] = [add("a"), add("b"), add("c"), add("far")];
  far.setNear(false);
  for (const surface of [a, b, c, add("foreign", { threadId: "other" })]) surface.setNear(true);
  a.markUsed();
  expect(await ask({ kind: "readSurfaces" })).toEqual(["a", "c", "b"]);
});

test("a reading waits for a surface that is expected, though the browser has not yet placed it", async () => {
  add("a").setNear(true);
  registry.expect(new Promise((resolve) => setTimeout(resolve, 500)).then(() => add("b")));
  expect(await ask({ kind: "readSurfaces" })).toEqual(["b", "a"]);
});

test("a surface stays mounted while it has a call in flight, and a closed one is not called", async () => {
  const surface = add("a");
  surface.setBusy(true);
  vi.advanceTimersByTime(LINGER_MS);
  expect(surface.mounted).toBe(true);
  surface.setBusy(false);
  vi.advanceTimersByTime(LINGER_MS);
  expect(await ask({ kind: "callTool", viewId: "a", name: "t", arguments: {} })).toBe("notMounted");
  expect(surface).toMatchObject({ mounted: false, mounts: 1 });
});

test("with none mounted, a reading mounts the latest", async () => {
  add("a");
  add("b");
  expect(await ask({ kind: "readSurfaces" })).toEqual(["b"]);
});

function addApp() {
  return registry.registerResident({
    threadId: "t",
    offered: async () => {},
    report: async () => ({ viewId: "app", responsive: true, digest: "", errors: [] }),
    callTool: async () => ({ kind: "called", outcome: { kind: "result", result: {} } }),
  });
}

test("a mini app takes its turn among views, and no number of them pushes it out", async () => {
  const app = addApp();
  const views = Array.from({ length: MAX_KEPT + 1 }, (_, index) => add(`v${index}`));
  for (const view of views) view.markUsed();
  vi.advanceTimersByTime(LINGER_MS);
  expect((await ask({ kind: "readSurfaces" })).at(-1)).toBe("app");
  expect(await ask({ kind: "callTool", viewId: "app", name: "t", arguments: {} })).toBe("called");
  app.markUsed();
  expect((await ask({ kind: "readSurfaces" })).at(0)).toBe("app");
});

test("a thread with only its app is read at once, unless a card is on its way", async () => {
  addApp();
  vi.advanceTimersByTime(1000);
  const read = () => registry.answer("t", { kind: "readSurfaces" }, new AbortController().signal);
  expect(await read()).toMatchObject({ reports: [{ viewId: "app" }] });
  registry.expectDrawing();
  expect(await ask({ kind: "readSurfaces" }, () => void setTimeout(() => add("a"), 50))).toEqual(["app", "a"]);
});
