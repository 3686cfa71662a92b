// One person's imported threads of two messages, on a server that has restarted since. Start-up runs from launching a
// server that was killed until it has given the first page of threads.

import type { ThreadList } from "../../../client/src/generated/protocol.ts";
import { Corpus } from "../lib/corpus.ts";
import { elapsedMs, median, medianMs, repeat } from "../lib/figures.ts";
import { Installation } from "../lib/installation.ts";
import { Person } from "../lib/person.ts";
import { type Dimension, memoryOf, QUICK_RUNS, RUNS } from "./dimension.ts";

const IMPORTS_AT_ONCE = 20;
const START_UPS = 5;

async function importThreads(person: Person, count: number): Promise<void> {
  const corpus = new Corpus();
  const importOne = (): Promise<unknown> => person.api("POST", "/api/threads/import", corpus.thread(2));
  await repeat(count / IMPORTS_AT_ONCE, () => Promise.all(Array.from({ length: IMPORTS_AT_ONCE }, importOne)));
}

async function listAll(person: Person, expected: number): Promise<void> {
  const listed = (await person.pages<ThreadList>("/api/threads?limit=1000")).flatMap(({ threads }) => threads).length;
  if (listed !== expected) throw new Error(`Of ${expected} threads, ${listed} were listed.`);
}

export const threadCount: Dimension = {
  unit: "Threads of one person",
  sizes: [1_000, 10_000],
  measure: (store, size) =>
    Installation.with({ store }, async (installation) => {
      const server = installation.server();
      const person = await Person.invite(server, "Member");
      const importMs = await elapsedMs(() => importThreads(person, size));
      person.hangUp();
      await installation.restart();

      const firstPage = (): Promise<unknown> => person.api("GET", "/api/threads");
      const times = {
        "the sidebar's first page, ms": await medianMs(QUICK_RUNS, firstPage),
        "list all, ms": await medianMs(RUNS, () => listAll(person, size)),
        "create, ms": await medianMs(QUICK_RUNS, () => person.newThread()),
      };
      const memory = memoryOf(server);
      const startUps = await repeat(START_UPS, async () => {
        person.hangUp();
        await server.kill();
        return elapsedMs(() => server.restart().then(firstPage));
      });
      return { ...times, "start-up, ms": median(startUps), "import all, s": importMs / 1000, ...memory };
    }),
};
