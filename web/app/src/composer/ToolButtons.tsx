import { AppWindow, MessageSquareText, Wrench } from "lucide-react";
import { memo } from "react";
import { useConnections } from "../connections/connections";
import { openDialog } from "../shell/dialogs";
import { SwitchesButton } from "../switches/SwitchesButton";
import { BUILT_IN_SOURCE, useTools } from "../tools/catalogue";
import { openEntrypoint, useEntrypoints } from "../tools/entrypoints";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { toastOnFailure } from "../ui/toast";

/** What the tool sources add to the composer. Typing does not render it. */
export const ToolButtons = memo(function ToolButtons({ threadId }: { threadId: string | undefined }) {
  const hasServers = useConnections().some((server) => server.state === "ready");
  const hasOtherTools = useTools().value?.tools.some((tool) => tool.source !== BUILT_IN_SOURCE);
  const apps = useEntrypoints("thread").map((tool) => ({
    id: tool.name,
    label: tool.title,
    detail: tool.sourceName,
    onSelect: () => toastOnFailure(openEntrypoint(threadId, tool)),
  }));
  const open = (kind: "runTool" | "prompts"): void => openDialog.set({ kind, threadId });

  return (
    <>
      <IconButton label="Run a tool" icon={Wrench} onClick={() => open("runTool")} />
      {(hasServers || hasOtherTools) && (
        <IconButton label="Use a prompt" icon={MessageSquareText} onClick={() => open("prompts")} />
      )}
      {apps.length > 0 && (
        <Menu
          label="Apps"
          items={apps}
          trigger={(props) => <IconButton label="Open an app" icon={AppWindow} {...props} />}
        />
      )}
      <SwitchesButton threadId={threadId} />
    </>
  );
});
