import { type Readable, Store, type Switches } from "@sidelight/client";
import { api, describeError } from "../api";
import { connection } from "../session/connection";
import { recall, remember } from "../storage";

const NONE: Switches = { sources: {}, tools: {}, appCalls: {} };
const READ: Partial<Switches> = {};
const EARLY_KEY = "switches";

export interface SwitchesState {
  value?: Switches;
  /** Why the last read or change failed. */
  problem?: string;
}

export interface ThreadSwitches {
  readonly state: Readable<SwitchesState>;
  reload: () => void;
  change: (changes: Partial<Switches>) => void;
}

/** Those of the thread that the next message will start. Like its draft, they survive a reload. */
const early = new Store<{ value: Switches }>({ value: { ...NONE, ...recallEarly() } });
early.subscribe(() => remember("sessionStorage", EARLY_KEY, JSON.stringify(early.get().value)));

const earlySwitches: ThreadSwitches = {
  state: early,
  reload: () => undefined,
  change: (changes) => early.update(({ value }) => ({ value: merged(value, changes) })),
};

/** A change shows at once, and goes back if the server does not take it. */
class StoredSwitches implements ThreadSwitches {
  readonly state = new Store<SwitchesState>({});
  #stored: Switches | undefined;
  #unsent: Partial<Switches>[] = [];
  /** One at a time, so that the last click wins. */
  #requests = Promise.resolve();

  constructor(private readonly threadId: string) {}

  readonly reload = (): void => this.#request(READ, () => api.switches(this.threadId));

  readonly change = (changes: Partial<Switches>): void =>
    this.#request(changes, () => api.changeSwitches(this.threadId, { ...NONE, ...changes }));

  #request(changes: Partial<Switches>, send: () => Promise<Switches>): void {
    this.#unsent.push(changes);
    this.#show(undefined);
    this.#requests = this.#requests.then(async () => {
      let { problem } = this.state.get();
      try {
        this.#stored = await send();
      } catch (error) {
        problem = (changes === READ ? "" : "The change was not saved. ") + describeError(error);
      }
      this.#unsent.shift();
      this.#show(problem);
    });
  }

  #show(problem: string | undefined): void {
    this.state.set({ value: this.#stored && this.#unsent.reduce(merged, this.#stored), problem });
  }
}

const byThread = new Map<string, ThreadSwitches>();

connection.onFrame((frame) => {
  if (frame.type === "switchesChanged") byThread.get(frame.threadId)?.reload();
});

export function switchesOf(threadId: string | undefined): ThreadSwitches {
  if (threadId === undefined) return earlySwitches;
  const switches = byThread.get(threadId) ?? new StoredSwitches(threadId);
  byThread.set(threadId, switches);
  return switches;
}

export function isOff(choices: Switches["tools"] | undefined, name: string): boolean {
  return choices?.[name] === false;
}

export async function copyEarlySwitches(threadId: string): Promise<void> {
  const { value } = early.get();
  if (Object.values(value).some((choices) => Object.keys(choices).length > 0))
    await api.changeSwitches(threadId, value);
}

export function forgetEarlySwitches(): void {
  early.set({ value: NONE });
}

function recallEarly(): Partial<Switches> {
  return JSON.parse(recall("sessionStorage", EARLY_KEY) ?? "{}") as Partial<Switches>;
}

function merged(switches: Switches, changes: Partial<Switches>): Switches {
  const kind = (name: keyof Switches): Switches["tools"] =>
    Object.fromEntries(Object.entries({ ...switches[name], ...changes[name] }).filter(([, on]) => on !== null));
  return { sources: kind("sources"), tools: kind("tools"), appCalls: kind("appCalls") };
}
