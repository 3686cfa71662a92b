import type { Verdict } from "../guard.ts";
import type { Api, Reply, Request } from "../page/api.ts";
import { StepError } from "../page/error.ts";
import type { FrameSlot } from "../page/excerpt.ts";
import { lettersOf } from "./letters.ts";
import { isWebUrl, originOf, PATIENCE_MS, type Run } from "./Run.ts";

const MOST_FRAMES = 100;
const GREETING_MS = 2000;

type Answer<Name extends keyof Api> = Promise<Awaited<ReturnType<Api[Name]>>>;

/** The document is no longer in its frame. */
export class DocumentIsGone extends StepError {
  constructor() {
    super("The page changed during the step. Look at it again.");
  }
}

/** Runs in the page. */
function forward(request: string): Promise<string> | false {
  const serve = Reflect.get(globalThis, Symbol.for("sidelight.page")) as
    ((json: string) => Promise<string>) | undefined;
  return serve?.(request) ?? false;
}

/** One document in one frame. Whatever is asked of it reaches that document or none. */
export class Frame {
  readonly children: Frame[] = [];
  #introduced?: Promise<unknown>;

  private constructor(
    readonly run: Run,
    readonly tabId: number,
    readonly id: number,
    readonly documentId: string,
    /** What it is judged by. */
    readonly url: string,
    readonly hasFailed: boolean,
    readonly parent?: Frame,
  ) {}

  /** The tab's top frame, with the others under it. Nothing, if the tab has no document yet. */
  static async top(run: Run, tabId: number): Promise<Frame | undefined> {
    const all = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
    const active = all.filter((frame) => frame.documentLifecycle === "active").sort((a, b) => a.frameId - b.frameId);
    const frames = new Map<number, Frame>();
    for (const { frameId, parentFrameId, documentId, url, errorOccurred } of active.slice(0, MOST_FRAMES)) {
      const parent = frames.get(parentFrameId);
      if (!parent && frameId !== 0) continue;
      const judged =
        parent && /^about:(blank|srcdoc)/.test(url) ? parent.url : parent ? url.replace(/^blob:/, "") : url;
      const frame = new Frame(run, tabId, frameId, documentId, judged, errorOccurred, parent);
      parent?.children.push(frame);
      frames.set(frameId, frame);
    }
    return frames.get(0);
  }

  get origin(): string {
    return originOf(this.url);
  }

  /** Itself, and then the frames that it is in. */
  get lineage(): Frame[] {
    return [this, ...(this.parent?.lineage ?? [])];
  }

  get top(): Frame {
    return this.parent?.top ?? this;
  }

  /** Itself, and all frames in it. */
  get family(): Frame[] {
    return [this, ...this.children.flatMap((child) => child.family)];
  }

  letters(): Promise<string> {
    return lettersOf(this.documentId);
  }

  verdict(): Promise<Verdict> {
    return this.run.judge(this.url);
  }

  /** Itself and the frames in it that may be read. What lies in an ungranted frame is not among them. */
  async grantedFamily(): Promise<Frame[]> {
    if ((await this.verdict()) !== "granted") return [];
    return [this, ...(await Promise.all(this.children.map((child) => child.grantedFamily()))).flat()];
  }

  call<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>): Answer<Name> {
    return this.callWithin(PATIENCE_MS, name, ...args);
  }

  async callWithin<Name extends keyof Api>(ms: number, name: Name, ...args: Parameters<Api[Name]>): Answer<Name> {
    await this.run.require(this.url);
    const request: Request = { name, args, origin: this.origin, expires: Date.now() + this.run.within(ms) };
    const reply = await this.run.inTab(this.tabId, () => this.#deliver(JSON.stringify(request)), ms);
    if ("message" in reply) throw new StepError(reply.message, reply.code);
    return reply.value as Awaited<ReturnType<Api[Name]>>;
  }

  /** Lets the parent learn which of its elements holds this frame. If that fails, it treats the frame as unknown. */
  async introduce(): Promise<void> {
    const greet = async (parent: Frame): Promise<void> => {
      const word = crypto.randomUUID();
      if ((await this.verdict()) !== "granted" || !(await parent.call("expectGreeting", this.id, word))) return;
      await this.callWithin(GREETING_MS, "greetParent", word);
      await parent.call("awaitGreeting", this.id);
    };
    if (this.parent) await (this.#introduced ??= greet(this.parent).catch(ignoreStepError));
  }

  async introduceChildren(): Promise<void> {
    await Promise.all(this.children.map((child) => child.introduce()));
  }

  /** The frame in each slot. One that is not granted is told by its address or its order, which is only a guess. */
  async childrenIn(slots: FrameSlot[]): Promise<(Frame | undefined)[]> {
    if (slots.length === 0) return [];
    await this.introduceChildren();
    const ids = await this.call(
      "frameIdsOf",
      slots.map(({ key }) => key),
    );
    const verdicts = await Promise.all(this.children.map((child) => child.verdict()));
    const strangers = this.children.filter(({ id }, index) => verdicts[index] !== "granted" && !ids.includes(id));
    const claim = (fits: (frame: Frame) => boolean): Frame | undefined => {
      const index = strangers.findIndex(fits);
      return index < 0 ? undefined : strangers.splice(index, 1)[0];
    };
    return slots
      .map((_, index) => this.children.find(({ id }) => id === ids[index]))
      .map((frame, index) => frame ?? claim(({ origin }) => origin === originOf(slots[index]?.src ?? "")))
      .map((frame) => frame ?? claim(({ url }) => isWebUrl(url)));
  }

  async isShown(): Promise<boolean> {
    if (!this.parent) return true;
    await this.introduce();
    return (await this.parent.call("showsFrame", this.id)) && this.parent.isShown();
  }

  async #deliver(request: string): Promise<Reply> {
    const place = { target: { tabId: this.tabId, documentIds: [this.documentId] }, injectImmediately: true };
    const ask = async (): Promise<string | false | undefined> =>
      (await chrome.scripting.executeScript({ ...place, func: forward, args: [request] }))[0]?.result;
    let reply;
    try {
      reply = await ask();
      if (reply === false) {
        await chrome.scripting.executeScript({ ...place, files: ["page.js"] });
        reply = await ask();
      }
    } catch (error) {
      // Chrome's own message can name the address that the frame has gone to.
      if (this.hasFailed && /error page/.test(String(error))) throw new StepError("The page did not load.");
      if (/Cannot access|cannot be scripted/.test(String(error))) {
        throw new StepError("Chrome does not let extensions read this page.");
      }
    }
    if (!reply) throw new DocumentIsGone();
    return JSON.parse(reply) as Reply;
  }
}

/** For work in a frame that the step can do without. */
export function ignoreStepError(error: unknown): undefined {
  if (error instanceof StepError) return undefined;
  throw error;
}
