import { type ClientFrame, type ConnectionState, type ServerFrame, Store } from "@sidelight/client";
import { expect, test } from "vitest";
import { ServerLink } from "./ServerLink";

function linked(first: ConnectionState) {
  const state = new Store(first);
  const sent: (ClientFrame & { requestId?: string })[] = [];
  const listeners = new Set<(frame: ServerFrame) => void>();
  const onFrame = (listener: (frame: ServerFrame) => void) => (
    listeners.add(listener),
    () => void listeners.delete(listener)
  );
  const connection = { state, onFrame, send: (frame: ClientFrame) => void sent.push(frame) };
  const link = new ServerLink(connection, { threadId: "t", viewId: "v" }, { bodyBytes: 4096, jsonDepth: 8 });
  const answerLast = async () => {
    await new Promise((resolve) => setImmediate(resolve));
    const requestId = sent.at(-1)?.requestId ?? "";
    for (const listener of listeners)
      listener({ type: "appResponse", requestId, outcome: { kind: "result", result: {} } });
  };
  return { link, state, sent, answerLast };
}

test("a request waits for the socket, and is not sent again if the socket is lost", async () => {
  const { link, state, sent } = linked("reconnecting");
  const answer = link.request("tools/call", {});
  expect(sent).toEqual([]);
  for (const next of ["open", "reconnecting", "open"] as const) state.set(next);
  await expect(answer).rejects.toThrow("may have been carried out");
  expect(sent).toHaveLength(1);
});

test("writes go one at a time, and only the newest of those that wait is sent", async () => {
  const { link, sent, answerLast } = linked("open");
  const first = link.write("ui/set-view-state", { n: 1 });
  await Promise.resolve();
  const later = [2, 3].map((n) => link.write("ui/set-view-state", { n }));
  await answerLast();
  await answerLast();
  await Promise.all([first, ...later]);
  expect(sent).toMatchObject([{ params: { n: 1 } }, { params: { n: 3 } }]);
});
