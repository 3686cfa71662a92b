import { test } from "vitest";
import { act, begin, devices, newThread, outcome, until } from "./extension/calls.ts";
import { PushService } from "./extension/pushService.ts";
import { Rig } from "./extension/rig.ts";

/** Chromium stops a worker that has been idle for this long. */
const IDLE_MS = 30_000;

// Each test has a browser of its own, so that they can wait out Chromium's timers together.
const rigged = test.extend<{ rig: Rig }>({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  async rig({}, run) {
    const rig = await Rig.start();
    await run(rig);
    await rig.stop();
  },
});

function readNotice({ site }: Rig): object[] {
  return [{ type: "open_tab", url: `${site.url}/notice` }, { type: "summarize_visible_text" }];
}

rigged.concurrent(
  "a signed and encrypted push wakes the stopped worker, which works and then leaves",
  async ({ rig, expect, onTestFinished }) => {
    const { extension, relay, site } = rig;
    const service = await PushService.start();
    onTestFinished(() => service.stop());
    const subscribedKey = await service.standIn(await extension.worker());
    await rig.setSwitch("Sleep between tasks", true);
    await extension.closePanel();
    await rig.deviceIs("asleep");
    const [serverKey, started] = [await subscribedKey(), await rig.workerStart()];
    await extension.stopWorker();

    const thread = await newThread(rig);
    const call = await begin(rig, thread, [...readNotice(rig), { type: "click", selector: "#notice" }]);
    const push = await until("the push", () => service.pushes[0]);
    expect(push).toMatchObject({ path: "/subscription", headers: { "content-encoding": "aes128gcm", ttl: "12" } });
    const { sub, exp = Infinity } = await service.verify(push, serverKey);
    expect(sub).toMatch(/^(mailto:|https:\/\/)./);
    expect(exp - Date.now() / 1000).toBeLessThan(24 * 60 * 60);
    const payload = service.decrypt(push);
    expect(JSON.parse(payload)).toEqual({ type: "wake" });
    expect([await extension.workerStatus(), site.requests]).toEqual(["stopped", []]);

    const sessionEnds = relay.count("sessionEnd");
    // A new worker checks its subscription once it has connected, and the stand-in went with the old one.
    relay.cut();
    await extension.deliverPush(payload);
    await until("the worker to start", async () => (await extension.workerStatus()) === "running");
    await service.standIn(await extension.worker());
    relay.mend();
    const { state, text } = await outcome(rig, thread, call, { answer: "allow" });
    expect([state, text]).toEqual(["done", expect.stringContaining(site.secret)]);
    expect(await rig.workerStart()).toBeGreaterThan(started);
    expect(await devices(rig)).toMatchObject([{ state: "connected" }]);

    await rig.deviceIs("asleep");
    expect([relay.count("sessionEnd") - sessionEnds, service.pushes.length]).toEqual([1, 1]);
  },
);

rigged.concurrent(
  "a worker that stays connected comes back by its alarm after it is killed",
  async ({ rig, expect }) => {
    const worker = await rig.extension.worker();
    const alarms = await worker.evaluate<{ scheduledTime: number }[]>("chrome.alarms.getAll()");
    await rig.extension.stopWorker();
    await rig.deviceIs("offline");
    await rig.deviceIs("connected");
    // Anything else that started it would have come sooner.
    expect(await rig.workerStart()).toBeGreaterThan(Math.min(...alarms.map((alarm) => alarm.scheduledTime)) - 1000);
    expect((await act(rig, await newThread(rig), readNotice(rig))).text).toContain(rig.site.secret);
  },
);

rigged.concurrent(
  "it keeps one socket through a long idle time, with no debugger attached",
  async ({ rig, expect }) => {
    await rig.extension.detach();
    const [readies, idleUntil] = [rig.relay.count("ready"), Date.now() + IDLE_MS + 4000];
    await until("the socket to close, or the idle time to pass", () => !rig.relay.isOpen || Date.now() > idleUntil);
    expect(rig.relay.isOpen).toBe(true);
    expect(rig.relay.count("pong")).toBeGreaterThan(0);
    expect((await act(rig, await newThread(rig), readNotice(rig))).text).toContain(rig.site.secret);
    expect(rig.relay.count("ready")).toBe(readies);
  },
);
