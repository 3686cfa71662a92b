import type { PlanEntry } from "@sidelight/client";
import { Circle, CircleCheck, CircleDot, ListTodo } from "lucide-react";
import { type ReactNode, use } from "react";
import { Spinner } from "../ui/Spinner";
import { PartHome } from "./home";
import "./parts.css";

export default function Plan({ entries }: { entries: PlanEntry[] }): ReactNode {
  const live = use(PartHome)?.open === true;
  const done = entries.filter(({ status }) => status === "done").length;
  return (
    <div className="rich-card plan" role="group" aria-label="Plan">
      <p className="rich-header">
        <ListTodo size={14} aria-hidden />
        Plan{" "}
        <small>
          {done} of {entries.length} done
        </small>
      </p>
      <ul>
        {entries.map(({ text, status }, index) => (
          <li key={index} data-status={status}>
            <span className="row-icon">{mark(status, live)}</span>
            <bdi>{text}</bdi>
          </li>
        ))}
      </ul>
    </div>
  );
}

function mark(status: PlanEntry["status"], live: boolean): ReactNode {
  if (status === "done") return <CircleCheck size={14} role="img" aria-label="Done" />;
  if (status !== "running") return <Circle size={14} role="img" aria-label="To do" />;
  return live ? <Spinner label="In progress" /> : <CircleDot size={14} role="img" aria-label="Begun" />;
}
