import { randomUUID } from "node:crypto";
import type { BrowserTask, FromDevice, Pairing, StepOutcome, ToDevice } from "../../client/src/generated/protocol.ts";
import { BareWebSocket } from "./webSocket.ts";
import type { World } from "./world.ts";

const NAME = "Soak browser";
const SHOP = "https://shop.example.com";
const RECONNECT_MS = 50;

/** A paired browser. Like the extension, it finishes a step while it is cut off, and replies on its next connection. */
export class Device {
  private socket?: BareWebSocket;
  private isReady = false;
  private isWanted = false;
  private credential?: string;
  /** The tasks that it has yet to reply to, with the outcomes of those that have ended. */
  private readonly running = new Map<string, StepOutcome | undefined>();

  constructor(private readonly world: World) {}

  /** Pairs, the first time. */
  async connect(): Promise<void> {
    const { rest, witness } = this.world;
    const pairing = this.credential ? undefined : await rest.json<Pairing>("POST", "/api/devices/pairing");
    this.isWanted = true;
    this.open(pairing?.code);
    await witness.until(
      () => "the browser to connect",
      () => this.isReady,
    );
  }

  disconnect(): void {
    this.isWanted = this.isReady = false;
    this.socket?.close();
  }

  private open(code = ""): void {
    const socket = (this.socket = new BareWebSocket(this.world, "device"));
    socket.onopen = () => {
      const [credential, settings] = [this.credential, { name: NAME, paused: false }];
      if (credential) this.send({ type: "auth", version: 1, credential, settings, running: [...this.running.keys()] });
      else this.send({ type: "pair", version: 1, code, installId: randomUUID(), name: NAME });
    };
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data) as ToDevice);
    socket.onclose = () => {
      if (this.socket !== socket) return;
      this.isReady = false;
      setTimeout(() => this.isWanted && this.socket === socket && this.open(code), RECONNECT_MS);
    };
  }

  private receive(frame: ToDevice): void {
    if (frame.type === "paired") this.credential = frame.credential;
    if (frame.type === "task") this.run(frame.task);
    if (frame.type === "error") this.world.witness.note(`the browser was told ${JSON.stringify(frame.error)}`);
    if (frame.type === "ready") this.isReady = true;
    this.flush();
  }

  /** Each step types the name of its effect into a field. */
  private run({ id, step, binding }: BrowserTask): void {
    if (step.type !== "fill_field") throw new Error(`Nobody planned the step ${step.type}.`);
    const target = { origin: SHOP, url: `${SHOP}/order`, element: 'textbox "Note"', binding: id };
    this.running.set(id, binding ? undefined : { kind: "inspected", target });
    if (!binding) return;
    this.world.effects.happen(step.value, () => {
      this.running.set(id, { kind: "done", text: "Filled" });
      this.flush();
    });
  }

  private flush(): void {
    for (const [taskId, outcome] of this.running) {
      if (!outcome || !this.isReady) continue;
      this.send({ type: "reply", taskId, outcome });
      this.running.delete(taskId);
    }
  }

  private send(frame: FromDevice): void {
    this.socket?.send(JSON.stringify(frame));
  }
}
