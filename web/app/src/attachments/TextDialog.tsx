import { type ReactNode, useCallback } from "react";
import { api } from "../api";
import { formatCount } from "../format";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { useLoad } from "../ui/useLoad";
import { Verbatim } from "../ui/Verbatim";

/** Laying out more would hold up the page. */
const SHOWN_CHARS = 200_000;

interface TextDialogProps {
  threadId: string;
  name: string;
  textHash: string;
  onClose: () => void;
}

export default function TextDialog({ threadId, name, textHash, onClose }: TextDialogProps): ReactNode {
  const load = useLoad(useCallback(() => api.blob(threadId, textHash), [threadId, textHash]));
  return (
    <Dialog title={name} kind="wide" onClose={onClose}>
      <Loaded load={load} what="the text">
        {(text) => (
          <div className="file-text">
            <p>
              The text that the model reads.
              {text.length > SHOWN_CHARS && ` Its first ${formatCount(SHOWN_CHARS)} characters are shown here.`}
            </p>
            <CopyButton label="Copy the text" getText={() => text} />
            <Verbatim>{text.slice(0, SHOWN_CHARS)}</Verbatim>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
