import { afterEach, expect, it, vi } from "vitest";
import { subscribe } from "./push";

afterEach(() => void vi.useRealTimers());

function subscription(endpoint: string, key: number[]) {
  return {
    options: { applicationServerKey: Uint8Array.from(key).buffer },
    toJSON: () => ({ endpoint, keys: { p256dh: "p", auth: "a" } }),
    unsubscribe: vi.fn(),
  };
}

function manager(current: object | null, made: () => Promise<object>) {
  return { getSubscription: async () => current, subscribe: vi.fn(made) } as unknown as PushManager;
}

it.each([
  ["keeps a subscription with the server's key", [251, 255], "old", 0],
  ["replaces one with another key", [1, 2], "new", 1],
])("%s", async (_, key, endpoint, changes) => {
  const current = subscription("old", key);
  const service = manager(current, async () => subscription("new", []));
  expect(await subscribe(service, "-_8")).toEqual({ endpoint, p256dh: "p", auth: "a" });
  expect(current.unsubscribe).toHaveBeenCalledTimes(changes);
  const options = { userVisibleOnly: false, applicationServerKey: Uint8Array.of(251, 255) };
  expect(vi.mocked(service.subscribe).mock.calls).toEqual(Array(changes).fill([options]));
});

it("says why when the service refuses or hangs", async () => {
  vi.useFakeTimers();
  await expect(
    subscribe(
      manager(null, () => Promise.reject(new Error("denied"))),
      "AA",
    ),
  ).rejects.toThrow("(denied)");
  const hung = expect(
    subscribe(
      manager(null, () => new Promise(() => {})),
      "AA",
    ),
  ).rejects.toThrow("did not answer");
  await vi.advanceTimersByTimeAsync(8_000);
  await hung;
});
