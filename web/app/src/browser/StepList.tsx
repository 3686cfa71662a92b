import type { CallStep, ToolPart } from "@sidelight/client";
import { Check, CircleDashed, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { STATES } from "../messages/callStates";
import { Link } from "../ui/Link";
import { Spinner } from "../ui/Spinner";
import { explain, type Explanation, refusalOf } from "./problems";
import { Screenshot } from "./Screenshot";
import { BROWSER_SETTINGS } from "./settingsLink";
import "./steps.css";

/** Under the row of a `browser_action`. Titles may quote a page. */
export default function StepList({ threadId, part }: { threadId: string; part: ToolPart }): ReactNode {
  const { steps } = part;
  if (!steps) {
    const refusal = refusalOf(part);
    return (
      refusal && (
        <div className="steps">
          <Trouble {...refusal} />
        </div>
      )
    );
  }
  const current = steps.list.findIndex((step) => step.state !== "done");
  return (
    <div className="steps">
      <p className="steps-place">
        In <bdi>{steps.place}</bdi>
      </p>
      <ol aria-label="Steps">
        {steps.list.map((step, index) => (
          <Step key={index} threadId={threadId} step={step} number={index + 1} isCurrent={index === current} />
        ))}
      </ol>
    </div>
  );
}

interface StepProps {
  threadId: string;
  step: CallStep;
  number: number;
  isCurrent: boolean;
}

function Step({ threadId, step, number, isCurrent }: StepProps): ReactNode {
  const { title, state, site, screenshot } = step;
  const { label, icon: Icon } = lookOf(step, isCurrent);
  const namesSite = title.split(" ").at(-1)?.startsWith(`${site}/`);
  const trouble = explain(step);
  return (
    <li className={`step tool-${state}`} data-state={state}>
      <span className="row-icon">{Icon ? <Icon size={14} aria-hidden /> : <Spinner />}</span>
      <div>
        <p>
          <bdi className="step-title">{title}</bdi>{" "}
          <span className="step-status">
            {site && !namesSite && <span title={site}>{site.replace(/^https:\/\//, "")}</span>}{" "}
            <span className={Icon === Check || Icon === CircleDashed ? "visually-hidden" : "tool-state"}>{label}</span>
          </span>
        </p>
        {trouble && <Trouble {...trouble} />}
        {screenshot && <Screenshot threadId={threadId} hash={screenshot.hash} number={number} site={site} />}
      </div>
    </li>
  );
}

function lookOf({ state }: CallStep, isCurrent: boolean): { label: string; icon?: LucideIcon } {
  if (state === "done") return { ...STATES.done, icon: Check };
  if (state === "pending" && !isCurrent) return { label: "Not started", icon: CircleDashed };
  return STATES[state] ?? { label: state, icon: CircleDashed };
}

function Trouble({ what, next, detail, needsPairing }: Explanation): ReactNode {
  return (
    <div className="step-trouble">
      <p>
        <strong>{what}</strong> {next} {needsPairing && <Link to={BROWSER_SETTINGS}>Pair a browser in Settings</Link>}
      </p>
      {detail && <p className="step-detail">{detail}</p>}
    </div>
  );
}
