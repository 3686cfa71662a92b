import { type Channel, type Handlers, messageOf, openChannel, within } from "./channel.ts";
import { downloadParams } from "./download.ts";
import { watchFields } from "./fields.ts";
import { createModelContext, type ModelContext } from "./modelContext.ts";
import { elementAt, itemsIn, watchSelection } from "./picking.ts";
import { keepToken } from "./token.ts";
import { toolHandlers } from "./tools.ts";
import type { HitTest, HostContext, Rect, Remove, Sidelight } from "./types.ts";
import { visibleText } from "./visibleText.ts";

const HANDSHAKE_MS = 5000;
const REQUEST_MS = 10_000;
const DOWNLOAD_MS = 150_000;

interface Welcome {
  hostContext: HostContext;
  auth?: { token: string };
}

function addTo<T>(set: Set<T>, member: T): Remove {
  set.add(member);
  return () => void set.delete(member);
}

/** One document's dealings with the chat. Outside a frame, and on a server, it touches nothing. */
export function startSession(address: string): Sidelight {
  const documentId = String(Math.random());
  const capabilities = { context: true, tools: true, selection: true, selectionQuery: true, auth: false };
  const readers = new Set<Parameters<Sidelight["addContext"]>[0]>();
  const listeners = new Set<(host: HostContext) => void>();
  const tools = createModelContext();
  let channel: Channel | undefined;
  let host: HostContext | undefined;
  let hitTest: HitTest = {};
  let wantsSelection = true;
  let ready = Promise.resolve(false);

  const notify = (name: string, params: object): unknown => host && channel?.notify(`ui/notifications/${name}`, params);
  const hello = (): object => ({ protocolVersion: 3, documentId, capabilities });

  const ask = async <T>(method: string, params: object, ms = REQUEST_MS): Promise<T> => {
    await ready;
    if (!host || !channel) throw new Error("This page is not open in Sidelight");
    return within(ms, channel.request<T>(method, params));
  };

  const changeHost = (patch: HostContext): void => {
    const changed = (host = { ...host, ...patch });
    // Each on its own, so that one that throws stops nothing else.
    for (const listener of listeners) queueMicrotask(() => listener(changed));
  };

  const reportSelection = (selection: unknown): unknown => wantsSelection && notify("selection-changed", { selection });

  if (typeof document === "object" && parent !== window) {
    const registries = [((document as { modelContext?: ModelContext }).modelContext ??= tools), tools];
    watchFields();
    const handlers: Handlers = {
      // A call that comes before the handshake was meant for the page that this one replaced.
      ...toolHandlers(() => (host ? registries : [])),
      "ui/identify": () => ({ documentId }),
      "ui/notifications/host-context-changed": changeHost,
      "ui/get-context": async () => {
        const context = { title: document.title, summary: visibleText() };
        for (const read of readers) Object.assign(context, await read());
        return { context };
      },
      "ui/element-at": ({ x, y }: Rect) => {
        const own = hitTest.elementAt?.(x, y);
        return { element: own === undefined ? elementAt(x, y) : own };
      },
      "ui/selection-query": ({ rect }: { rect: Rect }) => ({ items: hitTest.itemsIn?.(rect) ?? itemsIn(rect) }),
    };
    const opened = (channel = openChannel(address, handlers));

    // Hosts limit how often a document may say that its tools changed, so changes made together are one.
    let timer: ReturnType<typeof setTimeout>;
    const toolsChanged = (): void => {
      clearTimeout(timer);
      if (host) timer = setTimeout(() => notify("tools-changed", {}));
    };
    for (const registry of registries) registry.addEventListener?.("toolchange", toolsChanged);

    // Once the page's own scripts have run, so that the first list of tools is the whole list.
    const parsed = new Promise((done) =>
      document.readyState === "loading" ? addEventListener("DOMContentLoaded", done) : done(0),
    );
    const shakeHands = async (): Promise<boolean> => {
      changeHost((await opened.request<Welcome>("ui/initialize", hello())).hostContext);
      watchSelection(reportSelection);
      return true;
    };
    ready = parsed.then(() => within(HANDSHAKE_MS, shakeHands())).catch(() => false);
  }

  return {
    ready,
    addContext: (read) => addTo(readers, read),
    addTool(tool) {
      const registration = new AbortController();
      void tools.registerTool(tool, registration);
      return () => registration.abort();
    },
    onHost(listener) {
      if (host) listener(host);
      return addTo(listeners, listener);
    },
    setHitTest: (test) => void (hitTest = test),
    watchSelection(on) {
      if (!on) reportSelection(null);
      wantsSelection = on;
    },
    openChat: (prompt) => ask("ui/open-chat", { prompt }).then(Boolean, () => false),
    download: async (name, content) =>
      void (await ask("ui/download-file", await downloadParams(name, content), DOWNLOAD_MS)),
    reportError: (error) => void ready.then(() => notify("error", { message: messageOf(error).slice(0, 500) })),
    token: keepToken(async () => {
      // Declared only now, by shaking hands again, so that a page that never asks is never told who is looking.
      const isFirst = !capabilities.auth;
      capabilities.auth = true;
      const given = isFirst ? (await ask<Welcome>("ui/initialize", hello())).auth : undefined;
      return (given ?? (await ask<{ token: string }>("ui/request-auth-token", {}))).token;
    }),
  };
}
