import type { ToolInfo } from "@sidelight/client";
import { type ReactNode, useDeferredValue, useState } from "react";
import { FilterBox, matching, WORTH_FILTERING } from "../ui/FilterBox";
import { bySource, searchTexts } from "./catalogue";

interface ToolChoicesProps {
  tools: ToolInfo[];
  chosen: ToolInfo;
  onChoose: (tool: ToolInfo) => void;
}

export function ToolChoices({ tools, chosen, onChoose }: ToolChoicesProps): ReactNode {
  const [entered, setEntered] = useState("");
  const query = useDeferredValue(entered.trim());
  const groups = bySource(matching(tools, query, searchTexts));
  return (
    <div className="tool-picker">
      {(tools.length >= WORTH_FILTERING || entered) && (
        <FilterBox label="Filter tools" value={entered} onChange={setEntered} />
      )}
      <div className="tool-groups">
        {groups.map((group) => (
          <section key={group.source}>
            <h2 className="truncate">{group.name}</h2>
            <ul className="tool-choices" aria-label={`Tools of ${group.name}`}>
              {group.tools.map((tool) => (
                <li key={tool.name}>
                  <button type="button" aria-pressed={tool === chosen} onClick={() => onChoose(tool)}>
                    <span className="truncate">{tool.title}</span> <code className="truncate">{tool.tool}</code>
                  </button>
                </li>
              ))}
            </ul>
          </section>
        ))}
        {groups.length === 0 && <p className="list-note">No tool mentions “{query}”.</p>}
      </div>
    </div>
  );
}
