import { Connection, type Socket } from "../src/connection";
import type { Ask, ClientFrame, Message, Part, ServerFrame, Thread } from "../src/index";

export function thread(fields: Partial<Thread> = {}): Thread {
  const empty = { id: "t", title: "", agent: null, seq: 0, messages: [], hasMore: false, queued: [], asks: [] };
  return { ...empty, status: "idle", ...fields };
}

export function message(id: string, parts: Part[] = [], open = false): Message {
  return { id, role: "assistant", parts, createdAt: 0, open };
}

export function tool(id: string): Extract<Part, { kind: "tool" }> {
  return { kind: "tool", id, name: "show_view", state: "streaming", arguments: {} };
}

export function ask(id: string): Ask {
  const tool = { tool: "source.tool", description: "", definitionHash: "", arguments: {} };
  return {
    id,
    kind: "approval",
    createdAt: 0,
    expiresAt: 1,
    callId: "c",
    summary: "",
    requester: "",
    canRemember: true,
    ...tool,
  };
}

/** The server's end of one socket. */
export class FakeSocket {
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: string }) => void) | null = null;
  onclose: ((event: { code: number }) => void) | null = null;
  readonly received: ClientFrame[] = [];
  closed = false;

  constructor(readonly url: string) {}

  send(text: string) {
    this.received.push(JSON.parse(text));
  }

  close() {
    this.closed = true;
  }

  welcome(version = 1) {
    this.onopen?.();
    this.deliver({ type: "welcome", version, serverVersion: "0", capabilities: [] });
  }

  deliver(frame: ServerFrame) {
    this.onmessage?.({ data: JSON.stringify(frame) });
  }

  cut(code = 1006) {
    this.closed = true;
    this.onclose?.({ code });
  }
}

export function connect(onRefused?: () => void) {
  const sockets: FakeSocket[] = [];
  const connection = new Connection({
    baseUrl: "https://example.com/chat/",
    capabilities: ["surfaces"],
    onRefused,
    openSocket: (url) => {
      sockets.push(new FakeSocket(url));
      return sockets.at(-1) as unknown as Socket;
    },
  });
  connection.start();
  return { connection, sockets, socket: () => sockets[sockets.length - 1] };
}

export const atOnce = (notify: () => void) => notify();
