import type { TreeNode } from "@sidelight/client";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "../format";
import { Button } from "../ui/Button";

/** As many levels start open as fit in this many rows. */
const OPEN_ROWS = 40;
const PAGE_NODES = 100;

export function Tree({ root }: { root: TreeNode }): ReactNode {
  const top = root.label === "" ? (root.children ?? []) : [root];
  return (
    <div className="rich-card tree" role="group" aria-label="Tree">
      {top.length === 0 ? (
        <p className="list-note">Empty.</p>
      ) : (
        <Nodes nodes={top} openLevels={Math.max(levelsThatFit(top), top.length === 1 ? 1 : 0)} />
      )}
    </div>
  );
}

function levelsThatFit(nodes: TreeNode[], room = OPEN_ROWS): number {
  const below = nodes.flatMap((node) => node.children ?? []);
  return below.length === 0 || nodes.length + below.length > room ? 0 : 1 + levelsThatFit(below, room - nodes.length);
}

function Nodes({ nodes, openLevels }: { nodes: TreeNode[]; openLevels: number }): ReactNode {
  const [drawn, setDrawn] = useState(PAGE_NODES);
  return (
    <ul>
      {nodes.slice(0, drawn).map((node, index) => (
        <Node key={index} node={node} openLevels={openLevels} />
      ))}
      {drawn < nodes.length && (
        <li>
          <Button variant="ghost" size="sm" onClick={() => setDrawn(drawn + PAGE_NODES)}>
            Show more ({formatCount(nodes.length - drawn)} left)
          </Button>
        </li>
      )}
    </ul>
  );
}

function Node({ node: { label, children }, openLevels }: { node: TreeNode; openLevels: number }): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? openLevels > 0;
  if (!children?.length) return <li className="tree-leaf">{label}</li>;
  return (
    <li>
      <button type="button" className="disclosure-summary" aria-expanded={open} onClick={() => setChosen(!open)}>
        <ChevronRight className="disclosure-chevron" size={14} aria-hidden />
        {label} {(!open || label === "") && <small>{formatCount(children.length)}</small>}
      </button>
      {open && <Nodes nodes={children} openLevels={openLevels - 1} />}
    </li>
  );
}
