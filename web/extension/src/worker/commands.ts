import { readSite } from "../sites";
import type { Answer, Command } from "../view";
import type { Device } from "./Device";
import { permissionFor } from "./Grants";

/** A content script has the extension's id too, but the origin of its page. */
export function isOwnPage(sender: chrome.runtime.MessageSender): boolean {
  return sender.id === chrome.runtime.id && sender.origin === location.origin;
}

export async function answer(command: Command, starting: Promise<Device>): Promise<Answer> {
  try {
    await obey(command, starting);
    await (await starting).publish();
    return {};
  } catch (error) {
    return { problem: error instanceof Error ? error.message : String(error) };
  }
}

async function obey(command: Command, starting: Promise<Device>): Promise<void> {
  if (command.type === "grant") return grant(command.site, starting);
  const device = await starting;
  switch (command.type) {
    case "wake":
      return device.wake();
    case "pair":
      return device.pair(command.code);
    case "unpair":
      return device.unpair();
    case "rename":
      return device.rename(command.name);
    case "pause":
      return device.pause(command.on);
    case "sleep":
      device.wake();
      return device.sleep.turn(command.on);
    case "refuse":
      return device.grants.refuse(command.origin);
    case "removeGrant":
      return device.grants.remove(command.origin);
    case "clearLog":
      return device.clearLog();
  }
}

/** The worker asks, since Chrome's dialog may close the popup. It asks before any await, or the click's gesture is lost. */
async function grant(site: string, starting: Promise<Device>): Promise<void> {
  const origin = readSite(site);
  if (!origin) throw new Error("Write one site, such as example.com or http://localhost:3000.");
  if (!(await chrome.permissions.request(permissionFor(origin))))
    throw new Error(`${origin} was not allowed in Chrome’s own dialog.`);
  await (await starting).grants.add(origin);
}
