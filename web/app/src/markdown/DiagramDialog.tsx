import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";
import type { Drawing } from "./diagramWorker";

export default function DiagramDialog({ drawing, onClose }: { drawing: Drawing; onClose: () => void }): ReactNode {
  const { url, kind, width, height } = drawing;
  return (
    <Dialog title="Diagram" kind="wide" onClose={onClose}>
      <div className="markdown-diagram dialog-scroller" role="group" aria-label="Diagram" tabIndex={0}>
        <img src={url} alt={`Diagram: ${kind}`} width={width * 1.5} height={height * 1.5} style={{ minWidth: width }} />
      </div>
    </Dialog>
  );
}
