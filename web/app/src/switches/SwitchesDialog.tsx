import type { Switches, ToolInfo } from "@sidelight/client";
import { type ReactNode, useDeferredValue, useEffect, useState } from "react";
import { needsAttention, useConnections } from "../connections/connections";
import { navigate } from "../router";
import { BUILT_IN_SOURCE, bySource, searchTexts, useTools } from "../tools/catalogue";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FilterBox, matching, WORTH_FILTERING } from "../ui/FilterBox";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { useStore } from "../ui/useStore";
import { SourceSwitches } from "./SourceSwitches";
import "./switches.css";
import { switchesOf } from "./switches";

/** They are the way to all other tools, so the gateway gives them no switch. */
const ALWAYS_ON = ["find_tools", "call_tool", "read_result"].map((name) => `${BUILT_IN_SOURCE}.${name}`);

interface SwitchesDialogProps {
  threadId: string | undefined;
  onClose: () => void;
}

export default function SwitchesDialog({ threadId, onClose }: SwitchesDialogProps): ReactNode {
  const { state, reload, change } = switchesOf(threadId);
  const { value, problem } = useStore(state);
  const tools = useTools(threadId);

  // A tab that was offline may have missed a change.
  useEffect(() => reload(), [reload]);

  function manage(): void {
    onClose();
    navigate("connections");
  }

  return (
    <Dialog title="Tools in this thread" kind="list" onClose={onClose}>
      <p className="dialog-text">What is off is hidden from the agent, and refused if it is called.</p>
      <Loaded load={{ value, problem, reload }} what="the switches">
        {(switches) => (
          <Loaded load={tools} what="tools">
            {(list) => <Sources tools={list.tools} switches={switches} onChange={change} />}
          </Loaded>
        )}
      </Loaded>
      {value && problem && <Notice tone="danger">{problem}</Notice>}
      <div className="dialog-actions">
        <Button variant="ghost" className="dialog-aside" onClick={manage}>
          Manage connections
        </Button>
        <Button onClick={onClose}>Done</Button>
      </div>
    </Dialog>
  );
}

interface SourcesProps {
  tools: ToolInfo[];
  switches: Switches;
  onChange: (changes: Partial<Switches>) => void;
}

function Sources({ tools, switches, onChange }: SourcesProps): ReactNode {
  const [entered, setEntered] = useState("");
  const query = useDeferredValue(entered.trim());
  const servers = useConnections().filter((server) => server.state !== "disabled");
  const switchable = tools.filter((tool) => !ALWAYS_ON.includes(tool.tool));
  const listed = bySource(switchable);
  const toolless = servers.filter((server) => !listed.some((group) => group.source === server.id));

  const sources = [...toolless.map(({ id, name }) => ({ source: id, name, tools: [] })), ...listed]
    .map((group) => ({
      group,
      server: servers.find((server) => server.id === group.source),
      matches: query ? matching(group.tools, query, searchTexts).filter((tool) => tool.forModel) : undefined,
    }))
    .filter(({ matches }) => matches?.length !== 0)
    .sort((left, right) => Number(needsAttention(right.server)) - Number(needsAttention(left.server)));

  return (
    <>
      {switchable.length >= WORTH_FILTERING && <FilterBox label="Filter tools" value={entered} onChange={setEntered} />}
      <div className="dialog-scroller">
        {sources.map((source) => (
          <SourceSwitches key={source.group.source} {...source} switches={switches} onChange={onChange} />
        ))}
        {sources.length === 0 && (
          <p className="list-note" role="status">
            {query ? `No tool mentions “${query}”.` : "There are no tools. Connect a server to get some."}
          </p>
        )}
      </div>
    </>
  );
}
