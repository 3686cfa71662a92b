import { setTimeout as sleep } from "node:timers/promises";
import type { Postgres } from "../instances/postgres.ts";
import { Disk } from "./disk.ts";
import type { LinkKind } from "./links.ts";
import { kill } from "./processes.ts";
import type { Random } from "./random.ts";
import { Visit } from "./visit.ts";
import { ignoreEnded, type Moment } from "./witness.ts";
import type { World } from "./world.ts";

export interface Fault {
  name: string;
  /** How often it comes for each kill of the server. */
  share: number;
  endsServer: boolean;
  /** It strikes at one of these, or at a random instant. */
  moments: Moment[];
  /** The entry in the tally which shows that it has hit something. */
  proof: string;
  inflict(world: World, random: Random): Promise<void>;
}

type Inflict = Fault["inflict"];

const ANY_MOMENT: Moment[] = ["call", "agent's call", "tab's call", "browser step", "ask", "answer", "message"];
/** SQLite calls some writes that find no space an I/O error. */
const DISK_IS_FULL = /disk is full|No space left|disk I\/O error/;
const WRITER_WAITS = /waiting for the store.*(disk is full|disk I\/O error)/;
/** More than the kernel buffers for a connection, which is 4 MiB by default. */
const FLOOD = { words: 800, wordChars: 7_500 };

function restart(signal: "SIGKILL" | "SIGTERM"): Inflict {
  return async ({ subject, witness }, random) => {
    await subject.end(signal);
    await subject.start();
    // On PostgreSQL it first waits out its predecessor's lease. Most faults should find it at work, and some not yet.
    if (!random.oneIn(4)) await witness.next("message", 1500);
  };
}

const killWhileStarting: Inflict = async ({ subject, witness }, random) => {
  await subject.end("SIGKILL");
  const began = Date.now();
  await subject.start();
  const startMs = Date.now() - began;
  await subject.end("SIGKILL");
  subject.launch();
  await sleep((startMs * random.between(20, 100)) / 100);
  if (!subject.url) witness.count("hit: a server that was starting");
  await subject.end("SIGKILL");
  await subject.start();
};

function killChildren(program: string): Inflict {
  return async ({ subject, witness }) => {
    for (const child of subject.children())
      if (child.program === program && kill(child)) witness.count(`hit: ${program}`);
  };
}

function cut(kind: LinkKind): Inflict {
  return async ({ links, witness }) => {
    for (const link of links.of(kind)) {
      link.destroy();
      witness.count(`hit: ${kind}`);
    }
  };
}

/** It lasts into the faults that follow. */
const pauseReaders: Inflict = async ({ links, witness }, random) => {
  for (const link of links.of("tab", "event stream").filter(() => random.oneIn(2))) {
    link.pause();
    setTimeout(() => link.resume(), random.between(100, 1000));
    witness.count("hit: a reader, paused");
  }
};

/** The turn must end, and a third reader see that, while two readers take nothing. */
const stallInFlood: Inflict = (world, random) =>
  Visit.pay(world, random.fork(world.newName("flood")), "chat", async (visit) => {
    const { tab, stream } = visit;
    // Both have subscribed once they have seen a turn.
    const first = visit.newJob(1);
    await visit.play(first);
    await visit.ended(first, tab.reader);
    const stalled = [tab.link?.pause(), stream.link?.pause()];
    const job = visit.newJob(FLOOD.words, { paceMs: 0 });
    job.words = job.words.map((word) => word.padEnd(FLOOD.wordChars, "."));
    const { reader } = visit.follow("the reader that keeps up");
    await visit.send(job);
    const { ending } = await visit.ended(job, reader);
    const isBehind = [tab, stream].every((follower) => follower.reader.thread.seq < reader.thread.seq);
    if (isBehind && ending?.reason === "done") world.witness.count("hit: readers, stalled for a whole flood");
    for (const link of stalled) link?.resume();
  });

/** SQLite first uses up the free pages in its files, of which a flood leaves many. Uploads take those. */
async function fillUntilFelt(world: World, disk: Disk): Promise<void> {
  const { rest, witness } = world;
  const from = witness.log.length;
  const isFelt = (): boolean => witness.log.slice(from).some((line) => WRITER_WAITS.test(line));
  const upload = async (): Promise<void> => {
    await sleep(500);
    while (!isFelt()) await rest.json("POST", "/api/uploads?name=a.txt", [world.newName("file").padEnd(1 << 20, ".")]);
  };
  await disk.fill();
  // The last upload ends only once there is space again.
  upload().catch(ignoreEnded);
  await witness.until(() => "the server to say that it waits for space", isFelt);
}

function fillDisk(disk: Disk): Inflict {
  return async (world, random) => {
    await fillUntilFelt(world, disk);
    world.witness.count("hit: a write, with ENOSPC");
    await sleep(random.between(0, 400));
    await disk.free();
    world.witness.recovered();
  };
}

/** The server may serve, wait for space, or exit and say why. */
function restartOnFullDisk(disk: Disk): Inflict {
  return async (world, random) => {
    const { subject, witness } = world;
    await fillUntilFelt(world, disk);
    await subject.end("SIGKILL");
    await disk.fill();
    const from = witness.log.length;
    const hasSaidWhy = (): boolean => witness.log.slice(from).some((line) => DISK_IS_FULL.test(line));
    subject.launch(true);
    await witness.until(
      () => "the server to start on a full disk, or to say that it cannot",
      () => subject.url ?? (hasSaidWhy() || !subject.isRunning),
    );
    await sleep(random.between(50, 300));
    await disk.free();
    await witness.until(
      () => "the server to start once there is space",
      () => subject.url ?? !subject.isRunning,
    );
    witness.count("hit: a start, on a full disk");
    witness.recovered();
    if (subject.isRunning) return;
    if (!hasSaidWhy())
      witness.violated("crash", `on a full disk the server only said: ${witness.log.slice(from).join(" ")}`);
    await subject.start();
  };
}

function crashDatabase(postgres: Postgres, alsoServer: boolean): Inflict {
  return async ({ subject, witness }, random) => {
    await postgres.halt();
    await sleep(random.between(0, 400));
    if (alsoServer) await subject.end("SIGKILL");
    await postgres.start();
    witness.count(alsoServer ? "hit: PostgreSQL and the server" : "hit: PostgreSQL");
    witness.recovered();
    if (alsoServer) await subject.start();
  };
}

function fault(name: string, share: number, proof: string, inflict: Inflict, more: Partial<Fault> = {}): Fault {
  return { name, share, proof, inflict, endsServer: false, moments: ANY_MOMENT, ...more };
}

function faultsOfStore({ store }: World): Fault[] {
  const endsServer = true;
  if (!store) return [];
  if (store instanceof Disk)
    return [
      fault("fill the disk", 0.04, "hit: a write, with ENOSPC", fillDisk(store)),
      fault("restart on a full disk", 0.03, "hit: a start, on a full disk", restartOnFullDisk(store), { endsServer }),
    ];
  return [
    fault("crash PostgreSQL", 0.04, "hit: PostgreSQL", crashDatabase(store, false)),
    fault("crash PostgreSQL and the server", 0.02, "hit: PostgreSQL and the server", crashDatabase(store, true), {
      endsServer,
    }),
  ];
}

export function faultsFor(world: World): Fault[] {
  const endsServer = true;
  return [
    fault("kill -9 the server", 1, "turn: server_stopped", restart("SIGKILL"), { endsServer }),
    fault("SIGTERM the server", 0.08, "fault: SIGTERM the server", restart("SIGTERM"), { endsServer }),
    fault("kill -9 during a start", 0.04, "hit: a server that was starting", killWhileStarting, { endsServer }),
    fault("kill -9 the MCP servers", 0.1, "hit: test-mcp-server", killChildren("test-mcp-server"), {
      moments: ["call"],
    }),
    fault("kill -9 the agents", 0.1, "turn: agent_exited", killChildren("test-acp-agent"), {
      moments: ["agent's call"],
    }),
    fault("cut the tabs", 0.1, "hit: tab", cut("tab"), { moments: ["tab's call", "ask"] }),
    fault("cut the event streams", 0.1, "hit: event stream", cut("event stream")),
    fault("cut the browser", 0.1, "hit: device", cut("device"), { moments: ["browser step"] }),
    fault("pause readers", 0.1, "hit: a reader, paused", pauseReaders),
    fault("stall readers in a flood", 0.02, "hit: readers, stalled for a whole flood", stallInFlood),
    ...faultsOfStore(world),
  ];
}
