// The two kinds of socket, each brought to the point where a case can send its input.

import type { Pairing, ServerFrame, ToDevice } from "../../client/src/generated/protocol.ts";
import { between } from "./pieces.ts";
import type { Rig } from "./Rig.ts";
import { Wire } from "./Wire.ts";

export type Tab = Wire<ServerFrame>;
export type Device = Wire<ToDevice>;

/** Nothing fetches it: the tab's socket answers for the app. */
export const MINI_APP = '[apps.plan]\nname = "Plan"\nurl = "http://plan.localhost"\n';

export async function openTab(rig: Rig): Promise<Tab> {
  const tab = await Wire.open<ServerFrame>(`${rig.server.url}/api/socket`, rig.credential);
  tab.send({ type: "hello", version: 1, capabilities: ["surfaces"] });
  await tab.next("welcome");
  return tab;
}

/** A tab whose mini app offers `plan_read`. */
export async function openMiniApp(rig: Rig): Promise<Tab> {
  const [tab, { threadId }] = [await openTab(rig), rig];
  const tools = [{ name: "read", description: "Reads the plan" }];
  tab.send({ type: "subscribe", threadId, after: 0 });
  tab.send({ type: "miniAppOffer", threadId, surfaceId: "app:plan:1", tools });
  tab.send({ type: "ping" });
  await tab.next("heartbeat");
  return tab;
}

/** The frame that answers the mini app's next call with this JSON. */
export async function replyOfApp(tab: Tab, result: Iterable<string>): Promise<Iterable<string>> {
  const { requestId } = await tab.next("request");
  const reply = '{"kind":"called","outcome":{"kind":"result","result":';
  return between(`{"type":"reply","requestId":"${requestId}","reply":${reply}`, result, "}}}");
}

export function openDeviceSocket(rig: Rig): Promise<Device> {
  return Wire.open(`${rig.server.url}/api/devices/socket`, {});
}

export async function pairDevice(rig: Rig): Promise<Device> {
  const { code } = await rig.server.api<Pairing>("POST", "/api/devices/pairing");
  const device = await openDeviceSocket(rig);
  device.send({ type: "pair", version: 1, code, installId: "limits", name: "Laptop" });
  await device.next("ready");
  return device;
}

/** The frame that answers the device's next task with these further fields. */
export async function replyOfDevice(device: Device, fields: Iterable<string> = []): Promise<Iterable<string>> {
  const { task } = await device.next("task");
  return between(`{"type":"reply","taskId":"${task.id}","outcome":{"kind":"done","text":"Seen"`, fields, "}}");
}

/** The arguments of `browser_action`, for steps that need no approval. */
export function browserSteps(count: number, type = "list_tabs"): string[] {
  const action = { type: "sequence", steps: Array<object>(count).fill({ type }) };
  return [JSON.stringify({ actionSummary: "Look at the tabs", action })];
}
