import type { DeviceState, HostRule, ToDevice } from "@sidelight/client";
import { readSite } from "../sites";

export const SOCKET_VERSION = 1;

const STATES: DeviceState[] = ["connected", "asleep", "offline", "paused"];

export function socketUrl(chatUrl: string): string {
  return `${chatUrl.replace(/^http/, "ws")}api/devices/socket`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for a frame that is malformed or of an unknown type. A task's step is left for `readStep`. */
export function readFrame(data: unknown): ToDevice | undefined {
  try {
    const frame: unknown = typeof data === "string" ? JSON.parse(data) : undefined;
    return isObject(frame) && isWellFormed(frame) ? (frame as ToDevice) : undefined;
  } catch {
    return undefined;
  }
}

function isWellFormed(frame: Record<string, unknown>): boolean {
  switch (frame.type) {
    case "paired":
      return hasTexts(frame, "credential");
    case "ready":
      return hasTexts(frame, "vapidKey") && isDevice(frame.device);
    case "task":
      return isTask(frame.task);
    case "grantWanted":
      return hasTexts(frame, "id", "origin", "summary") && readSite(String(frame.origin)) === frame.origin;
    case "cancel":
      return hasTexts(frame, "id");
    case "error":
      return hasTexts(frame.error, "code", "message");
    default:
      return frame.type === "sessionEnd" || frame.type === "pong";
  }
}

function hasTexts(value: unknown, ...names: string[]): boolean {
  return isObject(value) && names.every((name) => typeof value[name] === "string");
}

function isDevice(device: unknown): boolean {
  return (
    isObject(device) &&
    hasTexts(device, "id", "name") &&
    STATES.some((state) => state === device.state) &&
    [device.pairedAt, device.lastSeenAt].every(Number.isFinite)
  );
}

function isTask(task: unknown): boolean {
  return (
    isObject(task) &&
    hasTexts(task, "id", "threadId", "summary") &&
    (task.binding === undefined || typeof task.binding === "string") &&
    Number.isFinite(task.timeLeftMs) &&
    Array.isArray(task.offLimits) &&
    task.offLimits.every(isHostRule)
  );
}

function isHostRule(rule: unknown): rule is HostRule {
  return (
    isObject(rule) &&
    typeof rule.host === "string" &&
    typeof rule.subdomains === "boolean" &&
    (rule.port === undefined || Number.isFinite(rule.port))
  );
}
