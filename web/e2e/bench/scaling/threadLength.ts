// One imported thread, on a server that has restarted since. Opening is a new socket, the newest page and the subscription.

import type { Thread } from "../../../client/src/generated/protocol.ts";
import { Corpus } from "../lib/corpus.ts";
import { median, medianMs, repeat } from "../lib/figures.ts";
import { Installation } from "../lib/installation.ts";
import { Person } from "../lib/person.ts";
import { Tab } from "../lib/tab.ts";
import { type Dimension, memoryOf, QUICK_RUNS, RUNS } from "./dimension.ts";

/** The worst case: nothing is summarised, so every turn sends the whole thread. */
const BOUNDLESS_WINDOW = "context_window = 100000000\n";

export const threadLength: Dimension = {
  unit: "Messages in a thread",
  sizes: [100, 1_000, 10_000],
  measure: (store, size) =>
    Installation.with({ store, config: BOUNDLESS_WINDOW }, async (installation) => {
      const person = await Person.invite(installation.server(), "Member");
      const { id } = await person.api<Thread>("POST", "/api/threads/import", new Corpus().thread(size));
      person.hangUp();
      await installation.restart();

      const openMs = await medianMs(QUICK_RUNS, async () => (await Tab.open(person, id)).close());
      const tab = await Tab.open(person, id);
      let times: number[] = [];
      const { promptBytes } = await installation.model.during({}, async () => {
        times = await repeat(RUNS, () => tab.firstTokenMs());
      });
      tab.close();
      return {
        "open, ms": openMs,
        "first token, ms": median(times),
        "prompt, kB": promptBytes / 1000,
        ...memoryOf(installation.server()),
      };
    }),
};
