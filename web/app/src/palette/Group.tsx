import { Check, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import type { Listbox } from "../ui/useListbox";
import type { Entry, EntryGroup } from "./entries";
import { Keys } from "./Keys";

interface GroupProps {
  group: EntryGroup;
  listbox: Listbox<Entry>;
  onChoose: (entry: Entry) => void;
}

export function Group({ group, listbox, onChoose }: GroupProps): ReactNode {
  return (
    <div role="group" aria-label={group.title} className="palette-group" data-quotes={group.quotes}>
      <div className="palette-heading" aria-hidden>
        <bdi className="truncate">{group.title}</bdi>
        {group.detail && <small>{group.detail}</small>}
      </div>
      {group.entries.map((entry) => (
        <div key={entry.id} className="palette-entry" {...listbox.option(entry)} onClick={() => onChoose(entry)}>
          <entry.icon
            size={16}
            role={entry.iconLabel && "img"}
            aria-label={entry.iconLabel}
            aria-hidden={!entry.iconLabel}
          />
          <span className="palette-label">
            {entry.pieces?.map(({ text, isHit }, index) => (isHit ? <mark key={index}>{text}</mark> : text)) ??
              entry.label}
          </span>
          {entry.detail && <small className="truncate">{entry.detail}</small>}
          {entry.keys && <Keys keys={entry.keys} />}
          {entry.inUse && <Check size={16} role="img" aria-label="In use" />}
          {entry.choices && <ChevronRight size={16} aria-hidden />}
        </div>
      ))}
    </div>
  );
}
