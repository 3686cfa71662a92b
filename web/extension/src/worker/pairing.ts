// Pairing and unpairing, each on a socket of its own.
import type { DeviceSettings, FromDevice, ToDevice } from "@sidelight/client";
import type { PairingCode } from "../pairingCode";
import type { Pairing } from "./Connection";
import { readFrame, SOCKET_VERSION, socketUrl } from "./frames";

const PATIENCE_MS = 10_000;

/** Resolves when the socket closes, with all that the server said. `hear` may answer, or close it. */
function converse(
  chatUrl: string,
  first: FromDevice,
  hear: (frame: ToDevice, socket: WebSocket) => void,
): Promise<ToDevice[]> {
  return new Promise((resolve) => {
    const heard: ToDevice[] = [];
    const socket = new WebSocket(socketUrl(chatUrl));
    const timer = setTimeout(end, PATIENCE_MS);
    function end(): void {
      clearTimeout(timer);
      socket.close();
      resolve(heard);
    }
    socket.onopen = () => socket.send(JSON.stringify(first));
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      const frame = readFrame(data);
      if (!frame) return;
      heard.push(frame);
      hear(frame, socket);
    };
  });
}

/** Rejects with a sentence for the person. */
export async function pair(
  { code, chatUrl }: PairingCode,
  installId: string,
  name: string,
): Promise<{ credential: string; wasPaused: boolean }> {
  const heard = await converse(
    chatUrl,
    { type: "pair", version: SOCKET_VERSION, code, installId, name },
    (frame, socket) => {
      if (frame.type === "ready") socket.close();
    },
  );
  const credential = heard.find((frame) => frame.type === "paired")?.credential;
  const device = heard.find((frame) => frame.type === "ready")?.device;
  if (credential && device) return { credential, wasPaused: device.state === "paused" };
  const refusal = heard.find((frame) => frame.type === "error")?.error.message;
  throw new Error(
    refusal ?? `Sidelight cannot be reached at ${chatUrl}. Check that this browser can open that address.`,
  );
}

/** Whether the server has forgotten this browser. */
export async function unpair({ chatUrl, credential }: Pairing, settings: DeviceSettings): Promise<boolean> {
  const auth: FromDevice = { type: "auth", version: SOCKET_VERSION, credential, settings, running: [] };
  const heard = await converse(chatUrl, auth, (frame, socket) => {
    if (frame.type === "ready") socket.send(JSON.stringify({ type: "unpair" } satisfies FromDevice));
  });
  return heard.some((frame) => frame.type === "error" && frame.error.code === "unknown_device");
}
