import type { AgentInfo } from "@sidelight/client";
import { Folder, FolderSearch } from "lucide-react";
import { lazy, type ReactNode, useState } from "react";
import { LazyOverlay } from "../ui/LazyOverlay";
import { Menu, type MenuItem } from "../ui/Menu";
import { toastOnFailure } from "../ui/toast";
import { useStore } from "../ui/useStore";
import { pickedFolders, pickFolder, recentFolders } from "./folders";
import { folderName } from "./paths";
import { PickerButton } from "./PickerButton";

const FolderDialog = lazy(() => import("./FolderDialog"));

interface FolderPickerProps {
  agent: AgentInfo;
  threadId: string | undefined;
  /** The thread's own, if it has one. */
  threadFolder: string | undefined;
  /** The thread has messages, so a move costs the agent its session. */
  begun?: boolean;
}

export function FolderPicker({ agent, threadId, threadFolder, begun = false }: FolderPickerProps): ReactNode {
  const picked = useStore(pickedFolders).get(agent.id);
  const [browsing, setBrowsing] = useState(false);
  const roots = agent.folders ?? [];
  const folder = (threadId === undefined ? picked : threadFolder) ?? roots[0];
  if (folder === undefined) return null;

  const pick = async (path: string): Promise<void> => (path === folder ? undefined : pickFolder(agent, threadId, path));
  const close = (): void => setBrowsing(false);
  const browse = (): void => setBrowsing(true);
  const button = { label: "Folder", chosen: folderName(folder), title: folder, icon: Folder };

  function items(current: string): MenuItem[] {
    const choices = [...new Set([...roots, ...recentFolders(agent), current])].map((path) => ({
      id: path,
      label: folderName(path),
      detail: path,
      group: roots.includes(path) ? "Working folder" : "Recent",
      checked: path === current,
      onSelect: () => toastOnFailure(pick(path)),
    }));
    return [...choices, { id: "browse", label: "Browse…", icon: FolderSearch, separated: true, onSelect: browse }];
  }

  return (
    <>
      {begun ? (
        // Not one click away: the dialog says what a move does.
        <PickerButton {...button} quiet aria-haspopup="dialog" onClick={browse} />
      ) : (
        <Menu label="Folders" items={items(folder)} trigger={(props) => <PickerButton {...button} {...props} />} />
      )}
      {browsing && (
        <LazyOverlay onClose={close}>
          <FolderDialog agent={agent} start={folder} begun={begun} onPick={pick} onClose={close} />
        </LazyOverlay>
      )}
    </>
  );
}
