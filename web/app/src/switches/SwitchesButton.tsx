import type { McpConnection } from "@sidelight/client";
import { SlidersHorizontal, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { needsAttention, useConnections } from "../connections/connections";
import { openDialog } from "../shell/dialogs";
import { Button } from "../ui/Button";
import { IconButton } from "../ui/IconButton";
import { useStore } from "../ui/useStore";
import { isOff, switchesOf } from "./switches";

/** Opens a thread's switches, and says if any is off or if a server that is on cannot be used. */
export function SwitchesButton({ threadId }: { threadId: string | undefined }): ReactNode {
  const switches = switchesOf(threadId);
  const { value } = useStore(switches.state);
  const troubled = useConnections().filter((server) => needsAttention(server) && !isOff(value?.sources, server.id));
  const someOff = Object.values({ ...value }).some((choices) => Object.values(choices).includes(false));
  const open = (): void => openDialog.set({ kind: "switches", threadId });

  useEffect(() => switches.reload(), [switches]);

  return (
    <>
      <IconButton
        className={someOff ? "marked" : ""}
        label={someOff ? "Choose tools (some are off)" : "Choose tools"}
        icon={SlidersHorizontal}
        onClick={open}
      />
      <span className="composer-trouble" role="status">
        {troubled.length > 0 && (
          <Button variant="ghost" size="sm" icon={TriangleAlert} onClick={open}>
            <span className="truncate">{describeTrouble(troubled)}</span>
          </Button>
        )}
      </span>
    </>
  );
}

function describeTrouble([first, ...others]: McpConnection[]): string {
  if (!first || others.length > 0) return `${others.length + 1} servers need attention`;
  return `${first.name} ${first.state === "needsSignIn" ? "needs sign-in" : "failed"}`;
}
