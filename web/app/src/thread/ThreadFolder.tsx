import { memo } from "react";
import { findAgent, useAgents } from "../agents/agents";
import { FolderPicker } from "../agents/FolderPicker";

interface ThreadFolderProps {
  threadId: string;
  agentId: string | null;
  folder: string | undefined;
}

/** In the header, once the thread has begun. Until then the folder is chosen under the composer. */
export const ThreadFolder = memo(function ThreadFolder({ threadId, agentId, folder }: ThreadFolderProps) {
  const agent = findAgent(useAgents(), agentId);
  if (!agent?.folders) return null;
  return (
    <span className="thread-folder">
      <FolderPicker agent={agent} threadId={threadId} threadFolder={folder} begun />
    </span>
  );
});
