import type { ReactNode } from "react";
import { Dialog } from "../ui/Dialog";

interface ScreenshotDialogProps {
  source: string;
  site: string | undefined;
  onClose: () => void;
}

export default function ScreenshotDialog({ source, site, onClose }: ScreenshotDialogProps): ReactNode {
  return (
    <Dialog title="Screenshot" kind="wide" onClose={onClose}>
      {site && <p className="dialog-text">{site}</p>}
      <img className="screenshot-large" src={source} alt="The page as the agent saw it" />
    </Dialog>
  );
}
