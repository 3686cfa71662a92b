import type { NewCall, ToolInfo, ToolList } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { api } from "../api";
import { Disclosure } from "../ui/Disclosure";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useLoad } from "../ui/useLoad";
import { Verbatim } from "../ui/Verbatim";
import { ToolForm } from "./ToolForm";
import "./tools.css";

const loadTools = (): Promise<ToolList> => api.tools();

type RunCall = (call: NewCall) => Promise<void>;

export function ToolRunner({ onRun }: { onRun: RunCall }): ReactNode {
  return (
    <Loaded load={useLoad(loadTools)} what="tools">
      {({ tools }) => <Chooser tools={tools} onRun={onRun} />}
    </Loaded>
  );
}

function Chooser({ tools, onRun }: { tools: ToolInfo[]; onRun: RunCall }): ReactNode {
  const [chosenName, setChosenName] = useState("show_view");
  const chosen = tools.find((tool) => tool.name === chosenName) ?? tools[0];
  if (!chosen) return <Notice>No tool is available. Check the policy in the configuration file.</Notice>;
  const [gist, ...rest] = chosen.description.split(/(?<=\.)\s/);

  return (
    <div className="tool-runner">
      <ul className="tool-choices" aria-label="Tools">
        {tools.map((tool) => (
          <li key={tool.name}>
            <button type="button" aria-pressed={tool === chosen} onClick={() => setChosenName(tool.name)}>
              <span className="truncate">{tool.title}</span> <code className="truncate">{tool.tool}</code>
            </button>
          </li>
        ))}
      </ul>
      <section key={chosen.name} className="tool-chosen" aria-label={chosen.title}>
        <div>
          <h2>{chosen.title}</h2>
          <p className="tool-gist">{gist}</p>
          <Disclosure summary={rest.length > 0 ? "Full description and schema" : "Schema"}>
            <div className="tool-definition">
              {rest.length > 0 && <p>{chosen.description}</p>}
              <Verbatim>{JSON.stringify(chosen.inputSchema, null, 2)}</Verbatim>
            </div>
          </Disclosure>
        </div>
        <ToolForm tool={chosen} onRun={onRun} />
      </section>
    </div>
  );
}
