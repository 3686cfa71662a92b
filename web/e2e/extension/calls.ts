import { setTimeout } from "node:timers/promises";
import type {
  Ask,
  CallState,
  CallStep,
  Device,
  DeviceList,
  MessageAccepted,
  Thread,
  ToolPart,
  ToolResult,
} from "../../client/src/generated/protocol.ts";
import type { Server } from "../support/server.ts";

/** A `Stack` is one. */
export interface Host {
  server: Server;
}

export type ApprovalAsk = Extract<Ask, { kind: "approval" }>;
type Decision = "allow" | "deny";

export interface ActOptions {
  /** How to answer each approval. Without it they stay open. */
  answer?: Decision | ((approval: ApprovalAsk) => Decision | Promise<Decision>);
}

export interface Acted {
  state: CallState;
  /** All that a model would read. */
  text: string;
  steps: CallStep[];
  /** Every approval that opened. */
  approvals: ApprovalAsk[];
}

/** Polls for a truthy value. Unlike `expect.poll`, it works in hooks and outside Vitest. */
export async function until<T>(what: string, look: () => T | Promise<T>, seconds = 45): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await setTimeout(25)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited ${seconds} seconds for ${what}.`);
}

export async function newThread({ server }: Host): Promise<string> {
  return (await server.api<Thread>("POST", "/api/threads", {})).id;
}

export function readThread({ server }: Host, threadId: string): Promise<Thread> {
  return server.api<Thread>("GET", `/api/threads/${threadId}`);
}

export async function devices({ server }: Host): Promise<Device[]> {
  return (await server.api<DeviceList>("GET", "/api/devices")).devices;
}

/** Lets ordinary clicks and typing go unasked there. */
export async function allowSite({ server }: Host, site: string): Promise<void> {
  await server.api("POST", "/api/allowances", { site });
}

export function openAsk(host: Host, threadId: string): Promise<Ask> {
  return until("an ask", async () => (await readThread(host, threadId)).asks[0]);
}

export async function answerAsk({ server }: Host, ask: Ask, decision: Decision): Promise<void> {
  await server.api("POST", `/api/asks/${ask.id}/answer`, { decision });
}

/** Runs `browser_action` by hand, to its end. A list of steps is a sequence. */
export async function act(
  host: Host,
  threadId: string,
  action: object,
  summary?: string,
  options?: ActOptions,
): Promise<Acted> {
  return outcome(host, threadId, await begin(host, threadId, action, summary), options);
}

/** Gives the id of the call's message. */
export async function begin({ server }: Host, threadId: string, action: object, summary?: string): Promise<string> {
  const call = { name: "browser_action", arguments: browserArguments(action, summary) };
  return (await server.api<MessageAccepted>("POST", `/api/threads/${threadId}/calls`, call)).messageId;
}

export function browserArguments(action: object, actionSummary = "Use the page"): Record<string, unknown> {
  return { actionSummary, action: Array.isArray(action) ? { type: "sequence", steps: action } : action };
}

export async function outcome(
  host: Host,
  threadId: string,
  messageId: string,
  { answer }: ActOptions = {},
): Promise<Acted> {
  const approvals: ApprovalAsk[] = [];
  const call = await until("the call to end", async () => {
    const { asks, messages } = await host.server.api<Thread>("GET", `/api/threads/${threadId}?limit=3`);
    const message = messages.find(({ id }) => id === messageId);
    const call = message?.parts.find((part) => part.kind === "tool");
    for (const ask of asks) {
      if (ask.kind !== "approval" || ask.callId !== call?.id || approvals.some(({ id }) => id === ask.id)) continue;
      approvals.push(ask);
      if (answer) await answerAsk(host, ask, typeof answer === "string" ? answer : await answer(ask));
    }
    return call?.result && !message?.open ? call : undefined;
  });
  return { state: call.state, text: await wholeText(host, threadId, call), steps: call.steps?.list ?? [], approvals };
}

async function wholeText({ server }: Host, threadId: string, { result }: ToolPart): Promise<string> {
  if (!result?.full) return result?.text ?? "";
  const { content } = await server.api<ToolResult>("GET", `/api/threads/${threadId}/blobs/${result.full.hash}`);
  return content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
}

/** The reference that follows `name` in an outline, or in what `find` gave. */
export function refOf(text: string, name: string): string {
  const lines = text.split("\n").filter((line) => line.includes(name));
  const [ref] = lines.flatMap((line) => /\[([a-z]+\d+)\]/.exec(line.slice(line.indexOf(name)))?.[1] ?? []);
  if (!ref) throw new Error(`No reference for ${name} in:\n${text}`);
  return ref;
}
