import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import type { Ask } from "../client/src/generated/protocol.ts";
import { act, allowSite, answerAsk, begin, newThread, openAsk, outcome, readThread, until } from "./extension/calls.ts";
import { Rig } from "./extension/rig.ts";

let rig: Rig;
let thread: string;
let desk: Page;

beforeAll(async () => {
  rig = await Rig.start();
  await allowSite(rig, rig.site.url);
});
beforeEach(async () => {
  [thread, desk] = await Promise.all([newThread(rig), rig.extension.context.newPage()]);
  await desk.goto(`${rig.site.url}/desk`);
  rig.site.requests.length = 0;
});
afterEach(async () => {
  rig.site.release();
  rig.relay.mend();
  await rig.closeTabs();
});
afterAll(() => rig?.stop());

/** `delete` and `send` always ask. The others are ordinary, and so allowed. `slow` lasts until the site releases it. */
function clicks(...buttons: ("next" | "slow" | "mark" | "delete" | "send")[]): object[] {
  return buttons.map((button) => ({ type: "click", selector: `#${button}` }));
}

/** The extension runs one step at a time, so whatever it still had to do comes before one more click. */
async function expectRequests(...paths: string[]): Promise<void> {
  expect(await act(rig, thread, clicks("mark"))).toMatchObject({ state: "done" });
  expect(rig.site.requests).toEqual([...paths, "/mark"].map((path) => `POST ${path}`));
}

async function ending(call: string): Promise<{ state: string; steps: string[]; text: string }> {
  const { state, steps, text } = await outcome(rig, thread, call);
  return { state, steps: steps.map((step) => step.state), text };
}

async function restartWorker(meanwhile?: () => void): Promise<void> {
  const [started, readies] = [await rig.workerStart(), rig.relay.count("ready")];
  await rig.extension.stopWorker();
  meanwhile?.();
  // Its alarm would take half a minute.
  await rig.extension.panel();
  await until("the extension to connect again", () => rig.relay.count("ready") > readies);
  await rig.extension.closePanel();
  expect(await rig.workerStart()).toBeGreaterThan(started);
}

/** Leaves an approved click with the extension, which cannot make it until the site releases the page. */
async function stuckDelete(): Promise<string> {
  const call = await begin(rig, thread, clicks("delete", "next"));
  const approval = await openAsk(rig, thread);
  await rig.site.freeze(desk);
  const tasks = rig.relay.count("task");
  await answerAsk(rig, approval, "allow");
  await until("the approved step to be delivered", () => rig.relay.count("task") > tasks);
  return call;
}

describe("approvals", () => {
  test("a denied step ends its sequence, and the agent hears what was done before it", async () => {
    const { text, steps } = await act(rig, thread, clicks("next", "delete", "next"), undefined, { answer: "deny" });
    expect(text).toMatch(/^AUTH_DENIED at step 2 of 3 \(click\).*1\. click: done/s);
    expect(steps.map(({ state }) => state)).toEqual(["done", "denied", "cancelled"]);
    await expectRequests("/next");
  });

  test.each([
    { second: "allow", state: "done", after: ["/send", "/next"] },
    { second: "deny", state: "failed", after: [] },
  ] as const)(
    "a sequence halts twice, and one approval covers one step ($second)",
    async ({ second, state, after }) => {
      const halts: { element?: string; requests: string[] }[] = [];
      const acted = await act(rig, thread, clicks("next", "delete", "next", "send", "next"), undefined, {
        answer({ step }) {
          halts.push({ element: step?.element, requests: [...rig.site.requests] });
          return halts.length === 1 ? "allow" : second;
        },
      });
      expect(halts).toEqual([
        { element: 'button "Delete draft"', requests: ["POST /next"] },
        { element: 'button "Send report"', requests: ["POST /next", "POST /delete", "POST /next"] },
      ]);
      expect(acted.state).toBe(state);
      await expectRequests("/next", "/delete", "/next", ...after);
    },
  );

  const button = `document.querySelector("#delete")`;
  test.each([
    { change: "is relabelled", script: `${button}.textContent = "Delete everything"` },
    { change: "is swapped for its twin", script: `${button}.replaceWith(${button}.cloneNode(true))` },
    { change: "is loaded anew", script: undefined },
  ])("an element that $change while its approval is open is not clicked", async ({ script }) => {
    const call = await begin(rig, thread, clicks("delete", "next"));
    const approval = await openAsk(rig, thread);
    await (script ? desk.evaluate(script) : desk.reload());
    if (!script) expect(rig.site.requests.shift()).toBe("GET /desk");
    await answerAsk(rig, approval, "allow");
    expect((await ending(call)).text).toMatch(/^TARGET_CHANGED at step 1 of 2/);
    await expectRequests();
  });
});

describe("no step is repeated when", () => {
  async function expectStillOpen(approval: Ask): Promise<void> {
    // A step from another thread shows that the extension is working again.
    expect((await act(rig, await newThread(rig), { type: "list_tabs" })).state).toBe("done");
    expect((await readThread(rig, thread)).asks).toEqual([approval]);
    expect(rig.site.requests).toEqual(["POST /next"]);
  }

  test("the worker is killed during a step", async () => {
    const call = await begin(rig, thread, clicks("next", "slow", "next"));
    await rig.site.holding();
    await restartWorker(() => rig.site.release());
    expect(await ending(call)).toEqual({
      state: "unknown",
      steps: ["done", "unknown", "cancelled"],
      text: expect.stringMatching(/^EXTENSION_OFFLINE at step 2 of 3.*may have taken effect/s) as string,
    });
    await expectRequests("/next", "/slow");
  });

  test("the worker is killed while an approval is open, and its return approves nothing", async () => {
    const call = await begin(rig, thread, clicks("next", "delete", "next"));
    const approval = await openAsk(rig, thread);
    await restartWorker();
    await expectStillOpen(approval);
    await answerAsk(rig, approval, "allow");
    expect(await ending(call)).toMatchObject({ state: "done" });
    await expectRequests("/next", "/delete", "/next");
  });

  test("the connection drops during a step, whose reply comes on the next", async () => {
    const call = await begin(rig, thread, clicks("next", "slow", "delete"));
    await rig.site.holding();
    rig.relay.cut();
    rig.site.release();
    await rig.deviceIs("offline");
    rig.relay.mend();
    expect(await outcome(rig, thread, call, { answer: "allow" })).toMatchObject({ state: "done" });
    await expectRequests("/next", "/slow", "/delete");
  });

  test("the connection drops while an approval is open, and its return approves nothing", async () => {
    const call = await begin(rig, thread, clicks("next", "delete", "next"));
    const approval = await openAsk(rig, thread);
    rig.relay.cut();
    await rig.deviceIs("offline");
    rig.relay.mend();
    await expectStillOpen(approval);
    await answerAsk(rig, approval, "deny");
    expect((await ending(call)).text).toMatch(/^AUTH_DENIED at step 2 of 3/);
    await expectRequests("/next");
  });

  test("the server is killed during a step", async () => {
    const call = await begin(rig, thread, clicks("next", "slow", "next"));
    await rig.site.holding();
    await rig.server.kill();
    rig.site.release();
    await rig.restartServer();
    expect(await ending(call)).toMatchObject({ state: "unknown", steps: ["done", "unknown", "cancelled"] });
    await expectRequests("/next", "/slow");
  });

  test("the server is killed while an approval is open, which can then no longer be given", async () => {
    const call = await begin(rig, thread, clicks("next", "delete", "next"));
    const approval = await openAsk(rig, thread);
    await rig.server.kill();
    await rig.restartServer();
    await expect(answerAsk(rig, approval, "allow")).rejects.toThrow(/: 4\d\d /);
    expect((await ending(call)).steps).toEqual(["done", "cancelled", "cancelled"]);
    await expectRequests("/next");
  });
});

describe("an approved click that waits on a busy page", () => {
  test("is made once the page is free", async () => {
    const call = await stuckDelete();
    rig.site.release();
    expect(await ending(call)).toMatchObject({ state: "done" });
    await expectRequests("/slow", "/delete", "/next");
  });

  test("is not made after Stop", async () => {
    const call = await stuckDelete();
    await rig.server.api("POST", `/api/threads/${thread}/interrupt`);
    expect((await ending(call)).steps).toEqual(["unknown", "cancelled"]);
    // This follows the cancellation down the same socket.
    expect((await act(rig, await newThread(rig), { type: "list_tabs" })).state).toBe("done");
    rig.site.release();
    await expectRequests("/slow");
  });

  test("is not made after Pause, even though the server cannot be told", async () => {
    const call = await stuckDelete();
    rig.relay.stall();
    await rig.setSwitch("Pause", true);
    rig.site.release();
    rig.relay.mend();
    const { text } = await ending(call);
    await rig.setSwitch("Pause", false);
    await rig.deviceIs("connected");
    expect(text).toMatch(/^EXTENSION_PAUSED at step 1 of 2/);
    await expectRequests("/slow");
  });
});

test("Pause closes an open approval, and detaches the debugger even from a tab with a dialog", async () => {
  await desk.evaluate(() => document.querySelector("#next")?.addEventListener("click", () => confirm("Sure?")));
  const call = await begin(rig, thread, [...clicks("next"), { type: "answer_dialog", accept: true }]);
  await openAsk(rig, thread);
  // Attaching fails while the extension is attached already.
  const isAttached = async () =>
    (await rig.extension.worker())
      .evaluate(`chrome.tabs.query({ url: "${rig.site.url}/desk" }).then(([{ id: tabId }]) =>
      chrome.debugger.attach({ tabId }, "1.3").then(() => chrome.debugger.detach({ tabId }).then(() => false), () => true))`);
  expect(await isAttached()).toBe(true);
  await rig.setSwitch("Pause", true);
  expect((await ending(call)).text).toMatch(/^EXTENSION_PAUSED at step 2 of 2/);
  await expect.poll(isAttached).toBe(false);
  await rig.setSwitch("Pause", false);
  await rig.deviceIs("connected");
});

describe("with short deadlines", () => {
  beforeAll(() => rig.restartServer("[limits]\nask_seconds = 3\nbrowser_step_seconds = 4\n"));

  test("an approval expires, which ends its sequence", async () => {
    const call = await begin(rig, thread, clicks("next", "delete", "next"));
    const approval = await openAsk(rig, thread);
    expect((await ending(call)).text).toMatch(/^AUTH_TIMEOUT at step 2 of 3 \(click\).*1\. click: done/s);
    await expect(answerAsk(rig, approval, "allow")).rejects.toThrow(/: 4\d\d /);
    await expectRequests("/next");
  });

  test("an approved click is not made after its step has timed out", async () => {
    const call = await stuckDelete();
    expect((await ending(call)).text).toMatch(/^EXECUTION_TIMEOUT at step 1 of 2/);
    expect((await act(rig, await newThread(rig), { type: "list_tabs" })).state).toBe("done");
    rig.site.release();
    await expectRequests("/slow");
  });
});
