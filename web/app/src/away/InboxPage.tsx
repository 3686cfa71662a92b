import type { InboxItem } from "@sidelight/client";
import { Inbox } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { LateNote } from "../asks/LateNote";
import { DocumentPage } from "../shell/DocumentPage";
import { Loaded } from "../ui/Loaded";
import { Placeholder } from "../ui/Placeholder";
import { useSourceList } from "../ui/useSourceList";
import { inbox } from "./inbox";
import "./inbox.css";
import { InboxRow } from "./InboxRow";
import NotificationOffer from "./NotificationOffer";

export default function InboxPage(): ReactNode {
  const load = useSourceList(inbox);
  return (
    <DocumentPage title="Inbox" lead="What waits for you in all your threads, oldest first.">
      <Loaded load={load} what="the inbox">
        {(items) => <Items items={items} />}
      </Loaded>
      <NotificationOffer>Get a notification when something waits here.</NotificationOffer>
    </DocumentPage>
  );
}

/** One card is open at a time, so Escape answers only that one. When it goes, the next opens in its place. */
function Items({ items }: { items: InboxItem[] }): ReactNode {
  const [opened, setOpened] = useState<{ id?: string; at: number }>({ at: 0 });
  const list = useRef<HTMLDivElement>(null);
  const found = items.findIndex(({ ask }) => ask.id === opened.id);
  const at = found >= 0 ? found : Math.max(0, Math.min(opened.at, items.length - 1));
  const id = items[at]?.ask.id;
  if (id !== opened.id || at !== opened.at) setOpened({ id, at });

  useEffect(() => {
    // The button that had the focus has gone with its card or its row.
    if (document.activeElement !== document.body) return;
    (list.current?.querySelector<HTMLElement>("[aria-current]") ?? list.current)?.focus({ preventScroll: true });
  }, [id]);

  return (
    <div className="inbox" ref={list} tabIndex={-1}>
      {items.length === 0 ? (
        <>
          <LateNote />
          <Placeholder icon={Inbox} title="Nothing is waiting">
            When an agent needs an approval or an answer, it shows up here.
          </Placeholder>
        </>
      ) : (
        <ul aria-label="Waiting">
          {items.map((item, index) => (
            <InboxRow
              key={item.ask.id}
              item={item}
              open={index === at}
              onOpen={() => setOpened({ id: item.ask.id, at: index })}
            />
          ))}
        </ul>
      )}
    </div>
  );
}
