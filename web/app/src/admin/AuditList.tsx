import type { AuditEntry, AuditFilter, AuditPage } from "@sidelight/client";
import { type ReactNode, type RefObject, useState } from "react";
import { api } from "../api";
import { formatDay } from "../format";
import { LoadMore } from "../ui/LoadMore";
import { useNow } from "../ui/useNow";
import { AuditRow } from "./AuditRow";

interface AuditListProps {
  first: AuditPage;
  filter: AuditFilter;
  scroller: RefObject<HTMLElement | null>;
}

export function AuditList({ first, filter, scroller }: AuditListProps): ReactNode {
  const [pages, setPages] = useState([first]);
  const now = useNow(60_000);
  const cursor = pages.at(-1)?.nextCursor;
  const entries = pages.flatMap((page) => page.entries);

  async function loadOlder(): Promise<void> {
    setPages([...pages, await api.audit({ ...filter, cursor })]);
  }

  return (
    <>
      <div className="card audit-list">
        {Array.from(byDay(entries), ([day, ofDay]) => (
          <section key={day}>
            <h2>{formatDay(day, now)}</h2>
            <ul>
              {ofDay.map((entry) => (
                <AuditRow key={entry.id} entry={entry} />
              ))}
            </ul>
          </section>
        ))}
      </div>
      {cursor && <LoadMore key={cursor} label="Show older entries" load={loadOlder} scroller={scroller} />}
    </>
  );
}

function byDay(entries: AuditEntry[]): Map<number, AuditEntry[]> {
  const days = new Map<number, AuditEntry[]>();
  for (const entry of entries) {
    const day = new Date(entry.at).setHours(0, 0, 0, 0);
    if (!days.has(day)) days.set(day, []);
    days.get(day)?.push(entry);
  }
  return days;
}
