import { AppWindow, type LucideIcon, MessageSquare, Plug, Search, Settings, SquarePen, Wrench } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useId, useState } from "react";
import { api } from "../api";
import { formatDay } from "../format";
import { navigate, pathOf } from "../router";
import { startNewThread, threadIndex, titleOf } from "../thread/threads";
import { Dialog } from "../ui/Dialog";
import { isComposing } from "../ui/keys";
import { Spinner } from "../ui/Spinner";
import { useLoad } from "../ui/useLoad";
import { useNow } from "../ui/useNow";
import { useStore } from "../ui/useStore";
import "./search.css";

const TYPING_PAUSE_MS = 120;
const RECENT_THREADS = 6;
const RESULT_LIMIT = 30;

interface Result {
  id: string;
  label: string;
  icon: LucideIcon;
  detail?: string;
  go: () => void;
}

const PLACES: Result[] = [
  { id: "new", label: "New thread", icon: SquarePen, go: startNewThread },
  { id: "apps", label: "Apps", icon: AppWindow, go: () => navigate("apps") },
  { id: "tools", label: "Tools", icon: Wrench, go: () => navigate("tools") },
  { id: "connections", label: "Connections", icon: Plug, go: () => navigate("connections") },
  { id: "settings", label: "Settings", icon: Settings, go: () => navigate("settings") },
];

export default function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const listId = useId();
  const [entered, setEntered] = useState("");
  const [activeId, setActiveId] = useState<string>();
  const query = entered.trim();
  const { results, searching, note } = useResults(query);
  const active = results.find((result) => result.id === activeId) ?? results[0];
  const activeElementId = active && `${listId}-${active.id}`;

  useEffect(() => {
    if (activeElementId) document.getElementById(activeElementId)?.scrollIntoView({ block: "nearest" });
  }, [activeElementId]);

  function choose(result: Result): void {
    onClose();
    result.go();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!active || isComposing(event.nativeEvent)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActiveId(results.at((results.indexOf(active) + step) % results.length)?.id);
    else if (event.key === "Enter" && !searching) choose(active);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Search" kind="palette" onClose={onClose}>
      <div className="search-box">
        <span>{searching ? <Spinner /> : <Search size={16} aria-hidden />}</span>
        <input
          role="combobox"
          aria-label="Search threads"
          aria-expanded={results.length > 0}
          aria-controls={listId}
          aria-activedescendant={activeElementId}
          placeholder="Search your threads"
          autoComplete="off"
          value={entered}
          onChange={(event) => {
            setEntered(event.target.value);
            setActiveId(undefined);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <ul className="search-results" id={listId} role="listbox" aria-label="Results" hidden={results.length === 0}>
        {results.map((result) => (
          <li
            key={result.id}
            id={`${listId}-${result.id}`}
            role="option"
            aria-selected={result === active}
            onPointerMove={() => setActiveId(result.id)}
            onClick={() => choose(result)}
          >
            <result.icon size={16} aria-hidden />
            <span className="truncate">{result.label}</span>
            {result.detail && <small>{result.detail}</small>}
          </li>
        ))}
      </ul>
      <p className="search-note" role="status">
        {note}
      </p>
    </Dialog>
  );
}

function useResults(query: string): { results: Result[]; searching: boolean; note: string | undefined } {
  const recent = useStore(threadIndex.state).threads?.slice(0, RECENT_THREADS);
  const now = useNow(60_000);
  const q = useSettled(query);
  const { value, problem } = useLoad(
    useCallback(async () => ({ q, list: q ? await api.threads({ q, limit: RESULT_LIMIT }) : undefined }), [q]),
  );

  const threads = (query ? value?.list?.threads : recent) ?? [];
  const results = threads
    .map<Result>((thread) => ({
      id: thread.id,
      label: titleOf(thread),
      icon: MessageSquare,
      detail: formatDay(thread.updatedAt, now),
      go: () => navigate(pathOf(thread)),
    }))
    .concat(PLACES.filter((place) => place.label.toLowerCase().includes(query.toLowerCase())));

  const searching = query !== "" && value?.q !== query && !problem;
  let note = problem;
  if (query && value?.list?.nextCursor) note = `These are the latest ${RESULT_LIMIT}. Add a word to narrow them down.`;
  else if (results.length === 0) note ??= searching ? "Searching…" : `No thread mentions “${query}”. Try fewer words.`;
  return { results, searching, note };
}

function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
