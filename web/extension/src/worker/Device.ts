import type { DeviceSettings, ToDevice } from "@sidelight/client";
import { NOT_A_CODE, readPairingCode } from "../pairingCode";
import { endSession, runStep } from "../steps";
import { type Link, type View, VIEW_KEY } from "../view";
import { drawAttention } from "./attention";
import { claimTask } from "./claims";
import { Connection, type Pairing } from "./Connection";
import { Grants } from "./Grants";
import { pair, unpair } from "./pairing";
import { Saved } from "./Saved";
import { Sleep } from "./Sleep";
import { Tasks } from "./Tasks";

/** It exists whenever there should be a socket, and brings a stopped worker back. */
const ALARM = "reconnect";
const ACTIVE_EVERY_MS = 30_000;
const LOG_LENGTH = 50;

/** This browser as one of the person's devices. It joins the parts, and shows their state. */
export class Device {
  readonly grants: Grants;
  readonly sleep: Sleep;
  readonly #tasks: Tasks;
  readonly #saved: Saved;
  #connection: Connection | undefined;
  #activeAt = 0;

  private constructor(saved: Saved, pushManager: PushManager) {
    this.#saved = saved;
    saved.onChange = () => void this.publish();
    this.sleep = new Sleep(saved, pushManager, () => this.#connection?.settingsChanged());
    this.grants = new Grants(saved, {
      answer: (id, granted) => this.#connection?.send({ type: "granted", id, granted }),
      onRemoved: (origin) => this.#tasks.grantRemoved(origin),
      onWantedChange: saved.onChange,
    });
    this.#tasks = new Tasks({
      runStep,
      endSession,
      claim: claimTask,
      judge: (url, task) => this.grants.judge(url, task.offLimits),
      isPaused: () => saved.values.paused,
      reply: (id, outcome) => this.#connection?.reply(id, outcome),
      log: (action) => void saved.change({ log: [action, ...saved.values.log].slice(0, LOG_LENGTH) }),
    });
  }

  static async start(pushManager: PushManager): Promise<Device> {
    const [saved, wasAwake] = await Promise.all([Saved.load(), chrome.alarms.get(ALARM)]);
    const device = new Device(saved, pushManager);
    await device.grants.followChrome();
    device.#prepareConnection();
    if (wasAwake || !device.sleep.isAllowed) device.wake();
    void device.publish();
    return device;
  }

  wake(): void {
    this.#connection?.wake();
  }

  wakeByPush(): void {
    this.#connection?.wakeByPush();
  }

  /** The person has come to this browser. That does not wake one that sleeps. */
  noteFocus(): void {
    if (this.#connection?.link.state === "asleep" || Date.now() - this.#activeAt < ACTIVE_EVERY_MS) return;
    this.#activeAt = Date.now();
    this.wake();
    this.#connection?.send({ type: "active" });
  }

  async pair(pasted: string): Promise<void> {
    const code = readPairingCode(pasted);
    if (!code) throw new Error(NOT_A_CODE);
    if (this.#connection) throw new Error("This browser is paired already. Unpair it first.");
    const { installId, name, chatUrl } = this.#saved.values;
    const { credential, wasPaused } = await pair(code, installId, name);
    // What one server was granted, another is not.
    if (code.chatUrl !== chatUrl) await this.grants.removeAll();
    const written = this.#saved.change({
      chatUrl: code.chatUrl,
      credential,
      paused: wasPaused || this.#saved.values.paused,
    });
    this.#prepareConnection();
    this.wake();
    await written;
  }

  async unpair(): Promise<void> {
    const [pairing, settings] = [this.#pairing(), this.#settings()];
    await this.#forget();
    await Promise.all([this.#saved.change({ chatUrl: null, paused: false }), this.grants.removeAll()]);
    if (pairing && !(await unpair(pairing, settings))) {
      throw new Error("The server could not be told. Remove this browser in Sidelight's settings too.");
    }
  }

  async rename(typed: string): Promise<void> {
    const name = typed.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();
    if (!name) throw new Error("Give this browser a name.");
    await this.#saved.change({ name });
    this.#connection?.settingsChanged();
  }

  async pause(paused: boolean): Promise<void> {
    const written = this.#saved.change({ paused });
    if (paused) this.#tasks.stopAll("paused");
    this.#connection?.settingsChanged();
    await written;
  }

  clearLog(): Promise<void> {
    return this.#saved.change({ log: [] });
  }

  publish(): Promise<void> {
    const { chatUrl, credential, name, paused, sleeps, grants, log } = this.#saved.values;
    const view: View = {
      link: this.#connection?.link ?? { state: credential ? "connecting" : chatUrl ? "revoked" : "unpaired" },
      chatUrl: chatUrl ?? undefined,
      name,
      paused,
      sleeps,
      subscribing: this.sleep.isSubscribing,
      pushProblem: this.sleep.problem,
      wanted: this.grants.wanted,
      grants,
      log,
    };
    drawAttention(view);
    return chrome.storage.session.set({ [VIEW_KEY]: view });
  }

  #pairing(): Pairing | undefined {
    const { chatUrl, credential } = this.#saved.values;
    return chatUrl && credential ? { chatUrl, credential } : undefined;
  }

  #settings(): DeviceSettings {
    const { name, paused, push } = this.#saved.values;
    return { name, paused, push: push ?? undefined };
  }

  #prepareConnection(): void {
    const pairing = this.#pairing();
    this.#connection?.stop();
    this.#connection =
      pairing &&
      new Connection(pairing, {
        open: (url) => new WebSocket(url),
        settings: () => this.#settings(),
        running: () => this.#tasks.ids(),
        maySleep: () => this.sleep.isAllowed,
        onFrame: (frame) => this.#hear(frame),
        onLink: (link) => this.#follow(link),
        onRevoked: () => void this.#forget(),
      });
  }

  #hear(frame: ToDevice): void {
    switch (frame.type) {
      case "ready":
        void this.#saved.change({ vapidKey: frame.vapidKey });
        return void this.sleep.renew();
      case "task":
        return this.#tasks.take(frame.task);
      case "grantWanted":
        return this.grants.want({ id: frame.id, origin: frame.origin, summary: frame.summary });
      case "cancel":
        this.#tasks.cancel(frame.id);
        return this.grants.withdraw(frame.id);
      case "sessionEnd":
        return this.#tasks.endSession();
    }
  }

  #follow({ state }: Link): void {
    if (state === "connecting") void chrome.alarms.create(ALARM, { periodInMinutes: 0.5 });
    if (state === "asleep") void chrome.alarms.clear(ALARM);
    if (state === "offline") {
      this.#tasks.connectionLost();
      // The server asks again for those that are still open.
      this.grants.withdrawAll();
    }
    void this.publish();
  }

  async #forget(): Promise<void> {
    this.#connection?.stop();
    this.#connection = undefined;
    this.#tasks.stopAll("cancelled");
    const written = this.#saved.change({ credential: null, vapidKey: null });
    this.grants.withdrawAll();
    await Promise.all([written, this.sleep.turn(false), chrome.alarms.clear(ALARM)]);
  }
}
