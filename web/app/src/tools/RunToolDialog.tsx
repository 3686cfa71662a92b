import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import { runTool } from "./runTool";
import { ToolRunner } from "./ToolRunner";

interface RunToolDialogProps {
  threadId: string | undefined;
  onClose: () => void;
}

/** A dialog, so that the thread's views stay mounted for the tools that read them. */
export default function RunToolDialog({ threadId, onClose }: RunToolDialogProps): ReactNode {
  return (
    <Dialog title="Run a tool" kind="wide" onClose={onClose}>
      <ToolRunner threadId={threadId} onRun={(call) => runTool(threadId, call).then(onClose)} />
    </Dialog>
  );
}
