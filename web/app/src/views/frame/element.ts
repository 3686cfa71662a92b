import type { Session } from "@sidelight/client";
import type { Launch } from "@sidelight/frames/dialect";
import { api, newClientId } from "../../api";
import { type Channel, openChannel } from "./channel";
import { framesHaveOrigins } from "./probe";

export interface FrameSpec {
  session: Session;
  threadId: string;
  /** Left out for a preview. */
  viewId?: string;
  title: string;
  launch: Omit<Launch, "hostOrigin" | "nonce">;
}

export interface SandboxedFrame {
  /** Not yet in the document. It loads once it is, and again if it is ever moved. */
  element: HTMLIFrameElement;
  channel: Channel;
}

/** Asks the server for a signed address, and makes the sandboxed iframe for it. */
export async function createFrame({ session, threadId, viewId, title, launch }: FrameSpec): Promise<SandboxedFrame> {
  const opaque = !(await framesHaveOrigins(session.frameProbeUrl));
  const { url, origin } = await api.createFrame(threadId, { viewId, opaque });
  const address = new URL(url, document.baseURI);
  const hasOwnOrigin = origin === address.origin && address.hostname !== location.hostname;
  const nonce = newClientId();

  const element = document.createElement("iframe");
  element.sandbox.value = `allow-scripts allow-forms${hasOwnOrigin ? " allow-same-origin" : ""}`;
  // Pages offer "Copy" buttons. Browsers still ask for a click.
  element.allow = "clipboard-write *";
  element.referrerPolicy = "no-referrer";
  element.title = title;
  element.name = JSON.stringify({ ...launch, hostOrigin: location.origin, nonce } satisfies Launch);
  element.src = address.href;

  const messagesPerSecond = session.limits.frameMessagesPerSecond;
  return {
    element,
    channel: openChannel(element, { origin: hasOwnOrigin ? origin : "null", nonce, messagesPerSecond }),
  };
}

/** Whether the person has just clicked or typed in this frame. A frame cannot claim that by a message. */
export function hasGesture(element: HTMLIFrameElement): boolean {
  return document.activeElement === element && (navigator.userActivation?.isActive ?? true);
}
