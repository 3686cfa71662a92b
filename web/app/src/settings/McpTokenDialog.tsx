import type { ReactNode } from "react";
import { api } from "../api";
import { clientSnippets } from "./clientSnippets";
import { MintDialog, type Minted } from "./MintDialog";

interface McpTokenDialogProps {
  url: string;
  onMinted: () => void;
  onClose: () => void;
}

export function McpTokenDialog({ url, onMinted, onClose }: McpTokenDialogProps): ReactNode {
  async function mint(typedName: string): Promise<Minted> {
    const { name, token } = await api.mintMcpToken({ name: typedName });
    onMinted();
    const { claudeCode, json } = clientSnippets(url, token);
    return {
      title: `Token for ${name}`,
      note: "Copy it now. It will not be shown again.",
      snippets: [
        { title: "Token", label: "Copy token", text: token },
        { title: "Claude Code", label: "Copy command", text: claudeCode },
        { title: "Clients with a JSON file", label: "Copy JSON", text: json },
      ],
    };
  }

  return <MintDialog title="New token" nameHint="Approvals name the client by it." mint={mint} onClose={onClose} />;
}
