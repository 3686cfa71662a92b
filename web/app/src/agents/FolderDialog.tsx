import type { AgentInfo, FolderList } from "@sidelight/client";
import { ArrowUp, ChevronRight, Folder } from "lucide-react";
import { type ReactNode, useCallback, useRef, useState } from "react";
import { api } from "../api";
import { useIsAdmin } from "../session/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FilterBox, matching, WORTH_FILTERING } from "../ui/FilterBox";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { useLoad } from "../ui/useLoad";
import "./folders.css";
import { folderName, parentWithin } from "./paths";

interface FolderDialogProps {
  agent: AgentInfo;
  start: string;
  begun: boolean;
  onPick: (folder: string) => Promise<void>;
  onClose: () => void;
}

export default function FolderDialog({ agent, start, begun, onPick, onClose }: FolderDialogProps): ReactNode {
  /** Undefined at the top, where the allowed folders are listed. */
  const [inside, setInside] = useState<string | undefined>(start);
  const { busy, problem, run, clear } = useAction();
  const place = useRef<HTMLParagraphElement>(null);
  const roots = agent.folders ?? [];
  const parent = inside === undefined ? undefined : parentWithin(inside, roots);
  const atTop = inside === undefined || (roots.length === 1 && inside === roots[0]);

  function go(folder: string | undefined): void {
    clear();
    setInside(folder);
    // The button that was pressed goes away, and this reads out where it led.
    place.current?.focus();
  }

  const isAdmin = useIsAdmin();
  return (
    <Dialog title="Working folder" kind="list" onClose={onClose}>
      <p className="dialog-text">
        {begun
          ? `In another folder, ${agent.name} starts a new session and is told the thread so far.`
          : `Where ${agent.name} reads files and runs commands.`}{" "}
        {isAdmin ? (
          <>
            To work elsewhere, add to <code>folders</code> in the configuration file.
          </>
        ) : (
          "To work elsewhere, ask an admin."
        )}
      </p>
      <div className="folder-place">
        <IconButton label="Up one folder" icon={ArrowUp} disabled={atTop} onClick={() => go(parent)} />
        <p ref={place} tabIndex={-1}>
          {inside ?? "Allowed folders"}
        </p>
      </div>
      <div className="folder-browser">
        {inside === undefined ? (
          <Folders folders={roots} labelOf={(path) => path} onOpen={go} />
        ) : (
          <Subfolders key={inside} agentId={agent.id} inside={inside} onOpen={go} />
        )}
      </div>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          busy={busy}
          disabled={inside === undefined}
          onClick={() => inside !== undefined && run(() => onPick(inside).then(onClose))}
        >
          Use this folder
        </Button>
      </div>
    </Dialog>
  );
}

type Open = (folder: string) => void;

function Subfolders({ agentId, inside, onOpen }: { agentId: string; inside: string; onOpen: Open }): ReactNode {
  const load = useLoad(useCallback((): Promise<FolderList> => api.folders(agentId, inside), [agentId, inside]));
  return (
    <Loaded load={load} what="folders">
      {({ folders }) => <Folders folders={folders} labelOf={folderName} onOpen={onOpen} />}
    </Loaded>
  );
}

interface FoldersProps {
  folders: string[];
  labelOf: (path: string) => string;
  onOpen: Open;
}

function Folders({ folders, labelOf, onOpen }: FoldersProps): ReactNode {
  const [query, setQuery] = useState("");
  const shown = matching(folders, query, (path) => [labelOf(path)]);
  return (
    <>
      {folders.length >= WORTH_FILTERING && <FilterBox label="Filter folders" value={query} onChange={setQuery} />}
      <ul className="dialog-scroller" aria-label="Folders">
        {shown.map((path) => (
          <li key={path}>
            <button type="button" onClick={() => onOpen(path)}>
              <Folder size={16} aria-hidden />
              <span className="truncate">{labelOf(path)}</span>
              <ChevronRight size={14} aria-hidden />
            </button>
          </li>
        ))}
        {shown.length === 0 && (
          <li className="list-note">{query ? `No folder mentions “${query.trim()}”.` : "It has no folders inside."}</li>
        )}
      </ul>
    </>
  );
}
