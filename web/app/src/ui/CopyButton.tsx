import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { IconButton } from "./IconButton";
import { toast } from "./toast";

const CONFIRMATION_MS = 1_500;

interface CopyButtonProps {
  label: string;
  getText: () => string | Promise<string>;
}

export function CopyButton({ label, getText }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    try {
      await writeClipboard(await getText());
      setCopied(true);
    } catch {
      toast("The browser did not allow copying. Select the text and copy it yourself.");
    }
  }

  return <IconButton label={copied ? "Copied" : label} icon={copied ? Check : Copy} onClick={() => void copy()} />;
}

async function writeClipboard(text: string): Promise<void> {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // A plain-http host has no clipboard API, only the old command.
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const done = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!done) throw new Error("The copy command was refused");
}
