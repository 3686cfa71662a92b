import type { DeviceSettings, FromDevice, StepOutcome, ToDevice } from "@sidelight/client";
import type { Link } from "../view";
import { readFrame, SOCKET_VERSION, socketUrl } from "./frames";

/** Chrome stops a worker after 30 s with no data frame. Protocol pings do not count. */
const PING_MS = 20_000;
/** Two pings unanswered. It is measured by the wall clock, which goes on while the machine sleeps. */
const SILENCE_MS = 45_000;
const SIGN_IN_MS = 10_000;
const PROBE_MS = 3_000;
const FIRST_RETRY_MS = 500;
/** Shorter than the server waits for a browser that is away. */
const LONGEST_RETRY_MS = 8_000;
/** After these, only the alarm tries. */
const TIMED_RETRIES = 40;

const UNREACHABLE = "The server cannot be reached.";

export interface Pairing {
  chatUrl: string;
  credential: string;
}

export interface ConnectionOwner {
  open(url: string): WebSocket;
  settings(): DeviceSettings;
  /** The ids of tasks that have no outcome yet. */
  running(): string[];
  maySleep(): boolean;
  onFrame(frame: ToDevice): void;
  onLink(link: Link): void;
  onRevoked(): void;
}

/** The socket of one pairing. It starts asleep, and once woken it tries until the server ends a session. */
export class Connection {
  #link: Link = { state: "asleep" };
  #socket: WebSocket | undefined;
  #heardAt = 0;
  #failures = 0;
  #stopped = false;
  #sessionEnded = false;
  #sentSettings = "";
  #pinger: ReturnType<typeof setInterval> | undefined;
  /** With a socket, the wait for an answer. Without, the wait to try again. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** One for each ping on its way. A pong proves that the server has read all that came before its ping. */
  #afterPongs: ((() => void) | undefined)[] = [];
  readonly #unconfirmedReplies = new Map<string, StepOutcome>();
  readonly #pairing: Pairing;
  readonly #owner: ConnectionOwner;

  constructor(pairing: Pairing, owner: ConnectionOwner) {
    this.#pairing = pairing;
    this.#owner = owner;
  }

  get link(): Link {
    return this.#link;
  }

  /** Connects now, unless it has a socket that is alive. */
  wake(): void {
    if (this.#stopped) return;
    this.#dropIfSilent();
    if (!this.#socket) this.#dial();
  }

  /** The server pushes only when it has no socket, so one that looks open must prove itself. */
  wakeByPush(): void {
    this.wake();
    if (this.#link.state !== "connected") return;
    this.#ping();
    this.#setTimer(PROBE_MS, () => this.#lose("The server stopped answering."));
  }

  /** Dropped unless it is connected. */
  send(frame: FromDevice): void {
    if (this.#link.state === "connected") this.#socket?.send(JSON.stringify(frame));
  }

  /** Kept, and sent on each new socket, until the server is known to have it. */
  reply(taskId: string, outcome: StepOutcome): void {
    this.#unconfirmedReplies.set(taskId, outcome);
    this.send({ type: "reply", taskId, outcome });
    this.#ping(() => this.#unconfirmedReplies.delete(taskId));
  }

  /** Tells the server, connecting if need be, and sleeps if that is now allowed. */
  settingsChanged(): void {
    this.wake();
    this.#sendSettings();
    this.#ping();
  }

  stop(): void {
    this.#stopped = true;
    this.#close();
  }

  #dial(): void {
    const socket = this.#owner.open(socketUrl(this.#pairing.chatUrl));
    this.#socket = socket;
    this.#heardAt = Date.now();
    this.#setTimer(SIGN_IN_MS, () => this.#lose("The server did not answer."));
    socket.onopen = () => this.#signIn(socket);
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => this.#lose(this.#link.state === "connected" ? "The connection was lost." : UNREACHABLE);
    // While it retries, the reason stays on show.
    if (this.#link.state === "asleep") this.#setLink({ state: "connecting" });
  }

  #signIn(socket: WebSocket): void {
    const settings = this.#owner.settings();
    const running = [...this.#owner.running(), ...this.#unconfirmedReplies.keys()];
    const { credential } = this.#pairing;
    this.#sentSettings = JSON.stringify(settings);
    socket.send(
      JSON.stringify({ type: "auth", version: SOCKET_VERSION, credential, settings, running } satisfies FromDevice),
    );
  }

  #receive(data: unknown): void {
    // A task that lay in the socket while the machine slept is long overdue.
    if (this.#dropIfSilent()) return;
    this.#heardAt = Date.now();
    const frame = readFrame(data);
    if (!frame) return;
    if (frame.type === "error") return this.#refused(frame.error);
    if (frame.type === "ready" && this.#link.state !== "connected") this.#begin();
    if (this.#link.state !== "connected") return;

    clearTimeout(this.#timer);
    if (frame.type === "pong") {
      this.#afterPongs.shift()?.();
      return this.#sleepIfIdle();
    }
    if (frame.type === "cancel") this.#unconfirmedReplies.delete(frame.id);
    else this.#sessionEnded = frame.type === "sessionEnd";
    this.#owner.onFrame(frame);
    if (frame.type === "sessionEnd" && this.#owner.maySleep()) this.#ping();
  }

  #begin(): void {
    this.#failures = 0;
    this.#pinger = setInterval(() => this.#dropIfSilent() || this.#ping(), PING_MS);
    this.#setLink({ state: "connected" });
    this.#sendSettings();
    for (const [taskId, outcome] of this.#unconfirmedReplies) this.reply(taskId, outcome);
  }

  #refused({ code, message }: { code: string; message: string }): void {
    if (code === "unknown_device") {
      this.stop();
      return this.#owner.onRevoked();
    }
    // Trying again soon would not help, and two copies of one profile would push each other out.
    if (code === "replaced" || code === "unsupported_version") this.#failures = TIMED_RETRIES;
    this.#lose(code === "replaced" ? "A copy of this browser's profile has taken its place." : message);
  }

  #sendSettings(): void {
    const settings = this.#owner.settings();
    if (this.#link.state !== "connected" || JSON.stringify(settings) === this.#sentSettings) return;
    this.#sentSettings = JSON.stringify(settings);
    this.send({ type: "update", settings });
  }

  #ping(afterPong?: () => void): void {
    if (this.#link.state !== "connected") return;
    this.#afterPongs.push(afterPong);
    this.send({ type: "ping" });
  }

  /** Only once the server has read everything: it cannot wake a browser whose subscription it lacks. */
  #sleepIfIdle(): void {
    const isIdle = this.#sessionEnded && this.#afterPongs.length === 0 && this.#owner.running().length === 0;
    if (!isIdle || !this.#owner.maySleep() || JSON.stringify(this.#owner.settings()) !== this.#sentSettings) return;
    this.#close();
    this.#setLink({ state: "asleep" });
  }

  #dropIfSilent(): boolean {
    const isSilent = this.#socket !== undefined && Date.now() - this.#heardAt > SILENCE_MS;
    if (isSilent) this.#lose("The server stopped answering.");
    return isSilent;
  }

  #lose(reason: string): void {
    this.#close();
    if (this.#failures < TIMED_RETRIES) {
      const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
      this.#setTimer(delay * (1 - Math.random() / 2), () => this.#dial());
    }
    this.#setLink({ state: "offline", reason });
  }

  #close(): void {
    clearTimeout(this.#timer);
    clearInterval(this.#pinger);
    this.#afterPongs = [];
    this.#sessionEnded = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #setTimer(ms: number, run: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(run, ms);
  }

  #setLink(link: Link): void {
    this.#link = link;
    this.#owner.onLink(link);
  }
}
