import type { AppPermission, Frame, Session } from "@sidelight/client";
import type { Launch } from "@sidelight/frames/dialect";
import { api, newClientId } from "../../api";
import type { Gate } from "./channel";
import { framesHaveOrigins } from "./probe";

const FEATURES: Record<AppPermission, string> = {
  camera: "camera",
  microphone: "microphone",
  geolocation: "geolocation",
  clipboardWrite: "clipboard-write",
};

export interface FrameSpec {
  session: Session;
  address: Frame;
  title: string;
  launch: Omit<Launch, "hostOrigin" | "nonce">;
}

export interface SandboxedFrame {
  /** Not yet in the document. It loads once it is, and again if it is ever moved. */
  element: HTMLIFrameElement;
  gate: Gate;
}

/** Asks the server for a signed address. With no view, it is that of a preview. */
export async function frameAddress(session: Session, threadId: string, viewId?: string): Promise<Frame> {
  return api.createFrame(threadId, { viewId, opaque: !(await framesHaveOrigins(session.frameProbeUrl)) });
}

export function createFrame({ session, address: { url, origin, app }, title, launch }: FrameSpec): SandboxedFrame {
  const address = new URL(url, document.baseURI);
  const hasOwnOrigin = origin === address.origin && address.hostname !== location.hostname;
  const nonce = newClientId();
  // Views offer "Copy" buttons. Browsers still ask for a click.
  const permissions = app?.manifest.permissions ?? ["clipboardWrite"];

  const element = document.createElement("iframe");
  element.sandbox.value = `allow-scripts allow-forms${hasOwnOrigin ? " allow-same-origin" : ""}`;
  element.allow = permissions.map((permission) => FEATURES[permission] + (hasOwnOrigin ? "" : " *")).join("; ");
  element.referrerPolicy = "no-referrer";
  element.title = title;
  element.name = JSON.stringify({ ...launch, hostOrigin: location.origin, nonce } satisfies Launch);
  element.src = address.href;

  const messagesPerSecond = session.limits.frameMessagesPerSecond;
  return { element, gate: { origin: hasOwnOrigin ? origin : "null", nonce, messagesPerSecond } };
}

/** Whether the person has just clicked or typed in this frame. A frame cannot claim that by a message. */
export function hasGesture(element: HTMLIFrameElement): boolean {
  return document.activeElement === element && (navigator.userActivation?.isActive ?? true);
}
