import type { CallList, Message, MessageAccepted, NewThread, Thread } from "../../client/src/generated/protocol.ts";
import { checkCallsEnded, checkJob, difference, lossBetween } from "./checks.ts";
import type { EffectPlan } from "./effects.ts";
import { EventStream } from "./eventStream.ts";
import { answerTo, type Job, promptOf } from "./job.ts";
import { Person } from "./person.ts";
import type { Random } from "./random.ts";
import { Reader, Shown } from "./reader.ts";
import { Tab } from "./tab.ts";
import type { World } from "./world.ts";

export const PLACES = { chat: {}, "coding agent": { agent: "acp" }, "mini app": { appId: "plan" } } satisfies Record<
  string,
  NewThread
>;
export type Place = keyof typeof PLACES;

/** A new thread with a tab, an event stream and a person, from its first message until it has been checked. */
export class Visit {
  readonly tab: Tab;
  readonly stream: EventStream;
  readonly path: string;
  readonly isForAcp: boolean;
  private readonly shown = new Shown();
  private readonly person: Person;
  private readonly jobs: Job[] = [];
  private readonly followers: (Tab | EventStream)[] = [];
  private readonly appEffects: string[] = [];

  private constructor(
    readonly world: World,
    readonly random: Random,
    private readonly empty: Thread,
  ) {
    this.path = `/api/threads/${empty.id}`;
    this.isForAcp = empty.agent === "acp";
    this.person = new Person(world, random.fork(`person ${random.between(0, 1e9)}`));
    this.tab = new Tab(world, new Reader("the tab", empty, this.shown, world.witness));
    this.followers.push(this.tab);
    this.stream = this.follow("the event stream");
    this.stream.reader.onChange = ({ asks }) => {
      const job = this.jobs.at(-1);
      if (job) for (const ask of asks) this.person.notice(ask, job);
    };
  }

  /** Runs `work` in a new thread, and then checks that thread. */
  static async pay<T>(world: World, random: Random, place: Place, work: (visit: Visit) => Promise<T>): Promise<T> {
    const visit = new Visit(world, random, await world.rest.json<Thread>("POST", "/api/threads", PLACES[place]));
    try {
      const result = await work(visit);
      const thread = await visit.check();
      visit.leave();
      await world.archive.add(thread, random.oneIn(4));
      return result;
    } finally {
      visit.leave();
    }
  }

  /** One more reader, from the thread's beginning. */
  follow(name: string): EventStream {
    const stream = new EventStream(this.world, new Reader(name, this.empty, this.shown, this.world.witness));
    this.followers.push(stream);
    return stream;
  }

  newJob(wordCount: number, details: Partial<Job> = {}): Job {
    const id = this.world.newName("job");
    const words = Array.from({ length: wordCount }, (_, index) => `${id}:${index} é漢🙂 `);
    return {
      id,
      words,
      paceMs: this.random.between(1, 12),
      effects: [],
      reply: "accept",
      isStopped: false,
      ...details,
    };
  }

  newEffect(plan: EffectPlan): string {
    const name = this.world.newName("effect");
    this.world.effects.plan(name, plan);
    this.world.witness.note(`${name} is for ${this.empty.id}`);
    return name;
  }

  /** An app's call is in no message, so its effect is compared with the record of calls. */
  newAppEffect(plan: EffectPlan): string {
    const name = this.newEffect(plan);
    this.appEffects.push(name);
    return name;
  }

  /** With `losesAnswer`, the first attempt hangs up, and a third follows the one that was accepted. */
  async send(job: Job, losesAnswer = false): Promise<void> {
    const { model, rest, witness } = this.world;
    const [path, body] = [`${this.path}/messages`, { text: promptOf(job, this.isForAcp), clientId: job.id }];
    const post = async (): Promise<string> => (await rest.json<MessageAccepted>("POST", path, body)).messageId;
    this.jobs.push(job);
    model.jobs.set(job.id, job);
    if (losesAnswer) await rest.hangUp("POST", path, body, this.random.between(0, 8));
    job.messageId = await post();
    witness.count("message: accepted");
    witness.reach("message");
    if (losesAnswer && (await post()) !== job.messageId) witness.violated("twice", `${job.id} got a second id`);
  }

  /** Waits until the job's turn and every ask have ended. */
  ended(job: Job, reader: Reader = this.stream.reader): Promise<Message> {
    return this.world.witness.until(
      () => `the end of ${job.id}, while ${reader.name} shows ${summary(reader.thread)}`,
      () => (isAtRest(reader.thread) ? answerTo(job, reader.thread.messages) : undefined),
    );
  }

  async play(job: Job): Promise<Message> {
    await this.send(job);
    return this.ended(job);
  }

  private async check(): Promise<Thread> {
    const { effects, rest, witness } = this.world;
    this.follow("a late reader");
    const readers = this.followers.map(({ reader }) => reader);
    let thread = this.empty;
    await witness.until(
      () => `${summary(thread)} to rest, with its readers at ${readers.map((reader) => reader.thread.seq).join(", ")}`,
      async () => {
        const seq = Math.max(...readers.map((reader) => reader.thread.seq));
        if (readers.some((reader) => reader.thread.seq < seq || !isAtRest(reader.thread))) return false;
        thread = await rest.json<Thread>("GET", this.path);
        return readers.every((reader) => reader.thread.seq === thread.seq) || thread.seq < seq;
      },
    );
    for (const { name, thread: folded } of readers) {
      const flaw = lossBetween(folded, thread) ?? difference(folded, thread);
      if (flaw) witness.violated("lost", `${name} of ${thread.id} differs from the stored thread in ${flaw}`);
    }

    await this.person.check(this.shown);
    const { calls } = await rest.json<CallList>("GET", `${this.path}/calls`);
    checkCallsEnded(witness, thread, calls);
    for (const name of this.appEffects) effects.settle(name, calls.find((call) => call.arguments.gate === name)?.state);
    for (const { ending } of thread.messages) if (ending) witness.count(`turn: ${ending.error?.code ?? ending.reason}`);
    // An ACP agent's call can arrive after its turn has ended, and then has a message of its own.
    const parts = thread.messages.flatMap(({ parts }) => parts.filter((part) => part.kind === "tool"));
    for (const job of this.jobs) {
      checkJob(witness, job, thread, this.isForAcp);
      job.effects.forEach((name, index) => {
        const call = parts.find((part) => JSON.stringify(part.arguments).includes(`"${name}"`));
        effects.settle(name, call?.steps ? call.steps.list[index]?.state : call?.state);
      });
    }
    return thread;
  }

  private leave(): void {
    for (const follower of this.followers) follower.close();
    for (const { id } of this.jobs) this.world.model.jobs.delete(id);
  }
}

function isAtRest({ status, queued }: Thread): boolean {
  return status === "idle" && queued.length === 0;
}

function summary({ id, seq, status, asks, queued, messages }: Thread): string {
  const parts = messages.at(-1)?.parts.map((part) => (part.kind === "tool" ? `${part.name} ${part.state}` : part.kind));
  return JSON.stringify({ id, seq, status, asks: asks.map(({ kind }) => kind), queued: queued.length, parts });
}
