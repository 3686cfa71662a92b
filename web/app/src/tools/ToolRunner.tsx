import type { NewCall, ToolInfo } from "@sidelight/client";
import { type ReactNode, useState } from "react";
import { Disclosure } from "../ui/Disclosure";
import { Loaded } from "../ui/Loaded";
import { useIsAdmin } from "../session/session";
import { Notice } from "../ui/Notice";
import { Verbatim } from "../ui/Verbatim";
import { useTools } from "./catalogue";
import { ToolChoices } from "./ToolChoices";
import { ToolForm } from "./ToolForm";
import "./tools.css";

type RunCall = (call: NewCall) => Promise<void>;

export function ToolRunner({ threadId, onRun }: { threadId?: string; onRun: RunCall }): ReactNode {
  return (
    <Loaded load={useTools(threadId)} what="tools">
      {({ tools }) => <Chooser tools={tools} onRun={onRun} />}
    </Loaded>
  );
}

function Chooser({ tools, onRun }: { tools: ToolInfo[]; onRun: RunCall }): ReactNode {
  const [chosenName, setChosenName] = useState("show_view");
  const chosen = tools.find((tool) => tool.name === chosenName) ?? tools[0];
  if (!chosen) return <NoTool />;
  const [gist, ...rest] = chosen.description.split(/(?<=\.)\s/);

  return (
    <div className="tool-runner">
      <ToolChoices tools={tools} chosen={chosen} onChoose={(tool) => setChosenName(tool.name)} />
      <section key={chosen.name} className="tool-chosen" aria-label={chosen.title}>
        <div>
          <h2>{chosen.title}</h2>
          <code className="tool-real-name">{chosen.tool}</code>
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

function NoTool(): ReactNode {
  const advice = useIsAdmin() ? "Check the policy in the configuration file." : "Ask an admin if you need one.";
  return <Notice>No tool is available. {advice}</Notice>;
}
