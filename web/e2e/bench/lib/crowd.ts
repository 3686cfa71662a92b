import { repeat } from "./figures.ts";
import type { Installation } from "./installation.ts";
import { Person } from "./person.ts";
import { Tab } from "./tab.ts";

/** Every tab of a person hears of all their threads, so a crowd must be many people. */
export const TABS_PER_PERSON = 10;

export interface Member {
  person: Person;
  threadIds: string[];
}

/** Members with that many empty threads in all. Their homes alternate between the instances. */
export function inviteCrowd(installation: Installation, threads: number): Promise<Member[]> {
  return repeat(Math.ceil(threads / TABS_PER_PERSON), async (index) => {
    const person = await Person.invite(installation.server(index), `Member ${index + 1}`);
    const length = Math.min(TABS_PER_PERSON, threads - index * TABS_PER_PERSON);
    const threadIds = await Promise.all(Array.from({ length }, () => person.newThread()));
    person.hangUp();
    return { person, threadIds };
  });
}

export function openTabs({ person, threadIds }: Member): Promise<Tab[]> {
  return Promise.all(threadIds.map((id) => Tab.open(person, id)));
}
