import { ArrowLeft, Search as SearchIcon } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type UIEvent, useEffect, useRef, useState } from "react";
import "../search/search.css";
import { type Search, useSearch } from "../search/useSearch";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { isComposing } from "../ui/keys";
import { Spinner } from "../ui/Spinner";
import { useListbox } from "../ui/useListbox";
import type { Entry } from "./entries";
import { Group } from "./Group";
import { Keys } from "./Keys";
import "./palette.css";
import { useGroups } from "./useGroups";

const NEAR_END_PX = 300;

export default function Palette({ typed, onClose }: { typed: string; onClose: () => void }): ReactNode {
  const [entered, setEntered] = useState(typed);
  const [parent, setParent] = useState<Entry>();
  const input = useRef<HTMLInputElement>(null);
  const query = entered.trim();
  const search = useSearch(parent ? "" : query);
  const groups = useGroups(query, search, parent);
  const entries = groups.flatMap((group) => group.entries);
  const listbox = useListbox(entries, ({ id }) => id, `${parent?.id}:${query}`);
  /** Enter was pressed before the results came. */
  const impatient = useRef(false);

  useEffect(() => {
    if (!impatient.current || !search.current) return;
    impatient.current = false;
    if (!listbox.active?.run) return;
    onClose();
    listbox.active.run();
  }, [search, listbox.active, onClose]);

  function enter(entry: Entry | undefined): void {
    setParent(entry);
    setEntered("");
    input.current?.focus();
  }

  function choose(entry: Entry): void {
    if (entry.choices) return enter(entry);
    onClose();
    entry.run?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent) || listbox.move(event)) return;
    if (event.key === "Backspace" && entered === "" && !event.repeat) enter(undefined);
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (listbox.active && !listbox.active.stale) choose(listbox.active);
    else impatient.current = !search.current;
  }

  function loadNearEnd({ currentTarget: list }: UIEvent): void {
    const isNear = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX;
    if (isNear && search.problem === undefined) search.more();
  }

  return (
    <Dialog title="Search and commands" kind="palette" onClose={onClose}>
      <div className="search-box palette-box">
        {parent ? (
          <IconButton label="Back" icon={ArrowLeft} onClick={() => enter(undefined)} />
        ) : (
          <span>{search.busy ? <Spinner /> : <SearchIcon size={16} aria-hidden />}</span>
        )}
        <input
          ref={input}
          autoFocus
          role="combobox"
          aria-label="Search or run a command"
          aria-expanded={entries.length > 0}
          aria-controls={listbox.id}
          aria-activedescendant={listbox.activeId}
          placeholder={parent?.label ?? "Search or run a command"}
          autoComplete="off"
          spellCheck={false}
          enterKeyHint="go"
          value={entered}
          onChange={(event) => {
            impatient.current = false;
            setEntered(event.target.value);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div
        key={`${parent?.id}:${query}`}
        className="palette-list"
        id={listbox.id}
        role="listbox"
        aria-label="Results"
        aria-busy={search.busy}
        hidden={entries.length === 0}
        onScroll={loadNearEnd}
        // The keys go on working after a press on a heading.
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map((group) => (
          <Group key={group.id} group={group} listbox={listbox} onChoose={choose} />
        ))}
      </div>
      <p className="search-note" role="status">
        {entries.length === 0 && search.problem === undefined && whyEmpty(query, search)}
      </p>
      <Footer search={search} />
    </Dialog>
  );
}

function whyEmpty(query: string, search: Search): string {
  if (search.busy) return "Searching…";
  return `Nothing matches “${query}”. Try ${query.includes(" ") ? "fewer words" : "the start of a word"}.`;
}

function Footer({ search }: { search: Search }): ReactNode {
  if (search.problem !== undefined) {
    return (
      <div className="palette-footer palette-problem">
        <p role="alert">{search.problem}</p>
        <Button size="sm" onClick={search.more}>
          Try again
        </Button>
      </div>
    );
  }
  return (
    <div className="palette-footer">
      <span className="palette-hint" aria-hidden>
        <Keys keys={["ArrowUp", "ArrowDown"]} /> Move
      </span>
      <span className="palette-hint" aria-hidden>
        <Keys keys={["Enter"]} /> Choose
      </span>
      {search.hasMore && (
        <Button variant="ghost" size="sm" busy={search.busy} onClick={search.more}>
          More results
        </Button>
      )}
    </div>
  );
}
