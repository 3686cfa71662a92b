import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useAgents } from "../agents/agents";
import { focusComposer } from "../composer/draft";
import { send } from "../composer/outbox";
import { navigate } from "../router";

/** It sends a prompt, or it opens a page. */
export type Suggestion = { icon: LucideIcon; title: string; detail: string } & ({ prompt: string } | { path: string });

export function Suggestions({ threadId, items }: { threadId: string; items: Suggestion[] }): ReactNode {
  const hasAgent = useAgents().agents.length > 0;

  function choose(item: Suggestion): void {
    if ("path" in item) return navigate(item.path);
    send(threadId, item.prompt);
    focusComposer();
  }

  return (
    <div className="suggestions column">
      {hasAgent && items.length > 0 && (
        <ul aria-label="Suggestions">
          {items.map((item) => (
            <li key={item.title}>
              <button type="button" onClick={() => choose(item)}>
                <item.icon size={16} aria-hidden />
                <strong>{item.title}</strong>
                <span>{item.detail}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
